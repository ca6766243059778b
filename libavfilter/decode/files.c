/*
 * Lists the files of a recording, and reads the numbers in their names.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "libavformat/avformat.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/mem.h"

#include "files.h"

#define DIGITS      "0123456789"
#define MOST_DIGITS 18
#define PATH_SIZE   4096

/* The extensions of each kind of file. Those of pictures come first. */
static const char *const kinds[] = {
    "bmp",  "dng",         "dpx",  "exr",       "jp2",     "jpg,jpeg", "pbm",
    "pfm",  "pgm",         "png",  "pnm",       "ppm",     "tga",      "tif,tiff,btf,tf8",
    "webp", "avi",         "avif", "heic,heif", "gif",     "h264,264", "h265,265,hevc",
    "lsm",  "mjpeg,mjpg",  "mkv",  "mov",       "mp4,m4v", "mpg,mpeg", "nut",
    "stk",  "ts,mts,m2ts", "webm", "wmv",       "y4m",
};
#define PICTURE_KINDS 15

static int kind_of(const char *name)
{
    for (int i = 0; i < (int)FF_ARRAY_ELEMS(kinds); i++)
        if (av_match_ext(name, kinds[i]))
            return i;
    return -1;
}

int ff_lfv_is_named_as_picture(const char *name)
{
    const int kind = kind_of(name);

    return kind >= 0 && kind < PICTURE_KINDS;
}

/* Runs of digits are compared as numbers, so that 9 comes before 10. */
static int in_natural_order(const void *first, const void *second)
{
    const char *const name_a = ((const LFVFile *)first)->name;
    const char *const name_b = ((const LFVFile *)second)->name;
    const char *a = name_a, *b = name_b;
    int order = 0;

    while (!order && (*a || *b)) {
        if (av_isdigit(*a) && av_isdigit(*b)) {
            const size_t length_a = strspn(a += strspn(a, "0"), DIGITS);
            const size_t length_b = strspn(b += strspn(b, "0"), DIGITS);

            order = length_a != length_b ? FFDIFFSIGN(length_a, length_b) : memcmp(a, b, length_a);
            a += length_a;
            b += length_b;
        } else {
            order = av_tolower((uint8_t)*a++) - av_tolower((uint8_t)*b++);
        }
    }
    return order ? order : strcmp(name_a, name_b);
}

/* The number between a prefix and a suffix of known lengths, or -1. */
static int64_t number_in(const char *name, size_t prefix, size_t suffix)
{
    const size_t length = strlen(name);
    int64_t number = 0;

    if (length <= prefix + suffix || length - prefix - suffix > MOST_DIGITS)
        return -1;
    for (const char *at = name + prefix; at < name + length - suffix; at++) {
        if (!av_isdigit(*at))
            return -1;
        number = 10 * number + *at - '0';
    }
    return number;
}

/* Shortens the lengths of a prefix and a suffix to what two names share, short of any number. */
static void narrow(const char *a, const char *b, size_t *prefix, size_t *suffix)
{
    const size_t length_a = strlen(a), length_b = strlen(b);
    size_t i = 0, j = 0;

    while (i < *prefix && a[i] && a[i] == b[i])
        i++;
    while (j < FFMIN3(*suffix, length_a, length_b) && a[length_a - 1 - j] == b[length_b - 1 - j])
        j++;
    *prefix = i;
    *suffix = j;
}

/* With a folder before it, a name such as 12:30.png cannot pass for a URL. */
static int add_file(LFVFileList *list, const char *name, int64_t number)
{
    LFVFile file = { av_asprintf("%s%s", *name == '/' ? "" : "./", name), number };

    if (file.name &&
        av_dynarray2_add((void **)&list->files, &list->count, sizeof(file), (const uint8_t *)&file))
        return 0;
    av_free(file.name);
    return AVERROR(ENOMEM);
}

/* Finds the paths that have anything between a prefix and a suffix. */
static int glob_between(glob_t *found, const char *prefix, const char *suffix)
{
    AVBPrint text;
    int ret;

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprint_escape(&text, prefix, "*?[]", AV_ESCAPE_MODE_BACKSLASH, 0);
    av_bprintf(&text, "*");
    av_bprint_escape(&text, suffix, "*?[]", AV_ESCAPE_MODE_BACKSLASH, 0);
    ret = av_bprint_is_complete(&text) ? glob(text.str, GLOB_NOSORT | GLOB_MARK, NULL, found)
                                       : GLOB_NOSPACE;
    av_bprint_finalize(&text, NULL);
    return ret;
}

static int list_pattern(LFVFileList *list, glob_t *found, const char *pattern, int64_t least)
{
    char name[PATH_SIZE], other[PATH_SIZE];
    size_t prefix = SIZE_MAX, suffix = SIZE_MAX;
    int ret = 0;

    /* These two numbers differ in their first digit, and in their last. */
    if (av_get_frame_filename(name, sizeof(name), pattern, 1111111111) < 0 ||
        av_get_frame_filename(other, sizeof(other), pattern, 2000000000) < 0)
        return AVERROR(ENAMETOOLONG);
    narrow(name, other, &prefix, &suffix);
    name[prefix] = 0;
    if (glob_between(found, name, other + strlen(other) - suffix) == GLOB_NOSPACE)
        return AVERROR(ENOMEM);
    for (size_t i = 0; ret >= 0 && i < found->gl_pathc; i++) {
        const int64_t number = number_in(found->gl_pathv[i], prefix, suffix);

        if (number >= FFMAX(least, 0) && number <= INT_MAX &&
            av_get_frame_filename(name, sizeof(name), pattern, (int)number) >= 0 &&
            !strcmp(name, found->gl_pathv[i]))
            ret = add_file(list, name, number);
    }
    list->is_pattern = 1;
    return ret;
}

