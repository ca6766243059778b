/*
 * The one-to-one matching of the greatest gain: the linear assignment problem.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_HUNGARIAN_H
#define LFV_VISION_TRACK_HUNGARIAN_H

#include "vision/base/common.h"

/** A search for one source moves no more than this many others. */
#define LFV_MAX_DISPLACED 16

typedef struct LFVLink {
    int target;
    float gain; ///< above 0, and below 2^20
} LFVLink;

/** The targets that each source may have. */
typedef struct LFVLinks {
    int nb_sources, nb_targets;
    int *end; ///< source i has the links from end[i - 1], or from 0, up to end[i]
    LFVLink *links;
} LFVLinks;

/**
 * Chooses the links whose gains have the greatest sum, however few they are. That is exact unless
 * more than LFV_MAX_DISPLACED sources compete for the same targets.
 * @param match receives, for each source, its target or -1
 * @return 0, or -ENOMEM
 */
int lfv_match(int *match, const LFVLinks *links);

#endif /* LFV_VISION_TRACK_HUNGARIAN_H */
