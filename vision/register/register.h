/*
 * Registration: finds how each frame has moved from a reference picture, and moves it back.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_REGISTER_REGISTER_H
#define LFV_VISION_REGISTER_REGISTER_H

#include "steps.h"
#include "vision/correlate/correlate.h"
#include "vision/threshold/selection.h"
#include "vision/warp/warp.h"

typedef struct LFVRegisterParams {
    LFVSelectionParams selection; ///< only its region, which is in the reference
    int model;                    ///< an LFVTransformModel
    int max_shift;                ///< 0: an eighth of the shorter side
    int interp, border;
    LFVGrayPlane reference; ///< of the picture's size; without levels, no frame is found
    int fraction_bits;      ///< that its levels have beyond those of the picture
} LFVRegisterParams;

// clang-format off
#define LFV_REGISTER_OPTIONS(X) \
    X(ENUM,  "model",       "how a frame may have moved",            model, LFV_MODEL_TRANSLATION, 0, LFV_MODEL_AFFINE, "model", FIXED) \
    X(CONST, "translation", "by a shift",                            LFV_MODEL_TRANSLATION, "model") \
    X(CONST, "rigid",       "by a shift and a rotation",             LFV_MODEL_RIGID,       "model") \
    X(CONST, "affine",      "by a shift, a rotation, scaling and shear", LFV_MODEL_AFFINE,      "model") \
    X(INT,   "max_shift",   "largest shift along each axis (0: an eighth of the shorter side)", max_shift, 0, 0, LFV_MAX_SIDE, FIXED) \
    LFV_INTERP_OPTION(X, LFV_INTERP_LANCZOS, FIXED) \
    LFV_BORDER_OPTION(X, LFV_BORDER_REPLICATE, LFV_BORDER_ZERO, FIXED) \
    LFV_ROI_OPTIONS(X, selection., FIXED)
// clang-format on

#define LFV_IDENTITY ((LFVTransform){ { { 1, 0, 0 }, { 0, 1, 0 } } })

typedef struct LFVRegisterPlan {
    LFVRoi roi;
    LFVResult result;
    LFVObject object;
    LFVWarpPlan warp;
    LFVAlignMethod method;
    LFVCell *cells;         ///< NULL if the reference has no contrast in the region
    LFVGrayPlane templates; ///< of the search, side by side

    /* The C path's memory. */
    LFVPyramidMemory frame;
    LFVCorrelator correlator;
    double (*group_totals)[LFV_NB_TOTALS];
    LFVTransform last;
} LFVRegisterPlan;

/** Fills the plan's method, cells and templates. */
void lfv_register_plan_reference(LFVTask *task, const LFVRegisterParams *params);

/** The C path's search. It neither moves the frame nor remembers it. */
LFVAlignment lfv_align(LFVTask *task, const LFVImage *src);

void lfv_register_finish(LFVTask *task, const LFVRegistration *registration);

#endif /* LFV_VISION_REGISTER_REGISTER_H */
