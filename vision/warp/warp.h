/*
 * Removes a lens's distortion, and then applies an affine or perspective transform, or resizes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_WARP_WARP_H
#define LFV_VISION_WARP_WARP_H

#include "vision/ops.h"
#include "map.h"

enum LFVInterpolation {
    LFV_INTERP_LINEAR,
    LFV_INTERP_NEAREST,
    LFV_INTERP_LANCZOS,
};

enum LFVLensModel {
    LFV_LENS_PINHOLE,
    LFV_LENS_FISHEYE,
};

typedef struct LFVWarpParams {
    const char *matrix, *camera, *distortion; ///< lists, or NULL
    int w, h;                                 ///< 0: the input's
    int interp;                               ///< an LFVInterpolation
    int border;
    int lens; ///< an LFVLensModel
} LFVWarpParams;

// clang-format off
#define LFV_INTERP_OPTION(X, preset, when) \
    X(ENUM,  "interp",  "interpolation",                 interp, preset, 0, LFV_INTERP_LANCZOS, "interp", when) \
    X(CONST, "linear",  "between four samples",          LFV_INTERP_LINEAR,  "interp") \
    X(CONST, "nearest", "the nearest sample",            LFV_INTERP_NEAREST, "interp") \
    X(CONST, "lanczos", "Lanczos interpolation, which is the sharpest", LFV_INTERP_LANCZOS, "interp")

#define LFV_WARP_OPTIONS(X) \
    X(STRING, "matrix",     "6 or 9 numbers, from input to output", matrix,     NULL, RUNTIME) \
    X(STRING, "camera",     "fx fy cx cy",                          camera,     NULL, RUNTIME) \
    X(STRING, "distortion", "4, 5, 8, 12 or 14 coefficients",       distortion, NULL, RUNTIME) \
    X(INT,    "w",          "output width (0: the input's)",        w, 0, 0, LFV_MAX_SIDE, FIXED) \
    X(INT,    "h",          "output height (0: the input's)",       h, 0, 0, LFV_MAX_SIDE, FIXED) \
    LFV_INTERP_OPTION(X, LFV_INTERP_LINEAR, RUNTIME) \
    LFV_BORDER_OPTION(X, LFV_BORDER_ZERO, LFV_BORDER_ZERO, RUNTIME) \
    X(ENUM,   "lens",       "the model that the distortion is for", lens, LFV_LENS_PINHOLE, 0, LFV_LENS_FISHEYE, "lens", RUNTIME) \
    X(CONST,  "pinhole",    "the model of OpenCV's calibrateCamera",          LFV_LENS_PINHOLE, "lens") \
    X(CONST,  "fisheye",    "the model of OpenCV's fisheye module",           LFV_LENS_FISHEYE, "lens")
// clang-format on

typedef struct LFVWarpPlan {
    int kind; ///< an LFVWarpKind
    int border;
    LFVWarpMap map[LFV_MAX_PLANES];
    const LFVLanczosTaps *taps; ///< NULL for any other interpolation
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

int lfv_warp_plan(LFVTask *task, LFVWarpPlan *plan, const LFVWarpParams *params);

/**
 * Plans a warp that changes nothing, until lfv_warp_move() has been given each of its maps.
 * @param only_shifts promises that of those transforms
 */
void lfv_warp_plan_movable(LFVTask *task, LFVWarpPlan *plan, int interp, int border,
                           int only_shifts);

/** The C path. */
void lfv_warp_run(LFVTask *task, const LFVWarpPlan *plan, const LFVJob *job);

/** Writes one row of a plane, for a plan that has taps. */
void lfv_lanczos_row(const LFVTask *task, const LFVWarpPlan *plan, const LFVJob *job, int plane,
                     int y);

#endif /* LFV_VISION_WARP_WARP_H */
