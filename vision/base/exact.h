/*
 * Functions whose results must not depend on the system's libm. They use only operations
 * that IEEE 754 rounds exactly, and are compiled without contraction.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_EXACT_H
#define LFV_VISION_BASE_EXACT_H

/** e^x for x <= 0. */
double lfv_exp(double x);

/** The natural logarithm of x > 0, to 9 decimals. */
double lfv_log(double x);

/** The direction of (x, y) in degrees, in (-180, 180]; 0 for the origin. */
double lfv_atan2_degrees(double y, double x);

/** The point at turns of a full circle on the unit circle. */
void lfv_unit_vector(double turns, double *x, double *y);

#endif /* LFV_VISION_BASE_EXACT_H */
