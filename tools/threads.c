/*
 * Slices on POSIX threads.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <pthread.h>
#include <unistd.h>

#include "threads.h"

#define MAX_THREADS 32

typedef struct Call {
    LFVSlice *slice;
    LFVTask *task;
    const void *arg;
    int index, count;
    pthread_t thread;
    int threaded;
} Call;

static void *make_call(void *arg)
{
    const Call *call = arg;

    call->slice(call->task, call->arg, call->index, call->count);
    return NULL;
}

static void execute(void *opaque, LFVSlice *slice, LFVTask *task, const void *arg, int count)
{
    Call calls[MAX_THREADS];

    for (int i = 0; i < count; i++) {
        calls[i] = (Call){ .slice = slice, .task = task, .arg = arg, .index = i, .count = count };
        calls[i].threaded =
            i + 1 < count && !pthread_create(&calls[i].thread, NULL, make_call, &calls[i]);
        if (!calls[i].threaded)
            make_call(&calls[i]);
    }
    for (int i = 0; i < count; i++)
        if (calls[i].threaded)
            pthread_join(calls[i].thread, NULL);
}

LFVThreads lfv_all_processors(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);

    return (LFVThreads){ (int)LFV_CLIP(count, 1, MAX_THREADS), execute, NULL };
}
