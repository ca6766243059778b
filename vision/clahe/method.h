/*
 * The arithmetic of contrast-limited adaptive histogram equalisation (CLAHE), for both processors.
 *
 * Each tile has a table from its histogram, and a pixel gets a blend of the tables of the four
 * tiles around it. A cell lies between the centres of those. At 8 bits it keeps their entries for
 * each level side by side, so that a pixel needs one look-up. Deeper tables are too large to be
 * held four times, so a cell then has only that of its first tile. Floats are rounded where OpenCV
 * rounds them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CLAHE_METHOD_H
#define LFV_VISION_CLAHE_METHOD_H

#include "vision/base/ieee.h"

typedef struct LFVClaheMethod {
    int32_t tiles[2];  ///< across and down, and so many cells
    float per_side[2]; ///< 1 / the width of a tile, and its height
    int32_t depth;
    uint32_t limit; ///< the most that a bin keeps
    float gain;     ///< from a number of pixels to a level
} LFVClaheMethod;

/** To the nearest whole number, or of two the even one. x is from 0 to 2^22. */
LFV_INLINE uint32_t lfv_nearest_level(float x)
{
    return lfv_float_bits(x + 0x1p23f) & 0x3FFFFF;
}

/** What has been clipped goes to all bins alike, and the rest of it to every step-th from 0 on. */
typedef struct LFVClaheShares {
    uint32_t each, rest, step;
} LFVClaheShares;

LFV_INLINE LFVClaheShares lfv_clahe_shares(const LFVClaheMethod *m, uint32_t clipped)
{
    const uint32_t levels = 1u << m->depth, rest = clipped % levels;
    const LFVClaheShares shares = { clipped >> m->depth, rest, levels / LFV_MAX(rest, 1) };

    return shares;
}

/** @param kept what the bins up to this level have kept */
LFV_INLINE uint32_t lfv_clahe_entry(const LFVClaheMethod *m, LFVClaheShares shares, uint32_t level,
                                    uint32_t kept)
{
    const uint32_t count =
        kept + shares.each * (level + 1) + LFV_MIN(level / shares.step + 1, shares.rest);

    return lfv_nearest_level((float)count * m->gain);
}

/** How many tiles' entries a cell holds. */
LFV_INLINE int lfv_clahe_copies(int bytes)
{
    return bytes == 1 ? 4 : 1;
}

/** Where a tile's entries start in the cell of which it is that corner; negative if there is none.
 */
LFV_INLINE int lfv_clahe_corner(const LFVClaheMethod *m, int bytes, int tile, int corner)
{
    const int column = tile % m->tiles[0] - corner % 2, row = tile / m->tiles[0] - corner / 2;

    return column < 0 || row < 0
               ? -1
               : lfv_clahe_copies(bytes) * ((row * m->tiles[0] + column) << m->depth) + corner;
}

/** How far a corner's deep table lies after its cell's. Past the last tile, a corner has no share.
 */
LFV_INLINE int lfv_clahe_deep_corner(const LFVClaheMethod *m, int corner)
{
    return (corner / 2 * m->tiles[0] + corner % 2) << m->depth;
}

/** Along one axis: a pixel's cell, and the share of that cell's second tile. */
typedef struct LFVClahePlace {
    int32_t cell;
    float share;
} LFVClahePlace;

LFV_INLINE LFVClahePlace lfv_clahe_place(const LFVClaheMethod *m, int axis, int pixel)
{
    const float unclipped = (float)pixel * m->per_side[axis] - 0.5f;
    const float tiles = LFV_CLIP(unclipped, 0, (float)(m->tiles[axis] - 1));
    const LFVClahePlace place = { (int32_t)tiles, tiles - (float)(int32_t)tiles };

    return place;
}

LFV_INLINE uint32_t lfv_clahe_blend(const float *corners, float right, float down)
{
    return lfv_nearest_level((corners[0] * (1 - right) + corners[1] * right) * (1 - down) +
                             (corners[2] * (1 - right) + corners[3] * right) * down);
}

/** Each colour of an RGB pixel changes by as much as its gray value, which keeps the chroma. */
LFV_INLINE uint32_t lfv_clahe_color(uint32_t level, uint32_t gray, uint32_t equalized,
                                    int max_value)
{
    const int changed = (int)level + (int)equalized - (int)gray;

    return LFV_CLIP(changed, 0, max_value);
}

#endif /* LFV_VISION_CLAHE_METHOD_H */
