/*
 * The backends that run a task in C.
 *
 * A plain task works on one frame at a time, which its threads share in slices of rows. A small
 * frame is done before all of them have woken. So a task for batches has a plain task of one thread
 * for each slot, called a lane, and each thread takes whole frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <string.h>

#include "result.h"
#include "task.h"

/* A task whose lanes would take more than this has fewer, and so takes smaller batches. */
#define LANES_BYTES (256 << 20)

typedef struct Lanes {
    LFVTask *sliced; ///< has all threads, for a job that comes alone
    LFVTask *lane[LFV_MAX_BATCH];
    const LFVTask *ran[LFV_MAX_BATCH]; ///< which of those has the result of each slot
    int status[LFV_MAX_BATCH];
} Lanes;

static void run_child(LFVTask *child, const LFVJob *job)
{
    child->op->run(child, job);
}

static int copy(LFVTask *task, const LFVImage *dst, const LFVImage *src)
{
    lfv_copy_other_planes(&task->in->fmt, dst, src, 0);
    return 0;
}

static int clear(LFVTask *task, uint8_t *data, size_t size)
{
    memset(data, 0, size);
    return 0;
}

static int prepare_plain(LFVTask *task, const void *arg)
{
    static const LFVBackend backend = {
        .submit = lfv_task_finish_on_host,
        .run_child = run_child,
        .copy = copy,
        .clear = clear,
        .alloc_image = lfv_task_alloc_image,
    };

    task->backend = &backend;
    task->batch = task->depth = 1;
    return task->op->prepare ? task->op->prepare(task) : 0;
}

static int slot_of(const LFVTask *task, int index)
{
    return (lfv_task_submit_slot(task) + index) % task->depth;
}

static void run_lane(LFVTask *task, const void *jobs, int index, int count)
{
    Lanes *lanes = task->backend_state;
    const int slot = slot_of(task, index);
    LFVTask *lane = count == 1 && !lfv_task_in_flight(task) ? lanes->sliced : lanes->lane[slot];

    lanes->ran[slot] = lane;
    lanes->status[slot] = lfv_task_run(lane, (const LFVJob *)jobs + index);
}

/* A job that has failed is not counted, and so fails again as the first of the next call. */
static int submit_to_lanes(LFVTask *task, const LFVJob *jobs, int count)
{
    const Lanes *lanes = task->backend_state;
    const int first = slot_of(task, 0);
    int done = 0;

    if (count > 1 && task->threads.execute)
        task->threads.execute(task->threads.opaque, run_lane, task, jobs, count);
    else
        for (int i = 0; i < count; i++)
            run_lane(task, jobs, i, count);
    while (done < count && lanes->status[slot_of(task, done)] >= 0)
        done++;
    if (done)
        return done;
    task->error = lanes->ran[first]->error;
    return lanes->status[first];
}

static int collect_from_lane(LFVTask *task)
{
    const Lanes *lanes = task->backend_state;

    *task->result = *lanes->ran[lfv_task_collect_slot(task)]->result;
    return 0;
}

static void free_lanes(LFVTask *task)
{
    Lanes *lanes = task->backend_state;

    lfv_task_free(&lanes->sliced);
    for (int i = 0; i < task->batch; i++)
        lfv_task_free(&lanes->lane[i]);
}

/* This task and its children are only planned. All the work is that of the lanes. */
static int prepare_for_lanes(LFVTask *task, const void *arg)
{
    static const LFVBackend backend = {
        .submit = submit_to_lanes,
        .collect = collect_from_lane,
        .copy = copy,
        .clear = clear,
        .release = free_lanes,
    };

    if (!(task->backend_state = lfv_task_alloc(task, 1, sizeof(Lanes))))
        return -ENOMEM;
    task->backend = &backend;
    task->depth = task->batch;
    return 0;
}

static size_t memory_of(const LFVTask *task)
{
    size_t bytes = task->allocated;

    for (const LFVTask *child = task->first_child; child; child = child->next_sibling)
        bytes += memory_of(child);
    return bytes;
}

static int create_lanes(LFVTask *task, const LFVOp *op, const void *params, LFVSetup setup,
                        LFVError *err)
{
    Lanes *lanes = task->backend_state;
    int ret = lfv_task_create_on(&lanes->sliced, op, params, &setup, prepare_plain, NULL, err);

    setup.threads = (LFVThreads){ .count = 1 };
    for (int i = 0; ret >= 0 && i < task->batch; i++) {
        ret = lfv_task_create_on(&lanes->lane[i], op, params, &setup, prepare_plain, NULL, err);
        if (ret >= 0 && (i + 2) * memory_of(lanes->lane[i]) > LANES_BYTES)
            task->depth = task->batch = i + 1;
    }
    return ret;
}

int lfv_task_create(LFVTask **task, const LFVOp *op, const void *params, const LFVSetup *setup,
                    LFVError *err)
{
    int ret;

    if (setup->batch <= 1 || op->remembers_frames)
        return lfv_task_create_on(task, op, params, setup, prepare_plain, NULL, err);
    if ((ret = lfv_task_create_on(task, op, params, setup, prepare_for_lanes, NULL, err)) < 0 ||
        (ret = create_lanes(*task, op, params, *setup, err)) < 0)
        lfv_task_free(task);
    return ret;
}
