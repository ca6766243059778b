/*
 * What the references of operations on gray values share.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "harness.h"

const char *choose_level(Case *c, int which)
{
    int max_value = lfv_max_value(&c->fmt);
    double level = one_in(c, 6) ? (one_in(c, 2) ? max_value : pick(c, -1, 0))
                                : pick(c, 0, max_value - 1) + pick(c, 0, 1) * 0.6;

    if (!which && one_in(c, 3))
        return one_in(c, 4) ? NULL : "otsu";
    c->numbers[which][0] = level;
    snprintf(c->text[which], 40, "%.17g", level);
    return c->text[which];
}

/* The lowest level of the largest variance between classes, with ties judged in long double. */
double expected_threshold(const Case *c, const char *text, const LFVImage *src,
                          const uint8_t *inside)
{
    long double count = 0, sum = 0, below = 0, below_sum = 0, highest = -1;
    int max_value = lfv_max_value(&c->fmt), best = 0, *bins;

    if (!text || text == c->text[0])
        return text ? c->numbers[0][0] : floor(max_value / 2.0);
    bins = must(calloc(max_value + 1, sizeof(*bins)));
    for (int i = 0; i < c->w * c->h; i++) {
        int gray = gray_at(c, src, i % c->w, i / c->w), counts = !inside || inside[i];

        bins[gray] += counts;
        count += counts;
        sum += counts * gray;
    }
    for (int level = 0; level <= max_value; level++) {
        long double score = 0;

        if (!bins[level])
            continue;
        below += bins[level];
        below_sum += (long double)bins[level] * level;
        if (below < count)
            score = below * (count - below) *
                    powl((sum - below_sum) / (count - below) - below_sum / below, 2);
        if (score > highest + fabsl(highest) * 1e-16L) {
            highest = score;
            best = level;
        }
    }
    free(bins);
    return best;
}

void expect_gray(Case *c, const Channel *ch, double *out, const void *arg)
{
    for (int i = 0; i < ch->w * ch->h; i++)
        out[i] = ch->black > 0 ? ch->black : ((const double *)arg)[i];
}
