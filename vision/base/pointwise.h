/*
 * The C path of operations that make each sample from the same sample of their inputs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_POINTWISE_H
#define LFV_VISION_BASE_POINTWISE_H

#include "task.h"

/**
 * Replaces levels[0]. Each input has n levels, which are whole pixels of a plane.
 * A float is passed as its bits.
 */
typedef void LFVSampleMap(const LFVTask *task, int plane, uint32_t *const *levels, int n);

/**
 * Maps the job's sources to its output, which may be one of them. Channels that are not in planes
 * come from the first source, and a plane with no channel in planes is left unwritten.
 */
void lfv_map_samples(LFVTask *task, const LFVJob *job, int planes, LFVSampleMap *map);

#endif /* LFV_VISION_BASE_POINTWISE_H */
