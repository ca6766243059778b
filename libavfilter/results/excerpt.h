/*
 * Chooses what of a result fits into a record of limited size: the largest objects, and of their
 * outlines the shortest.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_EXCERPT_H
#define LFV_FILTER_RESULTS_EXCERPT_H

#include "vision/base/result.h"

typedef struct LFVExcerpt {
    int nb_objects;
    uint32_t nb_points;         ///< of the outlines that are there
    uint32_t outlines_left_out; ///< of the objects that are there
    uint64_t lowest_rank;       ///< of an object that is there
    uint64_t last_outline;      ///< the highest rank of an outline that is there
} LFVExcerpt;

/** All of a result. */
LFVExcerpt ff_lfv_whole_result(const LFVResult *result);

/** @param room the bytes for objects, and for points of four bytes each */
int ff_lfv_choose_excerpt(LFVExcerpt *excerpt, const LFVResult *result, size_t room,
                          size_t object_size);

int ff_lfv_excerpt_has_object(const LFVExcerpt *excerpt, const LFVResult *result, int index);

/** For an object that is there. */
int ff_lfv_excerpt_has_outline(const LFVExcerpt *excerpt, const LFVResult *result, int index);

#endif /* LFV_FILTER_RESULTS_EXCERPT_H */
