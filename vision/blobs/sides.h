/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The outer contour of a blob that has one run in each row, for both processors. It goes down the
 * left side and up the right one, in a step for each row of each side. No step depends on another.
 *
 *     step 0    . . 0 7 7 .    step 7
 *          1    . 1 # # # 6         6      A step lists the end of its row, and then the pixels
 *          2    2 2 2 # # 5         5      that lead towards the end of the next. The last of a
 *          3    . . . 3 3 4         4      side goes along its row to the other side.
 */

#ifndef LFV_VISION_BLOBS_SIDES_H
#define LFV_VISION_BLOBS_SIDES_H

#include "vision/base/common.h"

/** A blob's pixels in one row lie within [x0, x1). */
typedef struct LFVRowEnds {
    uint16_t x0, x1;
} LFVRowEnds;

/** Its first point is (x, y), and point k after that is (x + k dx, later_y). */
typedef struct LFVSideStep {
    int x, y, dx, later_y;
    int length;
    int is_diagonal; ///< it reaches the next row through a corner
} LFVSideStep;

/** How far out a row reaches: minus its first x if way is 1, and its last x if that is -1. */
LFV_INLINE int lfv_row_reach(LFVRowEnds ends, int way)
{
    return way > 0 ? -ends.x0 : ends.x1 - 1;
}

/**
 * @param way     1 down the left side, or -1 up the right one
 * @param ahead   the ends of row y + way, unless this row is_last
 */
LFV_INLINE LFVSideStep lfv_side_step(int y, int way, int is_last, LFVRowEnds here, LFVRowEnds ahead)
{
    const int out = lfv_row_reach(here, way);
    const int gain = (is_last ? -lfv_row_reach(here, -way) : lfv_row_reach(ahead, way)) - out;
    const LFVSideStep step = { -way * out,
                               y,
                               gain > 0 ? -way : way,
                               gain > 0 ? y + way : y,
                               LFV_MAX(gain > 0 ? gain : -gain, !is_last),
                               gain && !is_last };

    return step;
}

#endif /* LFV_VISION_BLOBS_SIDES_H */
