/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The exact Euclidean distance from each passing pixel to the nearest one that does not pass. */

#ifndef LFV_VISION_DISTANCE_DISTANCE_H
#define LFV_VISION_DISTANCE_DISTANCE_H

#include "vision/ops.h"
#include "vision/threshold/selection.h"

typedef struct LFVDistanceParams {
    LFVSelectionParams selection; ///< its threshold alone
    double scale;
} LFVDistanceParams;

// clang-format off
#define LFV_DISTANCE_OPTIONS(X) \
    LFV_THRESHOLD_OPTIONS(X, selection.) \
    X(DOUBLE, "scale", "levels for a distance of one pixel", scale, 1, 1e-3, 65535, RUNTIME) \
    LFV_SNR_OPTION(X, selection.)
// clang-format on

typedef struct LFVDistancePlan {
    LFVSelection sel;
    double scale;

    /* The C path's memory: a row's lower envelope for each slice. */
    struct LFVParabola *envelopes;
} LFVDistancePlan;

#endif /* LFV_VISION_DISTANCE_DISTANCE_H */
