/*
 * The life of a task, and the backend that runs it in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "task.h"
#include "timing.h"

/* Enough rows that a slice outweighs the cost of waking a thread. */
#define MIN_SLICE_ROWS 8

typedef struct LFVBlock {
    struct LFVBlock *next;
    _Alignas(16) uint8_t data[];
} LFVBlock;

void *lfv_task_alloc(LFVTask *task, size_t count, size_t size)
{
    LFVBlock *block = calloc(1, sizeof(*block) + count * size + 64);

    if (!block) {
        task->out_of_memory = 1;
        return NULL;
    }
    block->next = task->blocks;
    task->blocks = block;
    return block->data + (-(uintptr_t)block->data & 63);
}

void lfv_task_alloc_image(LFVTask *task, LFVImage *image)
{
    size_t size = lfv_image_layout(image, &task->in->fmt, task->in->w, task->in->h, NULL);

    lfv_image_layout(image, &task->in->fmt, task->in->w, task->in->h,
                     lfv_task_alloc(task, 1, size));
}

void lfv_task_slices(LFVTask *task, LFVSlice *slice, const void *arg)
{
    const LFVThreads *threads = &task->threads;

    if (threads->execute)
        threads->execute(threads->opaque, slice, task, arg, threads->count);
    else
        for (int i = 0; i < threads->count; i++)
            slice(task, arg, i, threads->count);
}

static int host_run(LFVTask *task, const LFVJob *job)
{
    double start = task->timing ? lfv_now() : 0;

    task->op->run(task, job);
    if (task->timing)
        lfv_timing_add(task->timing, lfv_now() - start);
    return 0;
}

static int host_copy(LFVTask *task, const LFVImage *dst, const LFVImage *src)
{
    for (int p = 0; p < task->in->fmt.nb_planes; p++)
        lfv_copy_plane(&task->in->fmt, p, dst, src);
    return 0;
}

static int host_prepare(LFVTask *task, const void *arg)
{
    static const LFVBackend host = { .run = host_run, .copy = host_copy };

    task->backend = &host;
    return task->op->prepare ? task->op->prepare(task) : 0;
}

int lfv_task_check_alike(LFVTask *task)
{
    const LFVSpec *first = task->in;

    for (const LFVSpec *in = first + 1; in < first + task->nb_inputs; in++)
        if (in->w != first->w || in->h != first->h || strcmp(in->fmt.name, first->fmt.name) != 0)
            return lfv_fail(
                &task->error, EINVAL,
                "The inputs must have one format and size, but are %s %dx%d and %s %dx%d",
                first->fmt.name, first->w, first->h, in->fmt.name, in->w, in->h);
    return 0;
}

static int check_input(const LFVOp *op, const LFVSpec *in, LFVError *err)
{
    if (in->w < 1 || in->h < 1 || in->w > LFV_MAX_SIDE || in->h > LFV_MAX_SIDE)
        return lfv_fail(err, EINVAL, "The picture is %dx%d; each side must be from 1 to %d", in->w,
                        in->h, LFV_MAX_SIDE);
    if (lfv_is_float(&in->fmt) && !op->takes_float)
        return lfv_fail(err, EINVAL, "%s needs an integer format, not float", op->name);
    return 0;
}

static int check_and_plan(LFVTask *task, const void *params)
{
    int ret = lfv_options_check(task->op->options, params, &task->error);

    return ret < 0 ? ret : task->op->plan(task, params);
}

int lfv_task_replan(LFVTask *task, const void *params)
{
    assert(task->op->replans_in_place);
    return check_and_plan(task, params);
}

int lfv_task_create_on(LFVTask **out, const LFVOp *op, const void *params, const LFVSetup *setup,
                       int (*prepare)(LFVTask *task, const void *arg), const void *arg,
                       LFVError *err)
{
    const int nb_inputs = LFV_MAX(op->nb_inputs, 1);
    LFVTask *task;
    int ret = 0;

    *out = NULL;
    for (int i = 0; i < nb_inputs; i++)
        if ((ret = check_input(op, &setup->in[i], err)) < 0)
            return ret;
    task = malloc(sizeof(*task));
    if (!task)
        return lfv_fail(err, ENOMEM, "Out of memory");
    *task = (LFVTask){ .op = op,
                       .nb_inputs = nb_inputs,
                       .threads = setup->threads,
                       .timing = setup->timing,
                       .nb_outputs = 1 };
    memcpy(task->in, setup->in, nb_inputs * sizeof(*task->in));
    for (int i = 0; i < LFV_MAX_OUTPUTS; i++)
        task->out[i] = task->in[0];
    task->threads.count = LFV_MAX(1, LFV_MIN(task->threads.count, task->in->h / MIN_SLICE_ROWS));

    task->plan = lfv_task_alloc(task, 1, op->plan_size);
    if (task->plan)
        ret = check_and_plan(task, params);
    if (ret >= 0 && !task->out_of_memory)
        ret = prepare(task, arg);
    if (task->out_of_memory)
        ret = lfv_fail(&task->error, ENOMEM, "Out of memory");
    if (ret < 0) {
        *err = task->error;
        lfv_task_free(&task);
    }
    *out = task;
    return ret;
}

int lfv_task_create(LFVTask **task, const LFVOp *op, const void *params, const LFVSetup *setup,
                    LFVError *err)
{
    return lfv_task_create_on(task, op, params, setup, host_prepare, NULL, err);
}

void lfv_task_free(LFVTask **ptask)
{
    LFVTask *task = *ptask;

    if (!task)
        return;
    if (task->backend && task->backend->release)
        task->backend->release(task);
    while (task->blocks) {
        LFVBlock *block = task->blocks;

        task->blocks = block->next;
        free(block);
    }
    free(task);
    *ptask = NULL;
}
