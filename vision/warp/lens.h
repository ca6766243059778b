/*
 * The models of a lens that OpenCV's calibration fits, for both processors. Each takes a point at a
 * focal length of 1 from where a perfect lens would put it to where this one does.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_WARP_LENS_H
#define LFV_VISION_WARP_LENS_H

#include "vision/base/ieee.h"
#include "vision/base/unroll.h"

/** The coefficients have OpenCV's names, but count from 0. */
typedef struct LFVLens {
    double k[6];         ///< radial; the last three are in the denominator
    double p[2];         ///< tangential
    double s[4];         ///< of a thin prism
    double tilt[3][3];   ///< the perspective of a sensor that is not square to the axis
    const double *gains; ///< the table of fisheye.h, in the memory of the processor that reads it
} LFVLens;

/** 1 + k[0] x + k[1] x^2 + k[2] x^3. */
LFV_INLINE double lfv_radial_gain(const double *k, double x)
{
    return ((k[2] * x + k[1]) * x + k[0]) * x + 1;
}

/** The radial and tangential distortion of Brown and Conrady, with the first five coefficients. */
LFV_INLINE void lfv_distort(const LFVLens *lens, double *u, double *v)
{
    const double r2 = *u * *u + *v * *v;
    const double tangential = lens->p[0] * *v + lens->p[1] * *u;
    const double gain = lfv_radial_gain(lens->k, r2) + tangential + tangential;

    *u = *u * gain + lens->p[1] * r2;
    *v = *v * gain + lens->p[0] * r2;
}

/**
 * 1 / x within a share of 5e-11, by three of Newton's steps from a guess that is read off its bits.
 * On both processors that is faster than a division.
 */
LFV_INLINE double lfv_reciprocal(double x)
{
    double r = lfv_double_of_bits(0x7FDE623822FC16E6u - lfv_double_bits(x));

    LFV_UNROLL
    for (int step = 0; step < 3; step++)
        r *= 2 - x * r;
    return r;
}

/** With all fourteen. The radial gain's denominator and the tilt's share one reciprocal. */
LFV_INLINE void lfv_distort_wide(const LFVLens *lens, double *u, double *v)
{
    const double r2 = *u * *u + *v * *v, below = lfv_radial_gain(lens->k + 3, r2);
    const double tangential = 2 * lens->p[0] * *v + 2 * lens->p[1] * *u;
    const double gain = lfv_radial_gain(lens->k, r2) + tangential * below, far = r2 * below;
    const double x = *u * gain + (lens->s[1] * r2 + (lens->s[0] + lens->p[1])) * far;
    const double y = *v * gain + (lens->s[3] * r2 + (lens->s[2] + lens->p[0])) * far;
    const double(*t)[3] = lens->tilt,
          scale = lfv_reciprocal(t[2][0] * x + t[2][1] * y + t[2][2] * below);

    /* The other entries of such a matrix are 0. */
    *u = t[0][0] * x * scale;
    *v = (t[1][0] * x + t[1][1] * y) * scale;
}

#endif /* LFV_VISION_WARP_LENS_H */
