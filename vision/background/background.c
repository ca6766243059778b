/*
 * The difference from a running estimate of the background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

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

    plan->rate = par->start && par->rate == LFV_DEFAULT_RATE
                     ? 0
                     : (int32_t)lrint(ldexp(par->rate, LFV_RATE_BITS));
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
    plan->lines = lfv_task_alloc(task, task->threads.count, task->in->w * sizeof(uint32_t));
    return 0;
}

LFV_ROW_FUNCTION(void, step_row,
                 (uint32_t *restrict gray, uint32_t *restrict estimate, int n, int depth,
                  int32_t rate, int sign, int first),
                 (gray, estimate, n, depth, rate, sign, first))
{
    for (int x = 0; x < n; x++)
        gray[x] = lfv_estimate_step(&estimate[x], gray[x], depth, rate, sign, first);
}

static void step_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVBackgroundPlan *plan = task->plan;
    const LFVJob *job = arg;
    uint32_t *gray = plan->lines + index * task->in->w;
    int end = lfv_slice_start(task->in->h, index + 1, count);

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        lfv_read_gray(&task->in->fmt, gray, job->src, 0, y, task->in->w);
        step_row(gray, plan->estimate + y * task->in->w, task->in->w, task->in->fmt.depth,
                 plan->rate, plan->sign, !plan->started);
        lfv_write_gray(&task->in->fmt, &job->dst[0], job->src, y, gray);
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
    .options = LFV_OPTION_TABLE(LFV_BACKGROUND_OPTIONS(LFV_OPTION) LFV_SIGN_OPTION(LFV_OPTION)),
    .params_size = sizeof(LFVBackgroundParams),
    .plan_size = sizeof(LFVBackgroundPlan),
    .plan = plan_background,
    .replans_in_place = 1,
    .prepare = prepare_background,
    .run = run_background,
};
