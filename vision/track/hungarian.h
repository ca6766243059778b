/*
 * The best one-to-one matching between two sets of points: the linear assignment problem.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_HUNGARIAN_H
#define LFV_VISION_TRACK_HUNGARIAN_H

#include "vision/base/result.h"

/**
 * Among pairs no further apart than reach, makes the most matches, and of all such matchings the
 * one with the least summed squared distance.
 * @param match receives, for each of a, its index in b or -1
 * @return 0, or -ENOMEM
 */
int lfv_match(int *match, const LFVPoint *a, int nb_a, const LFVPoint *b, int nb_b, double reach);

#endif /* LFV_VISION_TRACK_HUNGARIAN_H */
