/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The arithmetic of Crocker and Grier's method (J. Colloid Interface Sci. 179, 1996), in integers
 * and for both processors.
 *
 * The band-pass gives each pixel of the region's box a weight. That box is cut into square cells,
 * so small that each has at most one peak, and so at most one spot. Of two pixels of equal weight,
 * or two spots of equal mass, the earlier pixel or cell counts as the greater.
 */

#ifndef LFV_VISION_SPOTS_METHOD_H
#define LFV_VISION_SPOTS_METHOD_H

#include "vision/base/common.h"

#define LFV_SPOT_MAX_RADIUS 31
#define LFV_SPOT_MAX_MOVES  10
#define LFV_TAP_BITS        15          /* the Gaussian's taps sum to 1 in these */
#define LFV_WEIGHT_BITS     8           /* of a weight, below a level */
#define LFV_PLACE_BITS      10          /* of a place, below a pixel */
#define LFV_NO_WEIGHT       0x80000000u /* a pixel outside the region */

typedef struct LFVSpotMethod {
    int32_t x, y, w, h;   ///< the region's box, to which all other coordinates here are relative
    int32_t radius;       ///< of the disk, and of the square whose mean is subtracted
    int32_t blur_radius;  ///< of the Gaussian
    int32_t flip;         ///< a gray value is taken ^ flip
    uint32_t min_peak;    ///< the least weight of a peak, and at least 1
    uint64_t per_pixel;   ///< 2^40 over the pixels of that square
    int32_t peak_radius;  ///< a peak is the greatest pixel this far around; a cell is one wider
    int32_t across, down; ///< cells
    uint32_t min_mass;    ///< in levels, and at least 1
    int32_t drops_at_edge;
    int32_t separation;                    ///< with LFV_PLACE_BITS
    uint32_t tap[LFV_SPOT_MAX_RADIUS + 1]; ///< from the centre outwards
} LFVSpotMethod;

/** The centre of a spot's disk, and from there its centre of mass with LFV_PLACE_BITS. */
typedef struct LFVSpotPlace {
    int16_t x, y, dx, dy;
} LFVSpotPlace;

/** The sums over a disk of the weight, and of it times the offsets from the centre. */
typedef struct LFVDiskSums {
    int64_t mass, by_x, by_y;
    int is_cut; ///< a pixel lies outside the region
} LFVDiskSums;

/** How far the band-pass looks to each side. */
LFV_INLINE int lfv_band_halo(int radius, int blur_radius)
{
    return LFV_MAX(radius, blur_radius);
}

/** From the sum of taps times levels along a row, to what the column's taps weigh. */
LFV_INLINE uint32_t lfv_band_row(uint32_t sum)
{
    return (sum + (1 << (LFV_TAP_BITS - LFV_WEIGHT_BITS - 1))) >> (LFV_TAP_BITS - LFV_WEIGHT_BITS);
}

/** From the sum of taps times lfv_band_row() down a column, to a level with LFV_WEIGHT_BITS. */
LFV_INLINE uint32_t lfv_band_blurred(uint64_t sum)
{
    return (uint32_t)((sum + (1 << (LFV_TAP_BITS - 1))) >> LFV_TAP_BITS);
}

/**
 * The positive part of the band-pass. Cut off any higher, it would make faint spots jitter.
 * @param square the sum of the levels in the square
 */
LFV_INLINE uint32_t lfv_band_weight(uint32_t blurred, uint32_t square, uint64_t per_pixel)
{
    const int32_t weight =
        (int32_t)blurred - (int32_t)((square * per_pixel + (1u << 31)) >> (40 - LFV_WEIGHT_BITS));

    return LFV_MAX(weight, 0);
}

LFV_INLINE uint32_t lfv_weight_of(uint32_t pixel)
{
    return pixel & ~LFV_NO_WEIGHT;
}

