/*
 * The scores of one template at many places, by fast Fourier transforms.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CORRELATE_FOURIER_H
#define LFV_VISION_CORRELATE_FOURIER_H

#include "correlate.h"

typedef struct LFVFourierPlan LFVFourierPlan;

/** It lives as long as the task. NULL also fails the task's creation. */
LFVFourierPlan *lfv_fourier_plan(LFVTask *task, const LFVCorrelation *shape,
                                 const LFVGrayPlane *fixed);

/** The bytes that a slice needs. */
size_t lfv_fourier_scratch(const LFVFourierPlan *plan);

/** Fills the scores that belong to slice index of count. */
void lfv_fourier_scores(const LFVFourierPlan *plan, float *scores, const LFVNorm *norms,
                        const LFVGrayPlane *picture, void *scratch, int index, int count);

#endif /* LFV_VISION_CORRELATE_FOURIER_H */
