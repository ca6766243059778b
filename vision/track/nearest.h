/*
 * The nearest neighbours of a place among points, by a k-d tree.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_NEAREST_H
#define LFV_VISION_TRACK_NEAREST_H

#include "vision/base/result.h"

#define LFV_MAX_NEIGHBOURS 8

typedef struct LFVIndexedPoint {
    LFVPoint at;
    int index; ///< the caller's
} LFVIndexedPoint;

typedef struct LFVNeighbours {
    int count;
    int index[LFV_MAX_NEIGHBOURS]; ///< the nearest first
    double squared[LFV_MAX_NEIGHBOURS];
} LFVNeighbours;

static inline double lfv_squared_distance(LFVPoint a, LFVPoint b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/** Puts points in the order of a balanced tree. */
void lfv_kd_build(LFVIndexedPoint *points, int count);

/** Finds the points that are nearest to a place, and within reach: as many as wanted, at most. */
LFVNeighbours lfv_kd_nearest(const LFVIndexedPoint *points, int count, LFVPoint place, double reach,
                             int wanted);

#endif /* LFV_VISION_TRACK_NEAREST_H */
