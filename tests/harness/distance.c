/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* distance against a search of the whole picture from each pixel. */

#include <math.h>

#include "vision/distance/distance.h"
#include "harness.h"

static void choose_distance(Case *c)
{
    LFVDistanceParams *par = c->params;

    par->selection.threshold = choose_level(c, 0);
    par->selection.invert = pick(c, 0, 1);
    par->selection.snr = pick(c, 0, 12) / 4.0;
    par->scale = one_in(c, 2) ? pick(c, 1, 4) / 2.0 : pow(10, 5 * lfv_random_real(&c->seed) - 1);
    /* Noise with only a few zeros has the longest distances. */
    if (par->selection.threshold == c->text[0] && c->content == CONTENT_NOISE) {
        c->numbers[0][0] = par->selection.invert ? lfv_max_value(&c->fmt) - 1 : 0;
        snprintf(c->text[0], 40, "%g", c->numbers[0][0]);
    }
    c->nb_frames = 2;
    shrink(c, 200);
}

/* It looks no further than the best so far, which starts as its neighbour's and one more. */
static double distance_from(const Case *c, const uint8_t *passes, int x, int y, double neighbour)
{
    const int reach = (int)fmin(neighbour + 1, LFV_MAX_SIDE);
    double least = INFINITY;

    for (int v = LFV_MAX(y - reach, 0); v < c->h && v <= y + reach; v++)
        for (int u = LFV_MAX(x - reach, 0); u < c->w && u <= x + reach; u++)
            if (!passes[v * c->w + u])
                least = fmin(least, (u - x) * (u - x) + (v - y) * (v - y));
    return sqrt(least);
}

static int compare_distances(const Case *c, const LFVTask *task, const LFVImage *dst,
                             const uint8_t *passes, int has_zeros)
{
    const double scale = ((const LFVDistanceParams *)c->params)->scale;
    double distance = INFINITY, first = INFINITY;

    for (int i = 0; i < c->w * c->h; i++) {
        const int x = i % c->w, y = i / c->w;
        const double got = level_at(&task->out->fmt, dst, 0, 0, x, y);

        if (has_zeros)
            distance = distance_from(c, passes, x, y, x ? distance : first);
        first = x ? first : distance;
        EXPECT(got == fmin(round(distance * scale), 65535), "(%d, %d) is %g, for a distance of %g",
               x, y, got, distance);
    }
    return 0;
}

static int verify_distance(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVSelectionParams *par = &((const LFVDistanceParams *)c->params)->selection;
    const double threshold = expected_threshold(c, par, job->src, NULL);
    uint8_t *passes = must(calloc(c->w, c->h));
    int has_zeros = 0, failed;

    for (int i = 0; i < c->w * c->h; i++) {
        passes[i] = (gray_at(c, job->src, i % c->w, i / c->w) > threshold) != par->invert;
        has_zeros |= !passes[i];
    }
    failed = compare_distances(c, task, job->dst, passes, has_zeros);
    free(passes);
    return failed;
}

const Suite suite_distance = {
    .choose = choose_distance,
    .verify = verify_distance,
    .examples = { "distance%=otsu" },
};
