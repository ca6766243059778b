/*
 * Splits touching objects. basins.h has the method.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLOBS_SPLIT_H
#define LFV_VISION_BLOBS_SPLIT_H

#include "basins.h"
#include "vision/base/task.h"

typedef struct LFVSplitter {
    LFVTask *distance; ///< from a mask to the relief; NULL if nothing is split
    LFVRelief relief;

    /* The C path's memory. */
    LFVImage mask, heights;
    uint32_t *parents; ///< of each pixel
    uint64_t *saddles; ///< the rank of the highest edge of a peak, for each pair of pixels
    uint32_t *borders; ///< the pixels that have an edge, as y << 16 | x
} LFVSplitter;

/** @param depth the least of a basin that is an object, in pixels */
int lfv_split_plan(LFVTask *task, LFVSplitter *splitter, double depth, int diagonal);
void lfv_split_prepare(LFVTask *task, LFVSplitter *splitter);

/** The C path: cuts the runs of a task of blobs, and gives those of each part a group of their own.
 */
void lfv_split_runs(LFVTask *task, const LFVSplitter *splitter);

#endif /* LFV_VISION_BLOBS_SPLIT_H */
