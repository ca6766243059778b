/*
 * The scores of templates in a picture, in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CORRELATE_CORRELATE_H
#define LFV_VISION_CORRELATE_CORRELATE_H

#include "score.h"
#include "vision/pyramid/pyramid.h"

typedef struct LFVCorrelator {
    LFVCorrelation shape;
    float *scores;
    LFVNorm *norms;   ///< of the picture, at each place of the span
    uint8_t *scratch; ///< for each slice
    size_t scratch_size;
    struct LFVFourierPlan *fourier; ///< or NULL
} LFVCorrelator;

/** For templates that are each tried at few places. */
void lfv_correlator_prepare(LFVTask *task, LFVCorrelator *correlator, const LFVCorrelation *shape);

/** For one template that never changes, and is tried at many places. It must stay with the task. */
void lfv_correlator_prepare_fixed(LFVTask *task, LFVCorrelator *correlator,
                                  const LFVCorrelation *shape, const LFVGrayPlane *fixed);

/** Fills the scores. */
void lfv_correlate(LFVTask *task, const LFVCorrelator *correlator, const LFVGrayPlane *templates,
                   const LFVGrayPlane *picture);

/** The index of the score that has the highest lfv_score_rank(). */
int lfv_best_place(const float *scores, int count);

#endif /* LFV_VISION_CORRELATE_CORRELATE_H */
