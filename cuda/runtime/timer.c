/*
 * A ring of event pairs. Each is read just before it is used again, long after it happened.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/base/timing.h"
#include "launch.h"
#include "timer.h"

#define LAPS 256

typedef struct LFVStopwatch {
    CUevent event[LAPS][2];
    uint64_t started, collected;
} LFVStopwatch;

void lfv_stopwatch_prepare(LFVTask *task)
{
    LFVStopwatch *watch = task->timing ? lfv_task_alloc(task, 1, sizeof(*watch)) : NULL;

    lfv_cuda(task)->stopwatch = watch;
    for (int i = 0; watch && i < 2 * LAPS; i++)
        LFV_TASK_CU(task, cuEventCreate, &watch->event[i / 2][i % 2], 0);
}

static void collect(LFVTask *task)
{
    LFVCudaTask *c = lfv_cuda(task);
    CUevent *lap = c->stopwatch->event[c->stopwatch->collected++ % LAPS];
    float milliseconds = 0;

    LFV_TASK_CU(task, cuEventSynchronize, lap[1]);
    if (c->status >= 0)
        c->status = LFV_CU_EXTRA(&c->device->driver, &task->error, cuEventElapsedTime,
                                 &milliseconds, lap[0], lap[1]);
    if (c->status >= 0)
        lfv_timing_add(task->timing, 1000.0 * milliseconds);
}

void lfv_stopwatch_start(LFVTask *task)
{
    LFVStopwatch *watch = lfv_cuda(task)->stopwatch;

    if (!watch)
        return;
    if (watch->started - watch->collected == LAPS)
        collect(task);
    LFV_TASK_CU(task, cuEventRecord, watch->event[watch->started % LAPS][0],
                lfv_cuda(task)->device->stream);
}

void lfv_stopwatch_stop(LFVTask *task)
{
    LFVStopwatch *watch = lfv_cuda(task)->stopwatch;

    if (watch)
        LFV_TASK_CU(task, cuEventRecord, watch->event[watch->started++ % LAPS][1],
                    lfv_cuda(task)->device->stream);
}

void lfv_stopwatch_release(LFVTask *task)
{
    LFVStopwatch *watch = lfv_cuda(task)->stopwatch;

    while (watch && watch->collected < watch->started)
        collect(task);
    for (int i = 0; watch && i < 2 * LAPS; i++)
        if (watch->event[i / 2][i % 2])
            lfv_cuda(task)->device->driver.cu->cuEventDestroy(watch->event[i / 2][i % 2]);
}
