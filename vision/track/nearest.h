/*
 * The nearest neighbours of a place among points, by a k-d tree.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_NEAREST_H
#define LFV_VISION_TRACK_NEAREST_H

#include <assert.h>

#include "vision/base/result.h"

#define LFV_MAX_NEIGHBOURS 8

typedef struct LFVIndexedPoint {
    LFVPoint at;
    int index; ///< the caller's
} LFVIndexedPoint;

typedef struct LFVNeighbours {
    int count;
    int index[LFV_MAX_NEIGHBOURS]; ///< the nearest first, and of two as near the lower
    double squared[LFV_MAX_NEIGHBOURS];
} LFVNeighbours;

static inline double lfv_squared_distance(LFVPoint a, LFVPoint b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/** A search for neighbours, whose outcome does not depend on the order of the points. */
typedef struct LFVSearch {
    LFVPoint place;
    double limit; ///< the squared distance beyond which no point can get into found
    int wanted;
    LFVNeighbours found;
} LFVSearch;

static inline void lfv_search_begin(LFVSearch *s, LFVPoint place, double reach, int wanted)
{
    assert(wanted >= 1 && wanted <= LFV_MAX_NEIGHBOURS);
    s->place = place;
    s->limit = reach * reach;
    s->wanted = wanted;
    s->found.count = 0;
}

static inline int lfv_comes_before(const LFVNeighbours *found, int i, double squared, int index)
{
    return squared < found->squared[i] || (squared == found->squared[i] && index < found->index[i]);
}

static inline void lfv_search_consider(LFVSearch *s, const LFVIndexedPoint *point)
{
    const double squared = lfv_squared_distance(s->place, point->at);
    LFVNeighbours *found = &s->found;
    int i;

    if (!(squared <= s->limit) ||
        (found->count == s->wanted &&
         !lfv_comes_before(found, found->count - 1, squared, point->index)))
        return;
    found->count += found->count < s->wanted;
    for (i = found->count - 1; i && lfv_comes_before(found, i - 1, squared, point->index); i--) {
        found->squared[i] = found->squared[i - 1];
        found->index[i] = found->index[i - 1];
    }
    found->squared[i] = squared;
    found->index[i] = point->index;
    if (found->count == s->wanted)
        s->limit = found->squared[found->count - 1];
}

/** Puts points in the order of a balanced tree. */
void lfv_kd_build(LFVIndexedPoint *points, int count);

/** Does a search that has been begun, among points in that order. */
void lfv_kd_search(LFVSearch *s, const LFVIndexedPoint *points, int count);

/** Finds the points that are nearest to a place, and within reach: as many as wanted, at most. */
LFVNeighbours lfv_kd_nearest(const LFVIndexedPoint *points, int count, LFVPoint place, double reach,
                             int wanted);

#endif /* LFV_VISION_TRACK_NEAREST_H */
