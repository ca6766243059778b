/*
 * Thresholding into a black and white picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BINARIZE_BINARIZE_H
#define LFV_VISION_BINARIZE_BINARIZE_H

#include "vision/ops.h"
#include "color.h"

typedef struct LFVBinarizePlan {
    LFVSelection sel;
    LFVColorPlan *color;              ///< if set, it stands for all of the rest
    double given_upper, given_offset; ///< for floats, in their units; the first may be NaN
    int upper;
    int window;
    int64_t margin; ///< above the mean means: value * window^2 - the window's sum > margin

    /* The C path's memory, a row for each slice. */
    uint32_t *column_sums; ///< with its border
    uint64_t *totals;      ///< of the column sums before each
    uint16_t *targets;
} LFVBinarizePlan;

#endif /* LFV_VISION_BINARIZE_BINARIZE_H */
