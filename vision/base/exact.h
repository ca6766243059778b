/*
 * Functions whose results must not depend on the system's libm. They use only operations
 * that IEEE 754 rounds exactly, and are compiled without contraction.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_EXACT_H
#define LFV_VISION_BASE_EXACT_H

#include <math.h>

#include "common.h"

/** e^x for x <= 0. */
double lfv_exp(double x);

/** The natural logarithm of x > 0, to 9 decimals. */
double lfv_log(double x);

/**
 * The direction of (x, y) in degrees, in (-180, 180]; 0 for the origin. It only selects among
 * values, so that a loop over it can be vectorised.
 */
LFV_INLINE double lfv_atan2_degrees(double y, double x)
{
    const double ax = fabs(x), ay = fabs(y);
    double t = LFV_MIN(ax, ay) / LFV_MAX(ax, ay), sum = 0, angle;

    /* Halving the angle twice leaves a series that ends quickly. */
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
#pragma GCC unroll 14 /* so that the reciprocals are constants */
    for (int k = 27; k > 0; k -= 2)
        sum = 1.0 / k - sum * t * t;
    angle = 4 * t * sum * (180 / M_PI);
    angle = ax == ay ? (ax == 0 ? 0 : 45) : ay < ax ? angle : 90 - angle;
    angle = x < 0 ? 180 - angle : angle;
    return y < 0 && angle < 180 ? -angle : angle;
}

/** The point at turns of a full circle on the unit circle. */
void lfv_unit_vector(double turns, double *x, double *y);

#endif /* LFV_VISION_BASE_EXACT_H */
