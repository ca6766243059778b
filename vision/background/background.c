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
    plan->finds_gain = par->gain;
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
                            const void *restrict gray, uint32_t *restrict estimate, int x, int n,
                            int depth, uint32_t gain, int is_fixed)
{
    const int rate = is_fixed ? 0 : plan->rate, sign = plan->sign,
              first = !is_fixed && !plan->started;

    for (; x < n; x++) {
        uint32_t moved = estimate[x];

        lfv_set_sample(bytes, out, x,
                       lfv_estimate_step(&moved, lfv_sample(bytes, gray, x), bytes == 1 ? 8 : depth,
                                         gain, rate, sign, first));
        if (!is_fixed)
            estimate[x] = moved;
    }
}

/* Constants let the compiler leave the gain, and the learning, out of the loop. */
LFV_ROW_FUNCTION(void, step_row, (const LFVTask *task, void *out, const void *gray, int y),
                 (task, out, gray, y))
{
    const LFVBackgroundPlan *plan = task->plan;
    const LFVSpec *in = task->in;
    uint32_t *estimate = plan->estimate + y * in->w;
    const int done = plan->started && !plan->gain
                         ? LFV_WITH_VECTORS(lfv_background_step, task, out, gray, estimate)
                         : 0;

#define STEP_ROW(gain, is_fixed)                                                      \
    LFV_FOR_BYTES(in->fmt.bytes, step_row_as, plan, out, gray, estimate, done, in->w, \
                  in->fmt.depth, gain, is_fixed)
    if (plan->rate || !plan->started)
        plan->gain ? STEP_ROW(plan->gain, 0) : STEP_ROW(0, 0);
    else
        plan->gain ? STEP_ROW(plan->gain, 1) : STEP_ROW(0, 1);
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

LFV_ROW_FUNCTION(uint32_t, count_below, (const uint32_t *ratios, uint32_t limit), (ratios, limit))
{
    uint32_t count = 0;

    for (int i = 0; i < LFV_GAIN_SAMPLES; i++)
        count += ratios[i] < limit;
    return count;
}

/* It is 0 if no pixel tells a ratio. */
static uint32_t find_gain(const LFVTask *task, const LFVImage *src)
{
    const LFVBackgroundPlan *plan = task->plan;
    const LFVSpec *in = task->in;
    uint32_t ratios[LFV_GAIN_SAMPLES], total, gain = 0;

    for (int i = 0; i < LFV_GAIN_SAMPLES; i++) {
        const int x = lfv_gain_place(i, 0, in->w), y = lfv_gain_place(i, 1, in->h);
        uint32_t gray;

        lfv_read_gray(&in->fmt, &gray, src, x, y, 1);
        ratios[i] = lfv_gain_ratio(plan->estimate[y * in->w + x], gray, in->fmt.depth);
    }
    total = count_below(ratios, LFV_NO_RATIO);
    for (uint32_t bit = LFV_GAIN_TOP_BIT; bit; bit >>= 1)
        gain |= lfv_gain_reaches(count_below(ratios, gain | bit), total) ? bit : 0;
    return gain;
}

static void run_background(LFVTask *task, const LFVJob *job)
{
    LFVBackgroundPlan *plan = task->plan;

    plan->gain = plan->finds_gain && plan->started ? find_gain(task, job->src) : 0;
    lfv_task_slices(task, step_rows, job);
    plan->started = 1;
}

#define OFFSET(field) offsetof(LFVBackgroundParams, field)
const LFVOp lfv_op_background = {
    .name = "background",
    .options = LFV_OPTION_TABLE(LFV_BACKGROUND_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVBackgroundParams),
    .plan_size = sizeof(LFVBackgroundPlan),
    .plan = plan_background,
    .replans_in_place = 1,
    .remembers_frames = 1,
    .prepare = prepare_background,
    .run = run_background,
};
