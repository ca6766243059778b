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
    c->nb_frames = 4;
    shrink(c, 100);
}

static int verify_background(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVBackgroundParams *par = c->params;
    int n = c->w * c->h, first = !c->state;
    double *estimate = c->state = first ? must(calloc(2 * n, sizeof(double))) : c->state;

    for (int i = 0; i < n; i++) {
        double gray = gray_at(c, job->src, i % c->w, i / c->w), old = first ? gray : estimate[i];

        estimate[n + i] = fabs(gray - old);
        estimate[i] = old + par->rate * (gray - old);
    }
    return verify_channels(c, job->dst, job->src, 7, 0.501, expect_gray, estimate + n);
}

const Suite suite_background = {
    .choose = choose_background,
    .verify = verify_background,
    .examples = { "background%" },
    .stateful = 1,
};
