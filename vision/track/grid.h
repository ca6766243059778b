/*
 * The nearest neighbours of a place among points that are spread out, by a uniform grid. It is
 * quicker than the tree of nearest.h, but only where few points are within reach of any place.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_GRID_H
#define LFV_VISION_TRACK_GRID_H

#include "nearest.h"

/** It starts as zeros. */
typedef struct LFVPointGrid {
    LFVIndexedPoint *points; ///< bucket by bucket; NULL if the grid is not to be used
    int *starts;             ///< of each bucket, and then the end of the last
    unsigned mask;           ///< of a bucket's number
    unsigned row;            ///< buckets from a cell to the one below it
    double reach, cells_a_pixel;
} LFVPointGrid;

/**
 * Leaves the grid without points if they crowd together.
 * @return 0, or -ENOMEM
 */
int lfv_point_grid_build(LFVPointGrid *grid, const LFVIndexedPoint *points, int count,
                         double reach);

/** Does a search that was begun with the grid's reach. It finds what lfv_kd_nearest() would. */
void lfv_point_grid_search(LFVSearch *search, const LFVPointGrid *grid);

void lfv_point_grid_free(LFVPointGrid *grid);

#endif /* LFV_VISION_TRACK_GRID_H */
