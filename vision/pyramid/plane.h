/*
 * Gray values as plain 16-bit numbers, whatever the format was, and a pyramid of such planes. This
 * is what both processors measure motion in.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_PYRAMID_PLANE_H
#define LFV_VISION_PYRAMID_PLANE_H

#include "vision/base/unroll.h"

#define LFV_PYRAMID_TOP 6 /* the highest level that a pyramid can have */

typedef struct LFVGrayPlane {
    uint16_t *levels; ///< in the memory of the processor that uses it
    int32_t w, h;
} LFVGrayPlane;

/** In levels. Rows start on multiples of four, so that a kernel can store that many at once. */
LFV_INLINE int lfv_plane_pitch(int w)
{
    return (w + 3) & ~3;
}

LFV_INLINE size_t lfv_plane_size(int w, int h)
{
    return (size_t)lfv_plane_pitch(w) * h;
}

LFV_INLINE uint16_t *lfv_plane_row(const LFVGrayPlane *plane, int y)
{
    return plane->levels + y * lfv_plane_pitch(plane->w);
}

/** Beyond its edges, a plane repeats its outermost levels. */
LFV_INLINE const uint16_t *lfv_plane_nearest_row(const LFVGrayPlane *plane, int y)
{
    return lfv_plane_row(plane, LFV_CLIP(y, 0, plane->h - 1));
}

LFV_INLINE uint32_t lfv_plane_nearest(const LFVGrayPlane *plane, int x, int y)
{
    return lfv_plane_nearest_row(plane, y)[LFV_CLIP(x, 0, plane->w - 1)];
}

/**
 * The layout of planes that follow one another in memory. Level 0 has the gray values. A pixel of
 * level n is the mean of a square of 2^n of them, and what is left over at the edges is dropped.
 */
typedef struct LFVPyramid {
    int32_t w, h;
    int32_t top;       ///< the highest level
    int32_t gain_bits; ///< the means are multiplied by 2 to this power, to keep their fractions
} LFVPyramid;

/** The levels that come before one plane; with top + 1, the size of the pyramid. */
LFV_INLINE size_t lfv_pyramid_start(const LFVPyramid *pyramid, int level)
{
    size_t start = 0;

    for (int below = 0; below < level; below++)
        start += lfv_plane_size(pyramid->w >> below, pyramid->h >> below);
    return start;
}

LFV_INLINE LFVGrayPlane lfv_pyramid_plane(const LFVPyramid *pyramid, uint16_t *memory, int level)
{
    const LFVGrayPlane plane = { memory + lfv_pyramid_start(pyramid, level), pyramid->w >> level,
                                 pyramid->h >> level };

    return plane;
}

/** A pixel above level 0, from the sum of its gray values. */
LFV_INLINE uint32_t lfv_pyramid_mean(const LFVPyramid *pyramid, uint32_t sum, int level)
{
    const uint64_t mean =
        (((uint64_t)sum << pyramid->gain_bits) + (1 << (2 * level - 1))) >> 2 * level;

    return (uint32_t)LFV_MIN(mean, UINT16_MAX);
}

#endif /* LFV_VISION_PYRAMID_PLANE_H */
