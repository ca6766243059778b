/*
 * Quantises the taps of separable filters.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vision/base/exact.h"
#include "taps.h"

void lfv_gaussian_taps(LFVRealTaps *taps, double sigma, int radius)
{
    double sum = 0;

    /* Below this sigma the first neighbour weighs less than 2^-280. */
    if (sigma < 0.05)
        radius = 0;
    taps->anchor = radius;
    taps->count = 2 * radius + 1;
    for (int i = -radius; i <= radius; i++)
        sum += taps->tap[radius + i] = i ? lfv_exp(-(i * i) / (2 * sigma * sigma)) : 1;
    for (int i = 0; i < taps->count; i++)
        taps->tap[i] /= sum;
}

double lfv_taps_gain(const LFVRealTaps *taps)
{
    double gain = 0;

    for (int i = 0; i < taps->count; i++)
        gain += fabs(taps->tap[i]);
    return gain;
}

static int is_average(const LFVRealTaps *taps)
{
    for (int i = 0; i < taps->count; i++)
        if (taps->tap[i] < 0)
            return 0;
    return fabs(lfv_taps_gain(taps) - 1) < 1e-9;
}

/* The largest s with value * 2^s < 2^bits. */
static int headroom(double value, int bits)
{
    int exponent;

    frexp(value, &exponent);
    return bits - exponent;
}

/*
 * Rounds the running sums from both ends, which keeps both the total of 2^scale and any symmetry.
 * Returns the largest error that any picture can show, as a fraction of the maximum value.
 */
static double quantise_average(int32_t *q, const LFVRealTaps *taps, int scale, int bits)
{
    int n = taps->count, peak = 0;
    int64_t rest = INT64_C(1) << scale;
    double above = 0, below = 0;

    for (int i = 1; i < n; i++)
        if (taps->tap[i] > taps->tap[peak] || (i == n / 2 && taps->tap[i] == taps->tap[peak]))
            peak = i;
    for (int step = -1; step <= 1; step += 2) {
        double sum = 0;
        int64_t given = 0;

        for (int i = step > 0 ? 0 : n - 1; i != peak; i += step) {
            sum += taps->tap[i];
            q[i] = (int32_t)(llrint(ldexp(sum, scale)) - given);
            given += q[i];
        }
        rest -= given;
    }
    q[peak] = (int32_t)rest;
    for (int i = 0; i < n; i++) {
        double error;

        /* A tap of 1.0 does not fit. What it loses is counted as error, and rounds away. */
        q[i] = LFV_CLIP(q[i], 0, (1 << bits) - 1);
        error = ldexp(q[i], -scale) - taps->tap[i];
        above += fmax(error, 0);
        below += fmax(-error, 0);
    }
    return fmax(above, below);
}

static int average_scale(const LFVRealTaps *taps, int precision, int bits)
{
    double largest = 0;

    if (precision == LFV_PRECISION_16)
        return 16;
    for (int i = 0; i < taps->count; i++)
        largest = fmax(largest, taps->tap[i]);
    return LFV_MIN(headroom(largest * 1.001, bits), 31);
}

/* Tries both->precision. Beside the last rounding, 0.1 or 0.5 level is left. */
static int plan_average(LFVSeparableTaps *both, const LFVFormat *fmt, const LFVRealTaps *row,
                        const LFVRealTaps *column)
{
    int bits = both->precision == LFV_PRECISION_24 ? 24 : 16;
    int row_scale = average_scale(row, both->precision, bits),
        column_scale = average_scale(column, both->precision, bits);
    int fraction = bits - fmt->depth;
    double error = quantise_average(both->row.tap, row, row_scale, bits) +
                   quantise_average(both->column.tap, column, column_scale, bits);

    both->row.shift = row_scale - fraction;
    both->column.shift = column_scale + fraction;
    return error * lfv_max_value(fmt) + ldexp(0.5, -fraction) < (fmt->depth <= 10 ? 0.099 : 0.49);
}

static void quantise_each(int32_t *q, const LFVRealTaps *taps, int scale)
{
    for (int i = 0; i < taps->count; i++)
        q[i] = (int32_t)lrint(ldexp(taps->tap[i], scale));
}

/*
 * Scales each list to a gain just under 2^30, so that mid stays near 30 bits and the last sum near
 * 60. The cap on the last shift leaves room for the bias.
 */
static void plan_signed(LFVSeparableTaps *both, const LFVFormat *fmt, const LFVRealTaps *row,
                        const LFVRealTaps *column)
{
    int row_scale = headroom(lfv_taps_gain(row), 30);
    int column_scale = headroom(lfv_taps_gain(column), 30);
    int shift = row_scale + column_scale - fmt->depth;

    /* Beside a list of zeros, the other may have any gain at all. */
    both->column.shift = LFV_CLIP(shift, 1, 44);
    both->row.shift = fmt->depth;
    quantise_each(both->row.tap, row, row_scale);
    quantise_each(both->column.tap, column, column_scale - LFV_MAX(shift - 44, 0));
}

