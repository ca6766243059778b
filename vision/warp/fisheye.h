/*
 * The fisheye model of Kannala and Brandt, for both processors. The distance of a point from the
 * centre is a polynomial in the angle between its ray and the axis.
 *
 * So a point at the radius r is multiplied by a gain that depends on r alone. A table gives that
 * gain as cubic polynomials in s = 1 + r^2, within 10^-8 focal lengths. Each power of two of s
 * is cut into equal intervals, so that the leading bits of s are the index of its interval.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_WARP_FISHEYE_H
#define LFV_VISION_WARP_FISHEYE_H

#include "vision/base/ieee.h"

#define LFV_FISHEYE_BITS 5 /* of the fraction of s, in the index */
/* The table ends at a radius of 2^32 focal lengths, where a point is only rounding error. */
#define LFV_FISHEYE_INTERVALS (64 << LFV_FISHEYE_BITS)

/* Of each cubic, from the constant up. Its variable is the distance from the interval's start. */
#define LFV_FISHEYE_TERMS 4
#define LFV_FISHEYE_BYTES (sizeof(double) * LFV_FISHEYE_TERMS * LFV_FISHEYE_INTERVALS)

LFV_INLINE double lfv_fisheye_start(uint64_t interval)
{
    return lfv_double_of_bits(lfv_double_bits(1) + (interval << (52 - LFV_FISHEYE_BITS)));
}

/** Takes a point at a focal length of 1 from where a perfect lens puts it to where this one does.
 */
LFV_INLINE void lfv_distort_fisheye(const double *gains, double *u, double *v)
{
    const double s = *v * *v + (*u * *u + 1);
    const uint32_t leading = (uint32_t)((lfv_double_bits(s) - lfv_double_bits(1)) >> 32);
    const uint32_t interval =
        LFV_MIN(leading >> (20 - LFV_FISHEYE_BITS), LFV_FISHEYE_INTERVALS - 1);
    const double *terms = (const double *)__builtin_assume_aligned(gains, 16);
    const int64_t i = LFV_FISHEYE_TERMS * (int64_t)interval;
    const double t = s - lfv_fisheye_start(interval);
    const double gain = ((terms[i + 3] * t + terms[i + 2]) * t + terms[i + 1]) * t + terms[i];

    *u *= gain;
    *v *= gain;
}

#if !LFV_ON_GPU
struct LFVTask;

/**
 * Makes the table of LFV_FISHEYE_BYTES, which lives as long as the task.
 * @param k the four coefficients of the calibration
 */
const double *lfv_fisheye_table(struct LFVTask *task, const double *k);
#endif

#endif /* LFV_VISION_WARP_FISHEYE_H */
