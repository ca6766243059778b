/*
 * binarize against its definition.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/binarize/binarize.h"
#include "harness.h"

static void choose_binarize(Case *c)
{
    LFVBinarizeParams *par = c->params;

    par->threshold = choose_level(c, 0);
    par->upper = one_in(c, 3) ? choose_level(c, 1) : NULL;
    par->snr = pick(c, 0, 12) / 10.0;
    par->invert = pick(c, 0, 1);
    par->window = one_in(c, 3) ? 2 * pick(c, 0, one_in(c, 8) ? 511 : 8) + 1 : 0;
    par->offset = one_in(c, 2) ? pick(c, -40, 40) / 4.0 : 0;
    shrink(c, 0.5 * par->window * par->window);
}

static double window_sum(const Case *c, const double *gray, int x, int y)
{
    const LFVBinarizeParams *par = c->params;
    int n = par->window, columns[LFV_MAX_WINDOW];
    double sum = 0;

    for (int i = 0; i < n; i++)
        columns[i] = walk_inside(x + i - n / 2, c->w, LFV_BORDER_MIRROR);
    for (int j = 0; j < n; j++) {
        const double *row = gray + c->w * walk_inside(y + j - n / 2, c->h, LFV_BORDER_MIRROR);

        for (int i = 0; i < n; i++)
            sum += row[columns[i]];
    }
    return sum;
}

static int verify_binarize(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVBinarizeParams *par = c->params;
    int n = c->w * c->h, area = par->window * par->window, failed;
    const LFVSelectionParams whole = { .threshold = par->threshold,
                                       .invert = par->invert,
                                       .snr = par->snr };
    double threshold = expected_threshold(c, &whole, job->src, NULL);
    double *gray = must(calloc(2 * n, sizeof(*gray))), *want = gray + n;

    for (int i = 0; i < n; i++)
        gray[i] = gray_at(c, job->src, i % c->w, i / c->w);
    for (int i = 0; i < n; i++) {
        int above = area ? (gray[i] - par->offset) * area > window_sum(c, gray, i % c->w, i / c->w)
                         : gray[i] > threshold;

        if (above != par->invert && (!par->upper || gray[i] <= c->numbers[1][0]))
            want[i] = lfv_max_value(&c->fmt);
    }
    failed = verify_channels(c, job->dst, job->src, 7, 0, expect_gray, want);
    free(gray);
    return failed;
}

const Suite suite_binarize = {
    .choose = choose_binarize,
    .verify = verify_binarize,
    .examples = { "binarize%=otsu", "binarize%=window=5" },
    .hungriest = &(LFVBinarizeParams){ .window = LFV_MAX_WINDOW },
};
