/*
 * A stats file or a summary file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* flock(), mkostemp() and realpath() */
#endif

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/file_open.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "file.h"
#include "rows.h"
#include "summary_text.h"

static int fail(void *log, const LFVResultFile *file, const char *verb, int error)
{
    av_log(log, AV_LOG_ERROR, "%s: cannot %s '%s': %s.\n", file->option, verb, file->path,
           av_err2str(AVERROR(error)));
    /* libavfilter would take that one for a request for more input. */
    return AVERROR(error == EAGAIN ? EIO : error);
}

int ff_lfv_file_is_taken(void *log, const char *option, const char *path)
{
    av_log(
        log, AV_LOG_ERROR,
        "%s: another filter is writing to '%s', or another option names it; give each its own.\n",
        option, path);
    return AVERROR(EBUSY);
}

static int holds_results(const char *path)
{
    FILE *stream = avpriv_fopen_utf8(path, "rb");
    char head[1024] = "";

    if (!stream)
        return 0;
    head[fread(head, 1, sizeof(head) - 1, stream)] = 0;
    fclose(stream);
    return ff_lfv_is_stats_text(head) || ff_lfv_is_summary_text(head);
}

/* Whether this process has the file open in that way. The files of this module are appended to. */
static int is_open_as(const struct stat *info, int access_mode)
{
    DIR *descriptors = opendir("/proc/self/fd");
    int found = 0;

    for (const struct dirent *entry; descriptors && !found && (entry = readdir(descriptors));) {
        const int fd = av_isdigit(*entry->d_name) ? (int)strtol(entry->d_name, NULL, 10) : -1;
        struct stat other;

        found = fd >= 0 && !fstat(fd, &other) && other.st_dev == info->st_dev &&
                other.st_ino == info->st_ino &&
                (fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND)) == access_mode;
    }
    if (descriptors)
        closedir(descriptors);
    return found;
}

/* A slip of the hand must not cost the user a file, nor lose the rows under an output. */
static int check_is_free(void *log, const LFVResultFile *file, const struct stat *info)
{
    const int is_output = is_open_as(info, O_WRONLY);

    if (!is_output && (!info->st_size || holds_results(file->path)))
        return 0;
    av_log(log, AV_LOG_ERROR, "%s: '%s' %s, and is left as it is. Choose another name.\n",
           file->option, file->path,
           is_output                    ? "is an output of this program"
           : is_open_as(info, O_RDONLY) ? "is an input of this program"
                                        : "holds something other than earlier results");
    return AVERROR(EEXIST);
}

/* The shell has opened these, and has emptied the file if that was wanted. */
static int names_descriptor(const char *path)
{
    return !strcmp(path, "-") || av_strstart(path, "/dev/std", NULL) ||
           av_strstart(path, "/dev/fd/", NULL) || av_strstart(path, "/proc/self/fd/", NULL);
}

static int claim_regular_file(void *log, LFVResultFile *file)
{
    const int is_locked = flock(file->fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK;
    struct stat info;
    char *real;
    int ret;

    if (fstat(file->fd, &info) < 0)
        return fail(log, file, "open", errno);
    /* A summary that has no name any more has just been replaced by its writer. */
    if (is_locked || !info.st_nlink)
        return ff_lfv_file_is_taken(log, file->option, file->path);
    if ((ret = check_is_free(log, file, &info)) < 0)
        return ret;
    if (!(real = realpath(file->path, NULL)))
        return fail(log, file, "find", errno);
    av_free(file->path);
    file->path = av_strdup(real);
    free(real);
    return file->path ? 0 : AVERROR(ENOMEM);
}

int ff_lfv_file_open(void *log, LFVResultFile *file, const char *option, const char *path)
{
    struct stat info;

    *file = (LFVResultFile){ .option = option, .path = av_strdup(path) };
    if (!file->path)
        return AVERROR(ENOMEM);
    file->fd = !strcmp(path, "-") ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file->fd < 0)
        return fail(log, file, "open", errno);
    file->is_open = 1;
    file->is_regular = !names_descriptor(path) && !fstat(file->fd, &info) && S_ISREG(info.st_mode);
    return file->is_regular ? claim_regular_file(log, file) : 0;
}

int ff_lfv_file_is_empty(const LFVResultFile *file)
{
    return file->is_regular && !lseek(file->fd, 0, SEEK_END);
}

int64_t ff_lfv_file_time(const LFVResultFile *file)
{
    struct stat info;

    if (!file->is_regular || stat(file->path, &info) < 0 || !info.st_size)
        return 0;
    return info.st_mtim.tv_sec * INT64_C(1000000000) + info.st_mtim.tv_nsec;
}

int ff_lfv_file_truncate(void *log, const LFVResultFile *file)
{
    return file->is_regular && ftruncate(file->fd, 0) < 0 ? fail(log, file, "empty", errno) : 0;
}

int ff_lfv_file_append(void *log, const LFVResultFile *file, const AVBPrint *text)
{
    av_assert0(file->is_open);
    if (!av_bprint_is_complete(text))
        return AVERROR(ENOMEM);
    for (size_t done = 0; done < text->len;) {
        const ssize_t written = write(file->fd, text->str + done, text->len - done);

        if (written >= 0) {
            done += written;
        } else if (errno != EINTR) {
            const int ret = fail(log, file, "write to", errno);

            if (file->is_regular && done &&
                ftruncate(file->fd, lseek(file->fd, 0, SEEK_END) - (off_t)done) < 0)
                fail(log, file, "remove half a row from", errno);
            return ret;
        }
    }
    return 0;
}

/* Gives a new file the text, and then the permissions, the lock and the name of the old one. */
static int write_successor(void *log, const LFVResultFile *next, const char *name, int old_fd,
                           const AVBPrint *text)
{
    const int ret = ff_lfv_file_append(log, next, text);
    struct stat info;
    int copy;

    if (ret < 0)
        return ret;
    /* NFS reports a full disk only at a close. fsync() would hold up a camera's frames. */
    if ((copy = fcntl(next->fd, F_DUPFD_CLOEXEC, 0)) < 0 || close(copy) < 0)
        return fail(log, next, "write to", errno);
    /* Some file systems have neither permissions nor locks. */
    if (!fstat(old_fd, &info))
        fchmod(next->fd, info.st_mode);
    flock(next->fd, LOCK_EX | LOCK_NB);
    return rename(name, next->path) < 0 ? fail(log, next, "replace", errno) : 0;
}

int ff_lfv_file_replace(void *log, LFVResultFile *file, const AVBPrint *text)
{
    char *name =
        av_asprintf("%.*s.summary-XXXXXX", (int)(av_basename(file->path) - file->path), file->path);
    LFVResultFile next = *file;
    int ret;

    av_assert0(file->is_open && file->is_regular);
    if (!name)
        return AVERROR(ENOMEM);
    if ((next.fd = mkostemp(name, O_APPEND | O_CLOEXEC)) < 0) {
        ret = fail(log, file, "make a file in the folder of", errno);
    } else if ((ret = write_successor(log, &next, name, file->fd, text)) < 0) {
        close(next.fd);
        unlink(name);
    } else {
        close(file->fd);
        file->fd = next.fd;
    }
    av_free(name);
    return ret;
}

void ff_lfv_file_release(LFVResultFile *file)
{
    if (file->is_open && file->is_regular) {
        close(file->fd);
        file->is_open = 0;
    }
}

void ff_lfv_file_free(LFVResultFile *file)
{
    if (file->is_open)
        close(file->fd);
    av_free(file->path);
    *file = (LFVResultFile){ 0 };
}
