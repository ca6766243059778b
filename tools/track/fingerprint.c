/*
 * A fingerprint is a hash of the files' sizes, and of pieces from all through some of them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libavformat/avformat.h>
#include <libavutil/hash.h>

#include "fingerprint.h"
#include "text.h"

#define PIECES     256
#define PIECE_SIZE 16384

static struct AVHashContext *begin_hash(void)
{
    struct AVHashContext *hash = NULL;

    av_hash_alloc(&hash, "MD5");
    av_hash_init(must(hash));
    return hash;
}

static Fingerprint end_hash(struct AVHashContext *hash)
{
    Fingerprint fingerprint;

    av_hash_final_hex(hash, (uint8_t *)fingerprint.text, sizeof(fingerprint.text));
    av_hash_freep(&hash);
    return fingerprint;
}

Fingerprint fingerprint_of_text(const char *text)
{
    struct AVHashContext *hash = begin_hash();

    av_hash_update(hash, (const uint8_t *)text, strlen(text));
    return end_hash(hash);
}

static void add_pieces(struct AVHashContext *hash, const char *path, int64_t size, int count)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    uint8_t piece[PIECE_SIZE];

    for (int64_t at = 0; file >= 0 && at < size; at += FFMAX(size / count, PIECE_SIZE)) {
        const ssize_t got = pread(file, piece, sizeof(piece), at);

        av_hash_update(hash, piece, FFMAX(got, 0));
    }
    if (file >= 0)
        close(file);
}

/* A pattern for glob() that matches at least the files of a recording. */
static char *pattern_of(const char *name)
{
    struct stat info;
    const int exists = !stat(name, &info), is_numbered = !exists && av_filename_number_test(name);
    AVBPrint text;

    text_begin(&text);
    for (; *name; name++) {
        const size_t digits = *name == '%' ? strspn(name + 1, "0123456789") : 0;

        if (is_numbered && *name == '%' && name[1 + digits] == 'd') {
            av_bprintf(&text, "[0-9]*");
            name += 1 + digits;
            continue;
        }
        name += is_numbered && *name == '%' && name[1] == '%';
        av_bprintf(&text, "%s%c", (exists || is_numbered) && strchr("*?[\\", *name) ? "\\" : "",
                   *name);
    }
    av_bprintf(&text, "%s", exists && S_ISDIR(info.st_mode) ? "/*" : "");
    return text_end(&text);
}

Fingerprint fingerprint_of(const char *name)
{
    char *pattern = pattern_of(name);
    struct AVHashContext *hash = begin_hash();
    Fingerprint fingerprint;
    glob_t found = { 0 };
    int nb_files = 0;

    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat info;
        char size[24];

        if (stat(found.gl_pathv[i], &info) < 0 || !S_ISREG(info.st_mode))
            continue;
        nb_files++;
        av_hash_update(hash, (const uint8_t *)size,
                       snprintf(size, sizeof(size), "%" PRId64 " ", (int64_t)info.st_size));
        if (i % (found.gl_pathc / 16 + 1) == 0)
            add_pieces(hash, found.gl_pathv[i], info.st_size,
                       PIECES / (int)FFMIN(found.gl_pathc, 16));
    }
    fingerprint = end_hash(hash);
    globfree(&found);
    av_free(pattern);
    return nb_files ? fingerprint : (Fingerprint){ "" };
}
