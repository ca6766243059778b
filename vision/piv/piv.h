/*
 * Particle image velocimetry: how each window of the picture has moved since the frame before.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_PIV_PIV_H
#define LFV_VISION_PIV_PIV_H

#include "method.h"
#include "vision/correlate/correlate.h"
#include "vision/threshold/selection.h"
#include "vision/ops.h"

#define LFV_MAX_PASSES  5
#define LFV_MAX_WINDOW  128
#define LFV_MAX_VECTORS (1 << 20)

typedef struct LFVPivParams {
    LFVSelectionParams selection; ///< only its region
    int window;
    double overlap;
    int passes, max_shift;
    int pairs;
} LFVPivParams;

// clang-format off
#define LFV_PIV_OPTIONS(X) \
    X(INT,    "window",    "side of the last pass's windows",            window, 16, 8, LFV_MAX_WINDOW, FIXED) \
    X(DOUBLE, "overlap",   "share of a window that the next one covers", overlap, 0.5, 0, 0.9, FIXED) \
    X(INT,    "passes",    "number of passes, each with windows half as wide as the last", passes, 3, 1, LFV_MAX_PASSES, FIXED) \
    X(INT,    "max_shift", "largest displacement along each axis",       max_shift, 12, 1, 127, FIXED) \
    X(BOOL,   "pairs",     "take the frames two by two",                 pairs, 0, FIXED) \
    LFV_ROI_OPTIONS(X, selection., FIXED)
// clang-format on

typedef struct LFVPivPlan {
    LFVRoi roi;
    LFVResult result;
    LFVPyramid pyramid;
    LFVCorrelation pass[LFV_MAX_PASSES];
    int level[LFV_MAX_PASSES]; ///< of the pyramid, in which each pass is
    int nb_passes;             ///< 0 if no window fits in the region
    int pairs;
    uint8_t *is_outside; ///< for each window of the last pass
    const LFVLanczosTaps *taps;

    /* The C path's memory. */
    LFVPyramidMemory gray[2]; ///< of the frames, in turn
    uint16_t *deformed[2];    ///< the earlier, and the later
    LFVHalfWays *half_ways;   ///< a row for each slice
    LFVCorrelator correlator[LFV_MAX_PASSES];
    LFVVector *measured, *validated;
    LFVFlow *flow[2]; ///< of the passes, in turn
    uint64_t nb_frames;
} LFVPivPlan;

/** Whether the frame of this number, from 0, is the later one of a pair. */
static inline int lfv_piv_measures(const LFVPivPlan *plan, uint64_t frame)
{
    return plan->nb_passes && (plan->pairs ? frame % 2 == 1 : frame > 0);
}

/** The most windows that any pass has. */
int lfv_piv_most_windows(const LFVPivPlan *plan);

/** What a pass starts from, given the flow that the pass before it has left. */
LFVForecastField lfv_piv_forecast(const LFVPivPlan *plan, int pass, const LFVFlow *flow);

/** Makes the result from the last pass's vectors, or an empty one from NULL. */
void lfv_piv_finish(LFVTask *task, const LFVVector *vectors);

int lfv_piv_plan(LFVTask *task, const void *params);

/** As lfv_deform_pixel() for n pixels from x. It stops at one near an edge, and returns how many it
 * did. */
int lfv_deform_avx2(uint16_t *earlier, uint16_t *later, const LFVGrayPlane *pictures,
                    const LFVHalfWays *ways, const LFVLanczosTaps *table, int x, int y, int n,
                    int max_value);

#endif /* LFV_VISION_PIV_PIV_H */
