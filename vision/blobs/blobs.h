/*
 * Connected components with their statistics.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLOBS_BLOBS_H
#define LFV_VISION_BLOBS_BLOBS_H

#include "vision/ops.h"
#include "vision/base/result.h"
#include "vision/threshold/selection.h"

#define LFV_MAX_BLOBS 65536

typedef struct LFVBlobsParams {
    LFVSelectionParams selection;
    int connectivity;       ///< 4 or 8
    int min_area, max_area; ///< inclusive; a max_area of 0 is no limit
    int max_blobs;
} LFVBlobsParams;

typedef struct LFVBlobsPlan {
    LFVSelection sel;
    LFVResult result;
    int diagonal; ///< pixels that touch at a corner are connected
    uint32_t min_area, max_area;
    int max_blobs;

    /* The C path's memory. */
    struct LFVRun *runs; ///< row y's start at y * most_runs
    int most_runs;
    int *nb_runs;
} LFVBlobsPlan;

/** Completes a result whose first count objects hold their sums, in raster order. */
void lfv_blobs_finish(LFVTask *task, int count, int64_t candidates);

#endif /* LFV_VISION_BLOBS_BLOBS_H */
