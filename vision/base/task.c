/*
 * The life of a task, on any backend.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "vision/floats/floats.h"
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
    task->allocated += count * size;
    block->next = task->blocks;
    task->blocks = block;
    return block->data + (-(uintptr_t)block->data & 63);
}

void lfv_task_alloc_image(LFVTask *task, LFVImage *image, const LFVSpec *spec)
{
    size_t size = lfv_image_layout(image, &spec->fmt, spec->w, spec->h, NULL);

    lfv_image_layout(image, &spec->fmt, spec->w, spec->h, lfv_task_alloc(task, 1, size));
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

int lfv_task_finish_on_host(LFVTask *task, const LFVJob *jobs, int count)
{
    double start = task->timing ? lfv_now() : 0;
    int ret = 0;

    if (task->op->conduct)
        ret = task->op->conduct(task, jobs);
    else
        task->op->run(task, jobs);
    if (task->timing)
        lfv_timing_add(task->timing, lfv_now() - start);
    return ret < 0 ? ret : 1;
}

int lfv_task_submit(LFVTask *task, const LFVJob *jobs, int count)
{
    assert(count >= 1 && count <= task->batch);
    assert(!task->result || lfv_task_in_flight(task) + count <= task->depth);
    for (int started = 0; started < count;) {
        const int ret = task->backend->submit(task, jobs + started, count - started);

        if (ret < 0)
            return ret;
        started += ret;
        task->submitted += task->result ? ret : 0;
    }
    return 0;
}

int lfv_task_collect(LFVTask *task)
{
    int ret;

    assert(lfv_task_in_flight(task));
    ret = task->backend->collect ? task->backend->collect(task) : 0;
    task->collected++;
    return ret;
}

int lfv_task_run(LFVTask *task, const LFVJob *job)
{
    int ret;

    assert(!lfv_task_in_flight(task));
    ret = lfv_task_submit(task, job, 1);
    return lfv_task_in_flight(task) ? lfv_task_collect(task) : ret;
}

void lfv_task_output_numbers(LFVTask *task)
{
    task->nb_outputs = task->writes_numbers = 1;
    task->out->fmt = lfv_planar_format(16, 0, 1);
    task->out->fmt.name = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "gray16be" : "gray16le";
    task->out->color = (LFVColor){ .matrix = LFV_MATRIX_UNSPECIFIED, .range = LFV_RANGE_FULL };
}

int lfv_task_clear(LFVTask *task, const LFVImage *dst)
{
    assert(task->writes_numbers);
    return task->backend->clear(task, lfv_row(dst, 0, *dst->pitch < 0 ? dst->h - 1 : 0),
                                labs(*dst->pitch) * (dst->h - 1) + dst->w * sizeof(uint16_t));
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
    if (lfv_is_float(&in->fmt) && !op->takes_float && !op->for_floats)
        return lfv_fail(err, EINVAL, "%s needs an integer format, not float", op->name);
    assert(op->takes_mosaic || !in->fmt.mosaic);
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

/* Passes on the outcome of a step of creation, in which any allocation may have failed. */
static int conclude(LFVTask *task, int ret, LFVError *err)
{
    if (task->out_of_memory)
        return lfv_fail(err, ENOMEM, "Out of memory");
    if (ret < 0)
        *err = task->error;
    return ret;
}

static int count_inputs(const LFVOp *op, const void *params)
{
    return op->count_inputs ? op->count_inputs(params) : LFV_MAX(op->nb_inputs, 1);
}

/* The caller frees the task even on failure. */
static int plan_task(LFVTask **out, const LFVOp *op, const void *params, const LFVSetup *setup,
                     LFVError *err)
{
    const int nb_inputs = count_inputs(op, params);
    LFVTask *task;
    int ret;

    assert(setup->depth <= LFV_MAX_DEPTH && setup->batch <= LFV_MAX_BATCH);
    assert(!setup->timing || setup->batch <= 1);
    *out = NULL;
    for (int i = 0; i < nb_inputs; i++)
        if ((ret = check_input(op, &setup->in[i], err)) < 0)
            return ret;
    for (int i = 0; i < nb_inputs; i++)
        if (op->for_floats && lfv_is_float(&setup->in[i].fmt))
            op = &op->for_floats->op;
    *out = task = malloc(sizeof(*task));
    if (!task) {
        lfv_fail(err, ENOMEM, "Out of memory");
        return -ENOMEM;
    }
    *task = (LFVTask){ .op = op,
                       .nb_inputs = nb_inputs,
                       .nb_outputs = 1,
                       .reads_color = op->converts_color,
                       .threads = setup->threads,
                       .batch = LFV_MAX(setup->batch, 1),
                       .depth = LFV_MAX(setup->depth, 1),
                       .timing = setup->timing };
    memcpy(task->in, setup->in, nb_inputs * sizeof(*task->in));
    for (int i = 0; i < LFV_MAX_OUTPUTS; i++)
        task->out[i] = task->in[0];
    task->threads.count = LFV_MAX(1, LFV_MIN(task->threads.count, task->in->h / MIN_SLICE_ROWS));
    task->plan = lfv_task_alloc(task, 1, op->plan_size);
    return conclude(task, task->plan ? check_and_plan(task, params) : 0, err);
}

int lfv_task_add_child(LFVTask *task, LFVTask **child, const LFVOp *op, const void *params,
                       const LFVSpec *in)
{
    LFVSetup setup = { .threads = task->threads };
    int ret;

    assert(!task->backend);
    memcpy(setup.in, in, count_inputs(op, params) * sizeof(*in));
    ret = plan_task(child, op, params, &setup, &task->error);
    if (*child) {
        (*child)->parent = task;
        (*child)->next_sibling = task->first_child;
        task->first_child = *child;
    }
    return ret;
}

static int prepare_task(LFVTask *task, LFVPrepare *prepare, const void *arg, LFVError *err)
{
    for (LFVTask *child = task->first_child; child; child = child->next_sibling) {
        int ret = prepare_task(child, prepare, arg, err);

        if (ret < 0)
            return ret;
    }
    return conclude(task, prepare(task, arg), err);
}

int lfv_task_create_on(LFVTask **task, const LFVOp *op, const void *params, const LFVSetup *setup,
                       LFVPrepare *prepare, const void *arg, LFVError *err)
{
    int ret;

    if ((ret = plan_task(task, op, params, setup, err)) < 0 ||
        (ret = prepare_task(*task, prepare, arg, err)) < 0)
        lfv_task_free(task);
    return ret;
}

void lfv_task_free(LFVTask **ptask)
{
    LFVTask *task = *ptask;

    if (!task)
        return;
    if (task->backend && task->backend->release)
        task->backend->release(task);
    while (task->first_child) {
        LFVTask *child = task->first_child;

        task->first_child = child->next_sibling;
        lfv_task_free(&child);
    }
    while (task->blocks) {
        LFVBlock *block = task->blocks;

        task->blocks = block->next;
        free(block);
    }
    free(task);
    *ptask = NULL;
}