LFV_INLINE uint32_t lfv_mass_in_levels(uint64_t mass)
{
    return (uint32_t)((mass + (1 << (LFV_WEIGHT_BITS - 1))) >> LFV_WEIGHT_BITS);
}

/* Past 0.6 of a pixel and not 0.5, lest a spot between two pixels go back and forth. */
LFV_INLINE int lfv_spot_step(int64_t moment, int64_t mass)
{
    return (5 * moment > 3 * mass) - (5 * moment < -3 * mass);
}

/**
 * Moves a disk by a pixel towards its centre of mass. Some of its weight always stays in it.
 * @param moves that it has made
 * @return 0 if it has settled instead, and the place is complete
 */
LFV_INLINE int lfv_spot_move(LFVSpotPlace *place, LFVDiskSums sums, int moves)
{
    const int dx = lfv_spot_step(sums.by_x, sums.mass), dy = lfv_spot_step(sums.by_y, sums.mass);

    if ((dx || dy) && moves < LFV_SPOT_MAX_MOVES) {
        place->x = (int16_t)(place->x + dx);
        place->y = (int16_t)(place->y + dy);
        return 1;
    }
    place->dx = (int16_t)(sums.by_x * (1 << LFV_PLACE_BITS) / sums.mass);
    place->dy = (int16_t)(sums.by_y * (1 << LFV_PLACE_BITS) / sums.mass);
    return 0;
}

/** The mass in levels of a disk that has settled, or 0 if it is no spot. */
LFV_INLINE uint32_t lfv_spot_mass(const LFVSpotMethod *m, LFVDiskSums sums)
{
    const uint32_t mass = lfv_mass_in_levels(sums.mass);

    return mass < m->min_mass || (m->drops_at_edge && sums.is_cut) ? 0 : mass;
}

/*
 * A spot gives way to a heavier rival within the separation, but should not to one that has itself
 * given way. So all spots are rivals in the first round, and in each later one those that the last
 * has left. After an odd number, no two that are left are close.
 */
#define LFV_SEPARATION_ROUNDS 3

/** The cells [x0, x1) by [y0, y1). */
typedef struct LFVCells {
    int x0, y0, x1, y1;
} LFVCells;

/** Those whose spots may lie within the separation of this one. */
LFV_INLINE LFVCells lfv_cells_around(const LFVSpotMethod *m, LFVSpotPlace place)
{
    const int side = m->peak_radius + 1;
    const int reach = (m->separation >> LFV_PLACE_BITS) + 2 + m->radius + LFV_SPOT_MAX_MOVES;
    const int x = place.x + (place.dx >> LFV_PLACE_BITS),
              y = place.y + (place.dy >> LFV_PLACE_BITS);
    const LFVCells cells = { LFV_MAX(x - reach, 0) / side, LFV_MAX(y - reach, 0) / side,
                             LFV_MIN((x + reach) / side + 1, m->across),
                             LFV_MIN((y + reach) / side + 1, m->down) };

    return cells;
}

LFV_INLINE int lfv_spots_are_close(const LFVSpotMethod *m, LFVSpotPlace a, LFVSpotPlace b)
{
    const int64_t dx = (a.x - b.x) * (1 << LFV_PLACE_BITS) + a.dx - b.dx;
    const int64_t dy = (a.y - b.y) * (1 << LFV_PLACE_BITS) + a.dy - b.dy;

    return dx * dx + dy * dy < (int64_t)m->separation * m->separation;
}

/** A number that rises with the weight or mass, and among equals falls with the index. */
LFV_INLINE uint64_t lfv_spot_rank(uint32_t weight, uint32_t index)
{
    return (uint64_t)weight << 32 | ~index;
}

/** Rises in raster order. No two spots that are kept have the same. */
LFV_INLINE uint32_t lfv_spot_centre(LFVSpotPlace place)
{
    return (uint32_t)place.y << 16 | (uint32_t)place.x;
}

#endif /* LFV_VISION_SPOTS_METHOD_H */
