/*
 * What the references of operations on gray values share.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "harness.h"

const char *choose_level(Case *c, int which)
{
    int max_value = lfv_max_value(&c->fmt);
    double level = one_in(c, 6) ? (one_in(c, 2) ? max_value : pick(c, -1, 0))
                                : pick(c, 0, max_value - 1) + pick(c, 0, 1) * 0.6;

    if (!which && one_in(c, 2))
        return one_in(c, 5) ? NULL : one_in(c, 2) ? "otsu" : "noise";
    c->numbers[which][0] = level;
    snprintf(c->text[which], 40, "%.17g", level);
    return c->text[which];
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double *values, int count)
{
    qsort(values, count, sizeof(*values), ascending);
    return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}

static double noise_threshold(const Case *c, const LFVSelectionParams *par, const LFVImage *src,
                              const uint8_t *inside)
{
    double *values = must(calloc(c->w * c->h, sizeof(*values))), median, margin;
    int count = 0;

    for (int i = 0; i < c->w * c->h; i++)
        if (!inside || inside[i])
            values[count++] = gray_at(c, src, i % c->w, i / c->w);
    median = median_of(values, count);
    for (int i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    margin = par->snr * fmax(1.4826 * median_of(values, count), 1);
    free(values);
    return fmin(fmax(par->invert ? median - margin : median + margin, -1), lfv_max_value(&c->fmt));
}

/* The lowest level of the largest variance between classes, with ties judged in long double. */
static double otsu_threshold(const Case *c, const LFVImage *src, const uint8_t *inside)
{
    long double count = 0, sum = 0, below = 0, below_sum = 0, highest = -1;
    int max_value = lfv_max_value(&c->fmt), best = 0;
    int *bins = must(calloc(max_value + 1, sizeof(*bins)));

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

double expected_threshold(const Case *c, const LFVSelectionParams *par, const LFVImage *src,
                          const uint8_t *inside)
{
    if (!par->threshold || par->threshold == c->text[0])
        return par->threshold ? c->numbers[0][0] : floor(lfv_max_value(&c->fmt) / 2.0);
    return strcmp(par->threshold, "otsu") ? noise_threshold(c, par, src, inside)
                                          : otsu_threshold(c, src, inside);
}

void expect_gray(Case *c, const Channel *ch, double *out, const void *arg)
{
    for (int i = 0; i < ch->w * ch->h; i++)
        out[i] = ch->black > 0 ? ch->black : ((const double *)arg)[i];
}