/* Drops the zeros at both ends, as far as the anchor. */
static void finish_integers(LFVTaps *taps, double bias)
{
    int32_t *q = taps->tap;

    for (; taps->anchor > 0 && !*q; taps->anchor--, taps->count--)
        q++;
    while (taps->count > taps->anchor + 1 && !q[taps->count - 1])
        taps->count--;
    taps->tap = q;
    taps->symmetric = taps->count & 1;
    for (int i = 0; i < taps->count; i++)
        taps->symmetric &= q[i] == q[taps->count - 1 - i];
    taps->round = llrint(ldexp(bias + 0.5, taps->shift));
}

/* Takes out the power of two that divides all taps, as far as 2^most, and returns its exponent. */
static int reduce(int32_t *out, const LFVTaps *taps, int most, double *gain)
{
    const int32_t *q = taps->tap;
    uint32_t bits = 1u << LFV_MIN(most, 30);

    for (int i = 0; i < taps->count; i++)
        bits |= q[i];
    *gain = 0;
    for (int i = 0; i < taps->count; i++)
        *gain += abs(out[i] = q[i] >> __builtin_ctz(bits));
    return __builtin_ctz(bits);
}

/* Taps that were whole numbers, or halves or the like, give the same results from much smaller
 * sums. */
static void try_small_sums(LFVSeparableTaps *both, const LFVFormat *fmt)
{
    LFVTaps *row = &both->row, *column = &both->column;
    int32_t across[LFV_MAX_TAPS], down[LFV_MAX_TAPS];
    double row_gain, column_gain, largest;
    int zeros = reduce(across, row, row->shift + column->shift, &row_gain) - row->shift;

    if (zeros < 0)
        return;
    zeros += reduce(down, column, column->shift - zeros, &column_gain);
    largest = row_gain * fmax(column_gain, 1) * lfv_max_value(fmt) +
              (double)llabs(column->round >> zeros);
    if (column->shift - zeros > 30 || largest > INT32_MAX)
        return;
    memcpy(row->tap, across, row->count * sizeof(*across));
    memcpy(column->tap, down, column->count * sizeof(*down));
    row->round = row->shift = 0;
    column->round >>= zeros;
    column->shift -= zeros;
    both->precision = LFV_PRECISION_SMALL;
    both->sums_fit_words = fmt->bytes == 1 && largest <= INT16_MAX;
}

static void store_reals(LFVTaps *taps, const LFVRealTaps *real, int precision)
{
    for (int i = 0; i < real->count; i++) {
        if (precision == LFV_PRECISION_DOUBLE)
            ((double *)taps->tap)[i] = real->tap[i];
        else
            ((float *)taps->tap)[i] = (float)real->tap[i];
    }
}

int lfv_quantise_taps(LFVTask *task, LFVSeparableTaps *both, const LFVRealTaps *row,
                      const LFVRealTaps *column, double bias)
{
    const LFVFormat *fmt = &task->in->fmt;
    int average = bias == 0 && is_average(row) && is_average(column);

    both->row = (LFVTaps){ .count = row->count, .anchor = row->anchor };
    both->column = (LFVTaps){ .count = column->count, .anchor = column->anchor, .bias = bias };
    both->row.tap = lfv_task_alloc(task, row->count, sizeof(double));
    both->column.tap = lfv_task_alloc(task, column->count, sizeof(double));
    if (task->out_of_memory)
        return -ENOMEM;

    if (lfv_is_float(fmt)) {
        double range = lfv_taps_gain(row) * lfv_taps_gain(column) + fabs(bias);
        double error = (row->count + column->count + 4) * range * FLT_EPSILON / 2;

        both->precision = error < 1e-5 ? LFV_PRECISION_FLOAT : LFV_PRECISION_DOUBLE;
        store_reals(&both->row, row, both->precision);
        store_reals(&both->column, column, both->precision);
        return 0;
    }
    both->precision = average ? LFV_PRECISION_16 : LFV_PRECISION_32;
    while (both->precision < LFV_PRECISION_32 && !plan_average(both, fmt, row, column))
        both->precision++;
    if (both->precision == LFV_PRECISION_32)
        plan_signed(both, fmt, row, column);
    finish_integers(&both->row, 0);
    finish_integers(&both->column, bias);
    if (both->precision == LFV_PRECISION_32)
        try_small_sums(both, fmt);
    return 0;
}
