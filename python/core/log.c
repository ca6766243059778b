/*
 * Keeps FFmpeg's messages for the graph that they are about. Each line starts with a letter:
 * E for an error, W for a warning, and I for information.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "core.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local Log *thread_log;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A child must not start with a lock that is held by a thread which it lacks. */
int core_log_init(void)
{
    return pthread_atfork(take_lock, release_lock, release_lock);
}

void core_log_to(Log *log)
{
    thread_log = log;
}

void core_log(void *context, int level, const char *format, va_list args)
{
    const int is_filter = context && *(const AVClass **)context == avfilter_get_class();
    const AVFilterContext *filter = is_filter ? context : NULL;
    Log *log =
        filter && filter->graph && filter->graph->opaque ? filter->graph->opaque : thread_log;

    /* The bits above are a colour. */
    level &= 0xFF;
    /* What a codec's threads say of damage, decode says again. */
    if (!log || level > AV_LOG_INFO)
        return;
    pthread_mutex_lock(&lock);
    if (!log->within_line)
        av_bprintf(&log->text, "%c%s%s",
                   level <= AV_LOG_ERROR     ? 'E'
                   : level <= AV_LOG_WARNING ? 'W'
                                             : 'I',
                   filter ? filter->filter->name : "", filter ? ": " : "");
    av_vbprintf(&log->text, format, args);
    log->within_line =
        !av_bprint_is_complete(&log->text) || log->text.str[log->text.len - 1] != '\n';
    pthread_mutex_unlock(&lock);
}

PyObject *core_log_take(Log *log)
{
    PyObject *text;

    pthread_mutex_lock(&lock);
    text = PyBytes_FromString(log->text.str);
    av_bprint_clear(&log->text);
    log->within_line = 0;
    pthread_mutex_unlock(&lock);
    return text;
}
