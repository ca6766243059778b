/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mask or the preview that a measurement writes in place of its picture. */

#ifndef LFV_VISION_THRESHOLD_OUTPUT_H
#define LFV_VISION_THRESHOLD_OUTPUT_H

#include "selection.h"

/** Sets sel->shading, and whether the task has an output. */
void lfv_output_plan(LFVTask *task, LFVSelection *sel, int output);

/** @param kept the pixels of the objects; NULL for all that pass the threshold */
void lfv_output_write(LFVTask *task, const LFVSelection *sel, const LFVJob *job,
                      LFVThreshold threshold, const LFVBitmap *kept);

#endif /* LFV_VISION_THRESHOLD_OUTPUT_H */
