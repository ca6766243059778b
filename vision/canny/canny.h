/*
 * Canny's edge detector, on the gray value.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CANNY_CANNY_H
#define LFV_VISION_CANNY_CANNY_H

#include "vision/ops.h"
#include "ridge.h"

typedef struct LFVCannyParams {
    double low, high;
    int l2;
} LFVCannyParams;

// clang-format off
#define LFV_CANNY_OPTIONS(X) \
    X(DOUBLE, "low",  "gradient above which an edge goes on (-1: 50 at 8 bits)", low,  -1, -1, 1e6, RUNTIME) \
    X(DOUBLE, "high", "gradient above which an edge starts (-1: 150 at 8 bits)",     high, -1, -1, 1e6, RUNTIME) \
    X(ENUM,   "norm", "magnitude of the gradient",            l2,   0,   0, 1, "norm", RUNTIME) \
    X(CONST,  "l1",   "|dx| + |dy|",         0, "norm") \
    X(CONST,  "l2",   "sqrt(dx^2 + dy^2)",   1, "norm")
// clang-format on

typedef struct LFVCannyPlan {
    LFVCannyLimits limits;

    /* The C path's. */
    uint8_t *classes; ///< of each pixel, with a frame of one pixel around the picture
    uint32_t *stack;
    struct LFVCannyRows *rows; ///< for each slice
} LFVCannyPlan;

#endif /* LFV_VISION_CANNY_CANNY_H */
