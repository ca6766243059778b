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
#include "params.h"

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

/** The task is a binarize, which is also what makes the mask. */
int lfv_color_plan(LFVTask *task, LFVColorPlan *plan, const LFVBinarizeParams *params);

void lfv_color_alloc_pictures(LFVTask *task, LFVColorPlan *plan, LFVAllocImage *alloc);

/** Runs all but the last step, on any backend. */
void lfv_color_run_steps(const LFVColorPlan *plan, const LFVImage *src);

/* The C path. */
void lfv_color_prepare(LFVTask *task, LFVColorPlan *plan);
void lfv_color_run(LFVTask *task, const LFVColorPlan *plan, const LFVJob *job);

#endif /* LFV_VISION_BINARIZE_COLOR_H */
