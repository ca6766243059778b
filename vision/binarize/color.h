/*
 * Thresholding by colour. It is made of other operations, and a last step that joins their results:
 *
 *     input -+- convert -> one component -- binarize -> mask -+-> output
 *            +- convert -> planes of G, B and R --------------+
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BINARIZE_COLOR_H
#define LFV_VISION_BINARIZE_COLOR_H

#include "vision/base/task.h"
#include "hsv.h"

enum LFVCompared {
    LFV_COMPARE_GRAY,
    LFV_COMPARE_Y,
    LFV_COMPARE_U,
    LFV_COMPARE_V,
    LFV_COMPARE_R,
    LFV_COMPARE_G,
    LFV_COMPARE_B,
    LFV_COMPARE_A,
};

/** A child task, or NULL, and the picture that it writes, which is in the backend's memory. */
typedef struct LFVColorStep {
    LFVTask *task;
    LFVImage picture;
} LFVColorStep;

typedef struct LFVColorPlan {
    LFVColorStep component, mask, rgb;
    LFVHsvBounds bounds;
    uint32_t *rows; ///< the C path's
} LFVColorPlan;

typedef void LFVAllocImage(LFVTask *task, LFVImage *image, const LFVSpec *spec);

struct LFVBinarizeParams;

int lfv_color_plan(LFVTask *task, LFVColorPlan *plan, const struct LFVBinarizeParams *params);

void lfv_color_alloc_pictures(LFVTask *task, LFVColorPlan *plan, LFVAllocImage *alloc);

/** Runs all but the last step, on any backend. */
void lfv_color_run_steps(const LFVColorPlan *plan, const LFVImage *src);

/* The C path. */
void lfv_color_prepare(LFVTask *task, LFVColorPlan *plan);
void lfv_color_run(LFVTask *task, const LFVColorPlan *plan, const LFVJob *job);

#endif /* LFV_VISION_BINARIZE_COLOR_H */
