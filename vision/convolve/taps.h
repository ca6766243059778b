/*
 * The taps of separable FIR filters, and the arithmetic that defines their results.
 *
 * For integer formats every backend computes exactly
 *     mid = (sum of row tap * level + row.round) >> row.shift
 *     out = (sum of column tap * mid + column.round) >> column.shift, clipped.
 * For float it adds the products in tap order, each rounded in the type of the sum.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVOLVE_TAPS_H
#define LFV_VISION_CONVOLVE_TAPS_H

#include "vision/base/task.h"

#define LFV_MAX_TAPS 1537

/** out(x) = sum of tap[i] * in(x + i - anchor) */
typedef struct LFVRealTaps {
    int count, anchor;
    double tap[LFV_MAX_TAPS];
} LFVRealTaps;

/** The cheapest arithmetic that keeps the promised accuracy is chosen for each filter. */
enum LFVPrecision {
    LFV_PRECISION_16,        ///< taps and mid in 16 unsigned bits, sums in 32
    LFV_PRECISION_16_SCALED, ///< the same with taps scaled up to fill them, and sums in 64
    LFV_PRECISION_24,        ///< taps and mid in 24 unsigned bits, sums in 64
    LFV_PRECISION_32,        ///< taps and mid in 32 signed bits, sums in 64
    LFV_PRECISION_SMALL,     ///< taps, mid and sums in 32 signed bits, with nothing lost in mid
    LFV_PRECISION_FLOAT,     ///< taps, mid and sums in float
    LFV_PRECISION_DOUBLE,    ///< mid in float, taps and sums in double
};

typedef struct LFVTaps {
    int count, anchor;
    int symmetric;
    void *tap; ///< int32_t, float or double, by the precision
    int shift;
    int64_t round; ///< holds the bias too
    double bias;   ///< for float
} LFVTaps;

typedef struct LFVSeparableTaps {
    int precision;
    int sums_fit_words; ///< with LFV_PRECISION_SMALL and 8-bit samples, 16 signed bits are enough
    LFVTaps row, column;
} LFVSeparableTaps;

static inline size_t lfv_tap_size(int precision)
{
    return precision == LFV_PRECISION_DOUBLE ? sizeof(double) : sizeof(int32_t);
}

/** How far the taps reach from their anchor, to either side. */
static inline int lfv_taps_reach(const LFVTaps *taps)
{
    return LFV_MAX(taps->anchor, taps->count - 1 - taps->anchor);
}

/** A point-sampled Gaussian that sums to 1. */
void lfv_gaussian_taps(LFVRealTaps *taps, double sigma, int radius);

/** The sum of the taps' magnitudes. */
double lfv_taps_gain(const LFVRealTaps *taps);

/** Quantises a pair of tap lists for the task's format. */
int lfv_quantise_taps(LFVTask *task, LFVSeparableTaps *taps, const LFVRealTaps *row,
                      const LFVRealTaps *column, double bias);

#endif /* LFV_VISION_CONVOLVE_TAPS_H */
