/*
 * background against a moving average in float64.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/background/background.h"
#include "harness.h"

static void choose_background(Case *c)
{
    LFVBackgroundParams *par = c->params;

    par->rate = one_in(c, 4) ? pick(c, 0, 1) : pow(lfv_random_real(&c->seed), 3);
    par->sign = pick(c, 0, 2);
    par->gain = one_in(c, 2);
    c->nb_frames = 4;
    shrink(c, 100);
    if (one_in(c, 2)) {
        const int n = c->w * c->h;
        double *estimate = c->state = must(calloc(n, 2 * sizeof(double) + sizeof(uint32_t)));
        uint32_t *start = (uint32_t *)(estimate + 2 * n);

        for (int i = 0; i < n; i++) {
            estimate[i] = pick(c, 0, 2 * lfv_max_value(&c->fmt)) / 2.0;
            start[i] = (uint32_t)ldexp(estimate[i], 32 - c->fmt.depth);
        }
        par->start = start;
    }
}

static double median_ratio(const Case *c, const LFVImage *src, const double *estimate)
{
    static double ratios[LFV_GAIN_SAMPLES];
    const int max_value = lfv_max_value(&c->fmt);
    int count = 0;

    for (int i = 0; i < LFV_GAIN_SAMPLES; i++) {
        const int x = lfv_gain_place(i, 0, c->w), y = lfv_gain_place(i, 1, c->h);
        const double gray = gray_at(c, src, x, y), old = estimate[y * c->w + x];

        if (gray > 0 && gray < max_value && old >= 1 && old < max_value)
            ratios[count++] = fmin(old / gray, 256);
    }
    if (!count)
        return 0;
    median_of(ratios, count);
    return ratios[(count - 1) / 2];
}

static int verify_background(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVBackgroundParams *par = c->params;
    int n = c->w * c->h, first = !c->state;
    double *estimate = c->state = first ? must(calloc(2 * n, sizeof(double))) : c->state;
    const LFVBackgroundPlan *plan = task->plan;
    const double gain = ldexp(plan->gain, -LFV_GAIN_BITS), max_value = lfv_max_value(&c->fmt);
    const double want = par->gain && !first ? median_ratio(c, job->src, estimate) : 0;

    EXPECT(fabs(gain - want) <= ldexp(1, -LFV_GAIN_BITS), "the gain is %g, not %g", gain, want);
    for (int i = 0; i < n; i++) {
        double gray = gray_at(c, job->src, i % c->w, i / c->w), old = first ? gray : estimate[i];

        if (gain)
            gray = fmax(fmin(gray * gain, max_value), gray == max_value ? old : 0);
        estimate[n + i] = fmax(par->sign == LFV_SIGN_DARKER ? 0 : gray - old,
                               par->sign == LFV_SIGN_LIGHTER ? 0 : old - gray);
        estimate[i] = old + par->rate * (gray - old);
        EXPECT(fabs(ldexp(plan->estimate[i], c->fmt.depth - 32) - estimate[i]) < 1e-3,
               "wrong estimate");
        estimate[i] = ldexp(plan->estimate[i], c->fmt.depth - 32);
    }
    return verify_channels(c, job->dst, job->src, 7, 0.501, expect_gray, estimate + n);
}

const Suite suite_background = {
    .choose = choose_background,
    .verify = verify_background,
    .examples = { "background%", "background%=gain=1" },
    .stateful = 1,
};
