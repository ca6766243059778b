/*
 * A ring of event pairs. Each is read just before it is used again, long after it happened.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/base/timing.h"
#include "launch.h"
#include "timer.h"

#define LAPS 256

typedef struct LFVTimer {
    CUevent event[LAPS][2];
    uint64_t started, collected;
} LFVTimer;

void lfv_timer_prepare(LFVTask *task)
{
    LFVTimer *timer = task->timing ? lfv_task_alloc(task, 1, sizeof(*timer)) : NULL;

    lfv_cuda(task)->timer = timer;
    for (int i = 0; timer && i < 2 * LAPS; i++)
        LFV_TASK_CU(task, cuEventCreate, &timer->event[i / 2][i % 2], 0);
}

static void collect(LFVTask *task)
{
    LFVCudaTask *c = lfv_cuda(task);
    CUevent *lap = c->timer->event[c->timer->collected++ % LAPS];
    float milliseconds = 0;

    LFV_TASK_CU(task, cuEventSynchronize, lap[1]);
    if (c->status >= 0)
        c->status = LFV_CU_EXTRA(&c->device->driver, &task->error, cuEventElapsedTime,
                                 &milliseconds, lap[0], lap[1]);
    if (c->status >= 0)
        lfv_timing_add(task->timing, 1000.0 * milliseconds);
}

void lfv_timer_start(LFVTask *task)
{
    LFVTimer *timer = lfv_cuda(task)->timer;

    if (!timer)
        return;
    if (timer->started - timer->collected == LAPS)
        collect(task);
    LFV_TASK_CU(task, cuEventRecord, timer->event[timer->started % LAPS][0],
                lfv_cuda(task)->device->stream);
}

void lfv_timer_stop(LFVTask *task)
{
    LFVTimer *timer = lfv_cuda(task)->timer;

    if (timer)
        LFV_TASK_CU(task, cuEventRecord, timer->event[timer->started++ % LAPS][1],
                    lfv_cuda(task)->device->stream);
}

void lfv_timer_release(LFVTask *task)
{
    LFVTimer *timer = lfv_cuda(task)->timer;

    while (timer && timer->collected < timer->started)
        collect(task);
    for (int i = 0; timer && i < 2 * LAPS; i++)
        if (timer->event[i / 2][i % 2])
            lfv_cuda(task)->device->driver.cu->cuEventDestroy(timer->event[i / 2][i % 2]);
}
