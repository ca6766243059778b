/*
 * Stats and summary files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define _DEFAULT_SOURCE /* flock() and realpath() */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/file_open.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"

#include "stats.h"

struct LFVStats {
    LFVStats *next;
    void *opaque;
    const char *option;
    int layout;
    int started; ///< this process has written the header
    int in_use;
    int fd;      ///< a pipe stays open between filters, or its reader would leave
    int regular; ///< a file of ours, that can be cut
    char path[];
};

static AVMutex lock = AV_MUTEX_INITIALIZER;
static LFVStats *known;

static int fail(void *log, const char *option, const char *verb, const char *path, int error)
{
    av_log(log, AV_LOG_ERROR, "%s: cannot %s '%s': %s.\n", option, verb, path,
           av_err2str(AVERROR(error)));
    return AVERROR(error);
}

static int write_all(void *log, LFVStats *stats, const char *text, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(stats->fd, text + done, size - done);
        int error = errno;

        if (written >= 0) {
            done += written;
        } else if (error != EINTR) {
            fail(log, stats->option, "write to", stats->path, error);
            if (stats->regular && done &&
                ftruncate(stats->fd, lseek(stats->fd, 0, SEEK_END) - (off_t)done) < 0)
                fail(log, stats->option, "remove half a row from", stats->path, errno);
            return AVERROR(error == EAGAIN ? EIO : error);
        }
    }
    return 0;
}

static LFVStats *find_or_add(const char *path)
{
    LFVStats *stats = known;

    while (stats && strcmp(stats->path, path) != 0)
        stats = stats->next;
    if (!stats && (stats = av_mallocz(sizeof(*stats) + strlen(path) + 1))) {
        memcpy(stats->path, path, strlen(path) + 1);
        stats->fd = -1;
        stats->next = known;
        known = stats;
    }
    return stats;
}

/* Takes the descriptor, unless another filter, of this process or any other, has the file. */
static int claim(void *log, LFVStats **out, const LFVStatsRequest *request, int fd, int regular)
{
    const char *path = request->path;
    char *real = regular ? realpath(path, NULL) : NULL;
    int taken = regular && flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK;
    LFVStats *stats;

    ff_mutex_lock(&lock);
    stats = find_or_add(real ? real : path);
    taken |= stats && stats->in_use;
    if (stats && !taken) {
        FFSWAP(int, stats->fd, fd);
        stats->option = request->option;
        stats->regular = regular;
        stats->in_use = 1;
        *out = stats;
    }
    ff_mutex_unlock(&lock);
    free(real);
    if (fd >= 0)
        close(fd);
    if (taken)
        av_log(log, AV_LOG_ERROR,
               "%s: another filter is writing to '%s', or another option names it; give each its "
               "own.\n",
               request->option, path);
    return taken ? AVERROR(EBUSY) : stats ? 0 : AVERROR(ENOMEM);
}

static int start(void *log, LFVStats *stats, const LFVStatsRequest *request)
{
    const int anew = request->anew || !stats->started;
    int ret;

    if (!anew && stats->layout != request->layout) {
        av_log(log, AV_LOG_ERROR,
               "%s: '%s' holds rows of another kind; use another path, or stats_mode=new.\n",
               stats->option, stats->path);
        return AVERROR(EINVAL);
    }
    if (anew) {
        if (stats->regular && ftruncate(stats->fd, 0) < 0)
            return fail(log, stats->option, "empty", stats->path, errno);
    } else if (!stats->regular || lseek(stats->fd, 0, SEEK_END) > 0) {
        /* Only a file that has been rotated away needs its header again. */
        return 0;
    }
    stats->started = 1;
    stats->layout = request->layout;
    ret = write_all(log, stats, request->header, strlen(request->header));
    return ret < 0 ? ret : anew;
}

static int holds_other_than_rows(const char *path, int is_being_read)
{
    FILE *file = avpriv_fopen_utf8(path, "rb");
    char head[512] = "";
    const size_t size = file ? fread(head, 1, sizeof(head) - 1, file) : 0;

    if (file)
        fclose(file);
    if (is_being_read)
        return size && !av_strstart(head, "frame,", NULL) &&
               !av_strstart(head, "id,region,", NULL) && !av_strstart(head, "{\"frame\"", NULL);
    return strlen(head) < size;
}

/* A slip of the hand must not cost a video, nor lose the rows under an output. */
static int check_is_free(void *log, const char *option, const char *path, const struct stat *info)
{
    DIR *descriptors = opendir("/proc/self/fd");
    int is_being_read = 0, is_being_written = 0;

    for (const struct dirent *entry; descriptors && (entry = readdir(descriptors));) {
        const int fd = av_isdigit(*entry->d_name) ? (int)strtol(entry->d_name, NULL, 10) : -1;
        struct stat other;

        if (fd >= 0 && !fstat(fd, &other) && other.st_dev == info->st_dev &&
            other.st_ino == info->st_ino) {
            const int mode = fcntl(fd, F_GETFL) & (O_ACCMODE | O_APPEND);

            is_being_read |= mode == O_RDONLY;
            is_being_written |= mode == O_WRONLY;
        }
    }
    if (descriptors)
        closedir(descriptors);
    if (!is_being_written && !holds_other_than_rows(path, is_being_read))
        return 0;
    av_log(log, AV_LOG_ERROR, "%s: '%s' is %s, and is left as it is. Choose another name.\n",
           option, path,
           is_being_written ? "an output of this program"
           : is_being_read  ? "an input of this program"
                            : "not a text file");
    return AVERROR(EEXIST);
}

/* The shell has opened these, and has emptied the file if that was wanted. */
static int names_descriptor(const char *path)
{
    return !strcmp(path, "-") || av_strstart(path, "/dev/std", NULL) ||
           av_strstart(path, "/dev/fd/", NULL) || av_strstart(path, "/proc/self/fd/", NULL);
}

int ff_lfv_stats_open(void *log, LFVStats **stats, const LFVStatsRequest *request)
{
    const char *path = request->path;
    int standard = !strcmp(path, "-"), regular, ret;
    int fd = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    struct stat info;

    if (fd < 0)
        return fail(log, request->option, "open", path, errno);
    regular = !names_descriptor(path) && !fstat(fd, &info) && S_ISREG(info.st_mode);
    if (regular && (ret = check_is_free(log, request->option, path, &info)) < 0) {
        close(fd);
        return ret;
    }
    ret = claim(log, stats, request, fd, regular);
    if (ret >= 0 && (ret = start(log, *stats, request)) < 0)
        ff_lfv_stats_close(stats);
    return ret;
}

void **ff_lfv_stats_opaque(LFVStats *stats)
{
    return &stats->opaque;
}

int ff_lfv_stats_write(void *log, LFVStats *stats, const AVBPrint *rows)
{
    return av_bprint_is_complete(rows) ? write_all(log, stats, rows->str, rows->len)
                                       : AVERROR(ENOMEM);
}

int ff_lfv_stats_replace(void *log, LFVStats *stats, const AVBPrint *rows)
{
    if (av_bprint_is_complete(rows) && stats->regular && ftruncate(stats->fd, 0) < 0)
        return fail(log, stats->option, "empty", stats->path, errno);
    return ff_lfv_stats_write(log, stats, rows);
}

void ff_lfv_stats_close(LFVStats **pstats)
{
    LFVStats *stats = *pstats;

    if (!stats)
        return;
    ff_mutex_lock(&lock);
    if (stats->regular) {
        close(stats->fd);
        stats->fd = -1;
    }
    stats->in_use = 0;
    ff_mutex_unlock(&lock);
    *pstats = NULL;
}
