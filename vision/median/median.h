/*
 * The median, or another percentile, of a rectangle around each sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_MEDIAN_MEDIAN_H
#define LFV_VISION_MEDIAN_MEDIAN_H

#include "vision/base/stencil.h"
#include "vision/ops.h"

#define LFV_MAX_MEDIAN_RADIUS 127 /* so that a window's count fits in 16 bits */

typedef struct LFVMedianParams {
    int radius, planes;
    int radius_v; ///< 0: as radius
    double percentile;
} LFVMedianParams;

/* In the order of FFmpeg's median, since options may go unnamed. */
// clang-format off
#define LFV_MEDIAN_OPTIONS(X) \
    X(INT,    "radius",     "samples on each side",            radius,     1, 1, LFV_MAX_MEDIAN_RADIUS, RUNTIME) \
    LFV_PLANES_OPTION(X, 15) \
    X(INT,    "radiusV",    "above and below (0: as radius)",  radius_v,   0, 0, LFV_MAX_MEDIAN_RADIUS, RUNTIME) \
    X(DOUBLE, "percentile", "0 is the minimum, 1 the maximum", percentile, 0.5, 0, 1, RUNTIME)
// clang-format on

typedef struct LFVMedianPlan {
    LFVStencil stencil; ///< a window is no larger than the smallest plane
    int rank;           ///< the number of samples that sort before the result
} LFVMedianPlan;

#endif /* LFV_VISION_MEDIAN_MEDIAN_H */
