/*
 * The difference from a running estimate of the background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BACKGROUND_BACKGROUND_H
#define LFV_VISION_BACKGROUND_BACKGROUND_H

#include "vision/ops.h"

typedef struct LFVBackgroundParams {
    double rate; ///< the share of each frame in the estimate, from 0 to 1
} LFVBackgroundParams;

// clang-format off
#define LFV_BACKGROUND_OPTIONS(X) \
    X(DOUBLE, "rate", "share of each frame in the estimate", rate, 0.01, 0, 1, RUNTIME)
// clang-format on

typedef struct LFVBackgroundPlan {
    int32_t rate;
    int started;

    /* The C path's memory. */
    uint32_t *estimate;
    uint32_t *lines;
} LFVBackgroundPlan;

#endif /* LFV_VISION_BACKGROUND_BACKGROUND_H */
