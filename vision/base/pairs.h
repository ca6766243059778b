/*
 * The C path of operations that make each sample from the same sample of two pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_PAIRS_H
#define LFV_VISION_BASE_PAIRS_H

#include "task.h"

/** Replaces the n levels of a, which are whole pixels of a plane. A float is passed as its bits. */
typedef void LFVPairMap(const LFVTask *task, int plane, uint32_t *a, const uint32_t *b, int n);

/**
 * Maps the job's two sources to its output, which may be either of them. Channels that are not in
 * planes come from the first source, and a plane with no channel in planes is left unwritten.
 */
void lfv_map_pairs(LFVTask *task, const LFVJob *job, int planes, LFVPairMap *map);

#endif
