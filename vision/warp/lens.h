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
    double k[6];       ///< radial; the last three are in the denominator
    double p[2];       ///< tangential
    double s[4];       ///< of a thin prism
    double tilt[3][3]; ///< the perspective of a sensor that is not square to the axis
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
    union {
        double real;
        uint64_t bits;
    } guess = { x };
    double r;

    guess.bits = 0x7FDE623822FC16E6u - guess.bits;
    r = guess.real;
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

/** atan(r) / r within 3e-10, from the square of any r and the hypotenuse of r and 1. */
LFV_INLINE double lfv_angle_per_radius(double r2, double hypotenuse)
{
    /* Of atan(t) / t in the square of t, through the Chebyshev points between 0 and 1. */
    const double terms[] = { 0.999999999929302,   -0.333333312908578,  0.199999011012901,
                             -0.142838132456719,  0.11091922902427,    -0.0897417173674361,
                             0.0722827784240205,  -0.0539566732841195, 0.0338262123047268,
                             -0.0158283191315907, 0.00473248316363121, -0.000663395350178083 };
    /* Half the angle has the tangent r times this, which is below 1. */
    const double share = lfv_reciprocal(1 + hypotenuse), t2 = r2 * share * share;
    double sum = terms[11];

    LFV_UNROLL
    for (int i = 10; i >= 0; i--)
        sum = sum * t2 + terms[i];
    return 2 * share * sum;
}

/**
 * The model of Kannala and Brandt: the radius is a polynomial in the ray's angle from the axis.
 * @param length that of the ray (u, v, 1)
 */
LFV_INLINE void lfv_distort_fisheye(const LFVLens *lens, double *u, double *v, double length)
{
    const double r2 = *u * *u + *v * *v, per_radius = lfv_angle_per_radius(r2, length);
    const double a2 = r2 * per_radius * per_radius, *k = lens->k;
    const double gain = per_radius * ((((k[3] * a2 + k[2]) * a2 + k[1]) * a2 + k[0]) * a2 + 1);

    *u *= gain;
    *v *= gain;
}

#endif /* LFV_VISION_WARP_LENS_H */
