/*
 * The watershed that splits touching objects, for both processors.
 *
 * The relief is the distance of each pixel from the background. Each pixel points to its highest
 * neighbour, and so belongs to the basin of one peak. An edge is a pair of neighbours in two
 * basins, and is as high as the lower of them. A basin is shallow if its peak stands too little
 * above its highest edge, and is then merged across that. This goes on until none is shallow.
 *
 * Of equal pixels or edges, the earlier counts as the higher. Then the outcome does not depend on
 * the order of the merges, as in Boruvka's method for spanning trees.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLOBS_BASINS_H
#define LFV_VISION_BLOBS_BASINS_H

#include "vision/base/unroll.h"

#define LFV_RELIEF_UNIT 32 /* levels for a distance of one pixel */
#define LFV_MAX_SPLIT   2000
#define LFV_PIXEL_EDGES 4 /* to the neighbours that come after a pixel */

/** A pixel is known by its index among the heights. */
typedef struct LFVRelief {
    const uint16_t *heights; ///< 0 for the background
    int32_t w, h, pitch;     ///< the pitch is even
    int32_t diagonal;        ///< pixels that only touch at a corner are connected
    int32_t least_depth;     ///< of a basin that is not shallow
} LFVRelief;

LFV_INLINE int lfv_height_at(const LFVRelief *r, int x, int y)
{
    return x >= 0 && y >= 0 && x < r->w && y < r->h ? r->heights[y * r->pitch + x] : 0;
}

/** 0 unless that neighbour is in the same blob. */
LFV_INLINE int lfv_neighbour_height(const LFVRelief *r, int x, int y, int dx, int dy)
{
    const int height = lfv_height_at(r, x + dx, y + dy);

    return r->diagonal || !dx || !dy || lfv_height_at(r, x + dx, y) || lfv_height_at(r, x, y + dy)
               ? height
               : 0;
}

/** The highest of a pixel and its neighbours. */
LFV_INLINE uint32_t lfv_uphill(const LFVRelief *r, int x, int y)
{
    int highest = 0, offset = 0;

    LFV_UNROLL
    for (int k = 0; k < 9; k++) {
        const int height = lfv_neighbour_height(r, x, y, k % 3 - 1, k / 3 - 1);

        offset = height > highest ? (k / 3 - 1) * r->pitch + k % 3 - 1 : offset;
        highest = LFV_MAX(highest, height);
    }
    return y * r->pitch + x + offset;
}

LFV_INLINE int lfv_is_higher(const LFVRelief *r, uint32_t a, uint32_t b)
{
    return r->heights[a] != r->heights[b] ? r->heights[a] > r->heights[b] : a < b;
}

typedef struct LFVReliefEdge {
    uint32_t number, other; ///< among all edges, and the pixel at its far end
    int height;             ///< 0 if there is no such edge
} LFVReliefEdge;

LFV_INLINE LFVReliefEdge lfv_edge_from(const LFVRelief *r, int x, int y, int k)
{
    const int dx = (k + 5) % 3 - 1, dy = (k + 5) / 3 - 1, pixel = y * r->pitch + x;
    const int height = lfv_neighbour_height(r, x, y, dx, dy);
    const LFVReliefEdge edge = { (uint32_t)(LFV_PIXEL_EDGES * pixel + k),
                                 (uint32_t)(pixel + dy * r->pitch + dx),
                                 LFV_MIN(height, r->heights[pixel]) };

    return edge;
}

/** @param saddle the height of the basin's highest edge */
LFV_INLINE int lfv_is_shallow(const LFVRelief *r, uint32_t peak, int saddle)
{
    return r->heights[peak] - saddle < r->least_depth;
}

#endif /* LFV_VISION_BLOBS_BASINS_H */
