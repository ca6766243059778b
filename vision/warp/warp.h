/*
 * Removes a lens's distortion, and then applies an affine or perspective transform, or resizes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_WARP_WARP_H
#define LFV_VISION_WARP_WARP_H

#include "vision/ops.h"
#include "map.h"

typedef struct LFVWarpParams {
    const char *matrix, *camera, *distortion; ///< lists, or NULL
    int w, h;                                 ///< 0: the input's
    int nearest;
    int border;
} LFVWarpParams;

// clang-format off
#define LFV_WARP_OPTIONS(X) \
    X(STRING, "matrix",     "6 or 9 numbers, from input to output", matrix,     NULL, RUNTIME) \
    X(STRING, "camera",     "fx fy cx cy",                          camera,     NULL, RUNTIME) \
    X(STRING, "distortion", "k1 k2 p1 p2 k3",                       distortion, NULL, RUNTIME) \
    X(INT,    "w",          "output width (0: the input's)",        w, 0, 0, LFV_MAX_SIDE, FIXED) \
    X(INT,    "h",          "output height (0: the input's)",       h, 0, 0, LFV_MAX_SIDE, FIXED) \
    X(ENUM,   "interp",     "interpolation",                        nearest, 0, 0, 1, "interp", RUNTIME) \
    X(CONST,  "linear",     "between four samples",                 0, "interp") \
    X(CONST,  "nearest",    "the nearest sample",                   1, "interp") \
    LFV_BORDER_OPTION(X, LFV_BORDER_ZERO, LFV_BORDER_ZERO)
// clang-format on

typedef struct LFVWarpPlan {
    int kind; ///< an LFVWarpKind
    int border;
    LFVWarpMap map[LFV_MAX_PLANES];
} LFVWarpPlan;

/** An empty list counts as none, so that a command can take one away. */
static inline int lfv_warp_has(const char *list)
{
    return list && *list;
}

static inline int lfv_warp_only_resizes(const LFVWarpParams *par)
{
    return !lfv_warp_has(par->matrix) && !lfv_warp_has(par->distortion);
}

int lfv_warp_plan(LFVTask *task, const void *params);

#endif /* LFV_VISION_WARP_WARP_H */
