/*
 * The difference from a running estimate of the background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BACKGROUND_BACKGROUND_H
#define LFV_VISION_BACKGROUND_BACKGROUND_H

#include "vision/ops.h"
#include "estimate.h"

typedef struct LFVBackgroundParams {
    double rate; ///< the share of each frame in the estimate, from 0 to 1; -1 for the default
    int sign;    ///< an LFVSign, or 0 for both
    int gain;    ///< each frame is first scaled to the brightness of the estimate
    const uint32_t *start; ///< the estimate of each pixel; NULL takes the first frame
} LFVBackgroundParams;

// clang-format off
#define LFV_BACKGROUND_OPTIONS(X) \
    X(DOUBLE, "rate", "learning rate (-1: 0.01, or 0 with file)", rate, -1, -1, 1, RUNTIME) \
    X(ENUM,  "sign",    "which differences count", sign, 0, 0, LFV_SIGN_LIGHTER, "sign", RUNTIME) \
    X(CONST, "both",    "",                        0, "sign") \
    X(CONST, "darker",  "what is darker than the background",     LFV_SIGN_DARKER, "sign") \
    X(CONST, "lighter", "what is lighter than the background",     LFV_SIGN_LIGHTER, "sign") \
    X(BOOL,  "gain",    "undo changes of light, by the median ratio to the estimate", gain, 0, RUNTIME)
// clang-format on

typedef struct LFVBackgroundPlan {
    int32_t rate;
    int sign;
    int finds_gain;
    int started;
    uint32_t *estimate; ///< on the GPU, only how it starts, or NULL

    /* The C path's memory. */
    uint16_t *lines; ///< two for each slice
    uint32_t gain;   ///< of this frame, or 0 for none
} LFVBackgroundPlan;

/** For a plan that has started, and has no gain. Returns how many pixels of the row it has done. */
LFV_DECLARE_WITH_VECTORS(lfv_background_step,
                         (const LFVTask *task, void *out, const void *gray, uint32_t *estimate));

#endif /* LFV_VISION_BACKGROUND_BACKGROUND_H */
