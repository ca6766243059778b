/*
 * The lowest and the highest value of a float picture. It has no parameters.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_FLOATS_RANGE_H
#define LFV_VISION_FLOATS_RANGE_H

#include "vision/ops.h"
#include "vision/base/result.h"

/** What is gathered on the way. All zeros stand for no pixel. */
typedef struct LFVRangeRanks {
    uint32_t not_lowest; ///< the complement of its lfv_float_rank(), which grows as it falls
    uint32_t highest;
    uint32_t has_missing, unused;
} LFVRangeRanks;

typedef struct LFVRangePlan {
    LFVResult result;
    LFVRangeRanks *parts; ///< the C path's, one for each slice
} LFVRangePlan;

void lfv_range_finish(LFVTask *task, const LFVRangeRanks *ranks);

#endif /* LFV_VISION_FLOATS_RANGE_H */
