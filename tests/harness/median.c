/*
 * Medians, against a search for the level that has the right number of samples below it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/median/median.h"
#include "harness.h"

static void choose(Case *c)
{
    LFVMedianParams *par = c->params;
    const int is_common = one_in(c, 2), largest = one_in(c, 3) ? LFV_MAX_MEDIAN_RADIUS : 17;

    par->radius = pick(c, 1, is_common ? 3 : largest);
    par->radius_v = is_common || one_in(c, 3) ? 0 : pick(c, 1, largest);
    if (!is_common && one_in(c, 2))
        par->percentile = one_in(c, 2) ? pick(c, 0, 10) / 10.0 : lfv_random_real(&c->seed);
    par->planes = choose_planes(c);
    shrink(c,
           3.0 * (2 * par->radius + 1) * (2 * (par->radius_v ? par->radius_v : par->radius) + 1));
}

/* The highest level that no more than rank samples lie below. */
static int level_of_rank(const int *window, int n, int rank)
{
    int level = 0;

    for (int bit = 1 << 15; bit; bit /= 2) {
        int below = 0;

        for (int i = 0; i < n; i++)
            below += window[i] < level + bit;
        level += below <= rank ? bit : 0;
    }
    return level;
}

static void expect(Case *c, const Channel *ch, double *out, const void *arg)
{
    static int window[255 * 255];
    const LFVMedianParams *par = c->params;
    const int rx = LFV_MIN(par->radius, (shortest_side(c, 0) - 1) / 2);
    const int ry =
        LFV_MIN(par->radius_v ? par->radius_v : par->radius, (shortest_side(c, 1) - 1) / 2);

    for (int i = 0; i < ch->w * ch->h; i++) {
        int n = 0;

        for (int dy = -ry; dy <= ry; dy++)
            for (int dx = -rx; dx <= rx; dx++)
                window[n++] =
                    (int)channel_at(ch, i % ch->w + dx, i / ch->w + dy, LFV_BORDER_REPLICATE);
        out[i] = level_of_rank(window, n, (int)((float)(n - 1) * (float)par->percentile));
    }
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    return verify_channels(c, job->dst, job->src, ((const LFVMedianParams *)c->params)->planes, 0,
                           expect, NULL);
}

const Suite suite_median = {
    .choose = choose,
    .verify = verify,
    .examples = { "median%" },
};
