/*
 * The C path's runs of pixels, and union-find over them. The root of a blob is its first run.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLOBS_RUNS_H
#define LFV_VISION_BLOBS_RUNS_H

#include "blobs.h"

typedef struct LFVRunNode {
    uint16_t x0, x1; ///< [x0, x1)
    uint32_t group;  ///< only runs of one group are joined: its arena, label or part; else 0
    uint32_t parent; ///< never a later run
    uint32_t value;  ///< of a root: the blob's area, and later its place in the result
} LFVRunNode;

#define LFV_FOR_EACH_RUN(plan, y, i)                                                \
    for (int y = (plan)->sel.roi.y; y < (plan)->sel.roi.y + (plan)->sel.roi.h; y++) \
        for (uint32_t i = y * (plan)->most_runs, end = i + (plan)->nb_runs[y]; i < end; i++)

/** The comparison for the pixels of a group, once the picture's thresholds are settled. */
LFVThreshold lfv_runs_threshold(const LFVTask *task, uint32_t group);

/** Makes the runs of the pixels that pass, or with labels, those of each label. */
void lfv_runs_find(LFVTask *task, const LFVImage *src);

/** In its place: the runs of the pixels that pass, and of those that they enclose. */
void lfv_runs_find_filled(LFVTask *task, const LFVImage *src);

/** Makes the runs of a row anew from a group for each pixel, with 0 or LFV_OUTSIDE for none. */
void lfv_runs_from_groups(const LFVBlobsPlan *plan, const uint32_t *groups, int y);

/** Gives each run its root as its parent, and each root its area. Returns the largest. */
uint32_t lfv_runs_join(const LFVBlobsPlan *plan, int diagonal);

/** Gives an area of 0 to each blob that has a pixel outside the interior. */
void lfv_runs_drop_at_edge(const LFVBlobsPlan *plan, const LFVBitmap *interior);

#endif /* LFV_VISION_BLOBS_RUNS_H */