/* Notes, tables and thumbnails of the file manager may lie among the files of a recording. */
static int list_matches(void *log, LFVFileList *list, const glob_t *found, int takes_any_kind)
{
    const char *known = "";
    int ret = 0;

    for (size_t i = 0; i < found->gl_pathc; i++) {
        const char *name = found->gl_pathv[i];

        if (kind_of(name) < 0)
            continue;
        if (*known && kind_of(known) != kind_of(name)) {
            av_log(log, AV_LOG_ERROR,
                   "'%s' and '%s' are files of different kinds. Choose one, as with *%s.\n", known,
                   name, strrchr(name, '.'));
            return AVERROR(EINVAL);
        }
        known = name;
    }
    for (size_t i = 0; ret >= 0 && i < found->gl_pathc; i++) {
        const char *name = found->gl_pathv[i];
        const int is_folder = name[strlen(name) - 1] == '/';

        if (!is_folder && (*known ? kind_of(name) >= 0 : takes_any_kind))
            ret = add_file(list, name, 0);
    }
    return ret;
}

/* Returns 0 unless the names differ in one number and in nothing else. */
static int read_numbers(LFVFileList *list)
{
    const char *first = list->files[0].name;
    size_t prefix = SIZE_MAX, suffix = SIZE_MAX;

    for (int i = 0; i < list->count; i++)
        narrow(first, list->files[i].name, &prefix, &suffix);
    while (prefix && av_isdigit(first[prefix - 1]))
        prefix--;
    while (suffix && av_isdigit(first[strlen(first) - suffix]))
        suffix--;
    for (int i = 0; i < list->count; i++)
        if ((list->files[i].number = number_in(list->files[i].name, prefix, suffix)) < 0)
            return 0;
    return 1;
}

/* The step of a series that has a few gaps at most, or 0 if the numbers are times or the like. */
static int64_t usual_step(const LFVFileList *list)
{
    const LFVFile *files = list->files;
    int64_t step = INT64_MAX;
    int usual = 0;

    for (int i = 1; i < list->count; i++)
        step = FFMIN(step, files[i].number - files[i - 1].number);
    for (int i = 1; step > 0 && i < list->count; i++) {
        if ((files[i].number - files[i - 1].number) % step)
            return 0;
        usual += files[i].number - files[i - 1].number == step;
    }
    return 2 * usual >= list->count ? step : 0;
}

static void number_files(void *log, LFVFileList *list)
{
    const int has_numbers = list->count > 1 && read_numbers(list);

    if (has_numbers && (list->step = usual_step(list)))
        return;
    if (has_numbers)
        av_log(log, AV_LOG_WARNING,
               "The numbers in the names of the files do not rise evenly. The files are read in "
               "order, as if none were missing.\n");
    list->step = 1;
    for (int i = 0; i < list->count; i++)
        list->files[i].number = i;
}

static int list_folder(void *log, LFVFileList *list, glob_t *found, const char *name)
{
    char *folder = av_append_path_component(name, "/");
    const int is_listed = folder && glob_between(found, folder, "") != GLOB_NOSPACE;

    av_free(folder);
    return is_listed ? list_matches(log, list, found, 0) : AVERROR(ENOMEM);
}

int ff_lfv_list_files(void *log, LFVFileList *list, const char *name, int64_t least)
{
    const char *protocol = avio_find_protocol_name(name);
    glob_t found = { 0 };
    struct stat info;
    int exists, ret;

    if (!protocol || strcmp(protocol, "file") != 0)
        return 0;
    av_strstart(name, "file:", &name);
    list->step = 1;
    if ((exists = !stat(name, &info)) && S_ISDIR(info.st_mode))
        ret = list_folder(log, list, &found, name);
    else if (!exists && av_filename_number_test(name))
        ret = list_pattern(list, &found, name, least);
    else if (!exists && strpbrk(name, "*?["))
        ret = glob(name, GLOB_NOSORT | GLOB_MARK, NULL, &found) == GLOB_NOSPACE
                  ? AVERROR(ENOMEM)
                  : list_matches(log, list, &found, 1);
    else
        return 0;
    globfree(&found);
    if (ret < 0)
        return ret;
    if (!list->count) {
        av_log(log, AV_LOG_ERROR, "Cannot open '%s': %s.\n", name,
               exists ? "The folder has no pictures or videos" : "No such file matches");
        return AVERROR(ENOENT);
    }
    qsort(list->files, list->count, sizeof(*list->files), in_natural_order);
    if (!list->is_pattern)
        number_files(log, list);
    return 0;
}

void ff_lfv_free_files(LFVFileList *list)
{
    for (int i = 0; i < list->count; i++)
        av_free(list->files[i].name);
    av_freep(&list->files);
    list->count = 0;
}

int ff_lfv_take_files(LFVFileList *list, const char *beside, const char *names)
{
    const int folder = (int)(av_basename(beside) - beside);

    for (const char *end; (end = strchr(names, '/')); names = end + 1) {
        const LFVFile key = { av_asprintf("%.*s%.*s", folder, beside, (int)(end - names), names) };
        LFVFile *file;

        if (!key.name)
            return AVERROR(ENOMEM);
        if ((file = bsearch(&key, list->files, list->count, sizeof(key), in_natural_order)))
            file->is_taken = 1;
        av_free(key.name);
    }
    return 0;
}
