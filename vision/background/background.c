/*
 * The difference from a running estimate of the background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "background.h"
#include "vision/base/gray.h"

static uint32_t *alloc_estimate(LFVTask *task)
{
    LFVBackgroundPlan *plan = task->plan;

    return plan->estimate = lfv_task_alloc(task, task->in->h, task->in->w * sizeof(uint32_t));
}

static int plan_background(LFVTask *task, const void *arg)
{
    const LFVBackgroundParams *par = arg;
    LFVBackgroundPlan *plan = task->plan;
    const double rate = par->rate != -1 ? par->rate : par->start ? 0 : 0.01;

    if (rate < 0)
        return lfv_fail(&task->error, EINVAL, "rate: %g is not from 0 to 1", rate);
    plan->rate = (int32_t)lrint(ldexp(rate, LFV_RATE_BITS));
    plan->sign = par->sign ? par->sign : LFV_SIGN_BOTH;
    if (par->start && !plan->started && alloc_estimate(task)) {
        memcpy(plan->estimate, par->start, sizeof(*par->start) * task->in->w * task->in->h);
        task->reads_color = plan->started = 1;
    }
    return 0;
}

static int prepare_background(LFVTask *task)
{
    LFVBackgroundPlan *plan = task->plan;

    if (!plan->estimate)
        alloc_estimate(task);
    plan->lines = lfv_task_alloc(task, 2 * task->threads.count, task->in->w * sizeof(*plan->lines));
    return 0;
}

LFV_INLINE void step_row_as(int bytes, const LFVBackgroundPlan *plan, void *restrict out,
                            const void *restrict gray, uint32_t *restrict estimate, int n,
                            int depth)
{
    const int rate = plan->rate, sign = plan->sign, first = !plan->started;

    for (int x = 0; x < n; x++)
        lfv_set_sample(bytes, out, x,
                       lfv_estimate_step(&estimate[x], lfv_sample(bytes, gray, x),
                                         bytes == 1 ? 8 : depth, rate, sign, first));
}

LFV_ROW_FUNCTION(void, step_row, (const LFVTask *task, void *out, const void *gray, int y),
                 (task, out, gray, y))
{
    const LFVBackgroundPlan *plan = task->plan;
    const LFVSpec *in = task->in;

    LFV_FOR_BYTES(in->fmt.bytes, step_row_as, plan, out, gray, plan->estimate + y * in->w, in->w,
                  in->fmt.depth);
}

static void step_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVBackgroundPlan *plan = task->plan;
    const LFVFormat *fmt = &task->in->fmt;
    const LFVJob *job = arg;
    const int w = task->in->w, end = lfv_slice_start(task->in->h, index + 1, count);
    uint16_t *lines = plan->lines + 2 * index * w;

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        void *out = lfv_gray_target(fmt, lines, job->dst, y);

        step_row(task, out, lfv_gray_samples(fmt, lines + w, job->src, 0, w, y), y);
        lfv_write_gray(fmt, job->dst, job->src, y, out);
    }
}

static void run_background(LFVTask *task, const LFVJob *job)
{
    lfv_task_slices(task, step_rows, job);
    ((LFVBackgroundPlan *)task->plan)->started = 1;
}

#define OFFSET(field) offsetof(LFVBackgroundParams, field)
const LFVOp lfv_op_background = {
    .name = "background",
    .options = LFV_OPTION_TABLE(LFV_BACKGROUND_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVBackgroundParams),
    .plan_size = sizeof(LFVBackgroundPlan),
    .plan = plan_background,
    .replans_in_place = 1,
    .prepare = prepare_background,
    .run = run_background,
};
