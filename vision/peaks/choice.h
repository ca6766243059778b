/*
 * Chooses the best of many peaks, such that no two of them lie close together.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_PEAKS_CHOICE_H
#define LFV_VISION_PEAKS_CHOICE_H

#include "vision/base/task.h"

/** Starts zeroed, and has its memory for as long as the task lives. */
typedef struct LFVSpacing {
    double reach_x, reach_y; ///< a point nearer than this to one that is taken is refused
    int is_round;            ///< the reach is the radius of a circle, and not half of a box
    int cell_w, cell_h, across, down;
    int *last_in_cell; ///< counts from 1
    struct LFVSpacedPoint *points;
    int count;
} LFVSpacing;

/** For points in the task's picture. The caller has set the first three members. */
void lfv_spacing_plan(LFVTask *task, LFVSpacing *spacing, int most);

/** Forgets all points. */
void lfv_spacing_clear(LFVSpacing *spacing);

/** Takes a point, however near it is to others. */
void lfv_spacing_take(LFVSpacing *spacing, double x, double y);

/** Takes a point unless it is near one that is taken, and says whether it did. */
int lfv_spacing_try(LFVSpacing *spacing, double x, double y);

typedef struct LFVRanked {
    uint64_t rank;
    uint32_t index; ///< the caller's
} LFVRanked;

/** Gives its items by falling rank. It sorts only as many as are taken. */
typedef struct LFVRanking {
    LFVRanked *items;
    int count;
} LFVRanking;

/** Call once the items are there. */
void lfv_ranking_start(LFVRanking *ranking);

/** There must be an item left. */
LFVRanked lfv_ranking_take(LFVRanking *ranking);

#endif /* LFV_VISION_PEAKS_CHOICE_H */
