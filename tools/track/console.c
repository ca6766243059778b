/*
 * Messages and progress. Progress goes to standard output, so that an error is the first line of
 * the other.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavutil/avstring.h>
#include <libavutil/time.h>

#include "console.h"

/* Microseconds between two reports of progress. */
#define TERMINAL_INTERVAL 250000
#define LOG_INTERVAL      5000000

#define CLEAR_LINE "\r\033[K"

/* The first error names the cause, but a codec knows less of it than whoever uses that. */
static _Thread_local struct {
    char text[1024];
    int is_set, is_from_codec;
} cause;

static atomic_int shows_warnings;
static int is_quiet;

Status complain(Status status, const char *format, ...)
{
    va_list arguments;

    if (is_quiet)
        return status;
    fflush(stdout);
    fputs("lavfi-vision-track: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return status;
}

void keep_quiet(int on)
{
    is_quiet = on;
}

void die(const char *why)
{
    keep_quiet(0);
    exit(complain(STATUS_ERROR, "%s.", why));
}

void *must(void *allocated)
{
    if (!allocated)
        die("Out of memory");
    return allocated;
}

static void take_message(void *context, int level, const char *format, va_list arguments)
{
    const AVClass *class = context ? *(const AVClass **)context : NULL;
    const int is_codec = class == avcodec_get_class();

    if (level <= AV_LOG_ERROR && (!cause.is_set || is_codec < cause.is_from_codec)) {
        vsnprintf(cause.text, sizeof(cause.text), format, arguments);
        cause.text[strcspn(cause.text, "\n")] = 0;
        cause.is_set = 1;
        cause.is_from_codec = is_codec;
    } else if (level == AV_LOG_WARNING && context && class == avfilter_get_class() &&
               shows_warnings &&
               av_strstart(((const AVFilterContext *)context)->filter->name, "decode", NULL)) {
        vfprintf(stderr, format, arguments);
    }
}

void catch_ffmpeg_errors(void)
{
    av_log_set_callback(take_message);
}

const char *ffmpeg_error(int code)
{
    if (!cause.is_set)
        snprintf(cause.text, sizeof(cause.text), "%s.", av_err2str(code));
    cause.is_set = 0;
    return cause.text;
}

void show_warnings(int show)
{
    shows_warnings = show;
}

Progress progress_begin(int64_t total)
{
    const int64_t now = av_gettime_relative();

    return (Progress){ total, now, now };
}

void progress_show(Progress *p, int64_t done)
{
    const int64_t now = av_gettime_relative();
    int64_t left;

    if (now - p->shown < TERMINAL_INTERVAL || done < 1 || done > p->total ||
        (now - p->shown < LOG_INTERVAL && !isatty(STDOUT_FILENO)))
        return;
    left = av_rescale(now - p->start, p->total - done, done) / 1000000;
    p->shown = now;
    printf("%s%3d%%, %" PRId64 ":%02d left%s", isatty(STDOUT_FILENO) ? CLEAR_LINE : "",
           (int)(100 * done / p->total), left / 60, (int)(left % 60),
           isatty(STDOUT_FILENO) ? "" : "\n");
    fflush(stdout);
}

void progress_end(const Progress *p)
{
    if (p->shown != p->start && isatty(STDOUT_FILENO))
        fputs(CLEAR_LINE, stdout);
}
