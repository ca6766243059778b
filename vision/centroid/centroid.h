/*
 * The centre of mass of all passing pixels. Its parameters are LFVSelectionParams.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CENTROID_CENTROID_H
#define LFV_VISION_CENTROID_CENTROID_H

#include "vision/ops.h"
#include "vision/base/result.h"
#include "vision/threshold/selection.h"

typedef struct LFVCentroidPlan {
    LFVSelection sel;
    LFVResult result;
    LFVObject object;
    LFVObject *regions; ///< in its place, one for each region

    /* The C path's memory. */
    LFVObject *parts;      ///< one for each slice
    uint32_t *column_sums; ///< a row of them for each slice
    uint32_t *row_sums;    ///< with regions, a column of them for each slice
} LFVCentroidPlan;

/**
 * Completes the result from the two projections, which give every moment but one.
 * The backend has set the area, the box and m11 of plan->object, and zeroed the rest.
 */
void lfv_centroid_finish(LFVTask *task, const uint32_t *column_sums, const uint32_t *row_sums);

/** Completes the result from plan->regions, of which the backend has set the sums and the peaks. */
void lfv_centroid_finish_regions(LFVTask *task);

#endif /* LFV_VISION_CENTROID_CENTROID_H */
