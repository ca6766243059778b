/*
 * Where each sample of a warp's output comes from, and how it is interpolated, for both processors.
 * Places are worked out in double precision, and then rounded to 2^-16 of a sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_WARP_MAP_H
#define LFV_VISION_WARP_MAP_H

#include "fisheye.h"
#include "lanczos.h"
#include "lens.h"

enum LFVWarpKind {
    LFV_WARP_AFFINE,
    LFV_WARP_PERSPECTIVE,
    LFV_WARP_LENS,      ///< perspective, and then a lens's distortion of up to five coefficients
    LFV_WARP_WIDE_LENS, ///< the same with more
    LFV_WARP_FISHEYE,
    LFV_WARP_SHIFT, ///< nothing but that; only with Lanczos interpolation
};

/** A point (x, y) goes to m times (x, y, 1). */
typedef struct LFVTransform {
    double m[2][3];
} LFVTransform;

#define LFV_WARP_UNIT 65536
/* Adding this to a double leaves the nearest whole number in its low bits, and these above them. */
#define LFV_WARP_ROUNDER 0x1.8p52
#define LFV_WARP_ORIGIN  0x4338000000000000u

/** Of one plane. */
typedef struct LFVWarpMap {
    double matrix[3][3]; ///< from a sample of the output to a point; for a lens, one at a focal
                         ///< length of 1
    LFVLens lens;
    double gain[2],
        offset[2]; ///< from the point to a place in the source, in units, plus the rounder
    int32_t has_perspective; ///< the last row of the matrix is not 0 0 1
    uint32_t fraction_mask;  ///< 0 takes the nearest sample
    int32_t w, h;            ///< of the source
} LFVWarpMap;

/** A place in the source: for each axis, its units plus LFV_WARP_ORIGIN. */
typedef struct LFVWarpPlace {
    uint64_t x, y;
} LFVWarpPlace;

/** The point that an output sample stands for, as the vector (u, v, 1) from the lens. */
typedef struct LFVRay {
    double u, v;
} LFVRay;

LFV_INLINE double lfv_warp_row(const double *row, double x, double y)
{
    return row[1] * y + (row[0] * x + row[2]);
}

/** Makes an affine map take each of its points through a transform before it goes to the source. */
LFV_INLINE void lfv_warp_move(LFVWarpMap *m, const LFVTransform *t)
{
    for (int k = 0; k < 3; k++) {
        const double x = m->matrix[0][k], y = m->matrix[1][k];

        for (int axis = 0; axis < 2; axis++)
            m->matrix[axis][k] =
                t->m[axis][0] * x + t->m[axis][1] * y + (k == 2 ? t->m[axis][2] : 0);
    }
}

LFV_INLINE uint64_t lfv_warp_units(const LFVWarpMap *m, int axis, double point)
{
    return lfv_double_bits(point * m->gain[axis] + m->offset[axis]);
}

/**
 * The first half of lfv_warp_place(). The second half has no branch once the kind is known, so a
 * kernel that takes this step for several pixels can then interleave the rest.
 */
LFV_INLINE LFVRay lfv_warp_ray(const LFVWarpMap *m, int kind, double x, double y)
{
    LFVRay ray = { lfv_warp_row(m->matrix[0], x, y), lfv_warp_row(m->matrix[1], x, y) };

    if (kind == LFV_WARP_PERSPECTIVE || (kind != LFV_WARP_AFFINE && m->has_perspective)) {
        const double scale = 1 / lfv_warp_row(m->matrix[2], x, y);

        ray.u *= scale;
        ray.v *= scale;
    }
    return ray;
}

LFV_INLINE LFVWarpPlace lfv_warp_place_of_ray(const LFVWarpMap *m, int kind, LFVRay ray)
{
    LFVWarpPlace place;

    if (kind == LFV_WARP_LENS)
        lfv_distort(&m->lens, &ray.u, &ray.v);
    else if (kind == LFV_WARP_WIDE_LENS)
        lfv_distort_wide(&m->lens, &ray.u, &ray.v);
    else if (kind == LFV_WARP_FISHEYE)
        lfv_distort_fisheye(m->lens.gains, &ray.u, &ray.v);
    place.x = lfv_warp_units(m, 0, ray.u);
    place.y = lfv_warp_units(m, 1, ray.v);
    return place;
}

LFV_INLINE LFVWarpPlace lfv_warp_place(const LFVWarpMap *m, int kind, double x, double y)
{
    return lfv_warp_place_of_ray(m, kind, lfv_warp_ray(m, kind, x, y));
}

/** Whether all four samples around a place are in the picture. */
LFV_INLINE int lfv_warp_is_inside(const LFVWarpMap *m, LFVWarpPlace at)
{
    return (at.x >> 32 == LFV_WARP_ORIGIN >> 32) &
           ((uint32_t)at.x < (uint32_t)(m->w - 1) * LFV_WARP_UNIT) &
           (at.y >> 32 == LFV_WARP_ORIGIN >> 32) &
           ((uint32_t)at.y < (uint32_t)(m->h - 1) * LFV_WARP_UNIT);
}

/** Along one axis, the sample at or before a place that is inside. */
LFV_INLINE uint32_t lfv_warp_inner_sample(uint64_t place)
{
    return (uint32_t)place / LFV_WARP_UNIT;
}

/** NaN, and any place more than 2^29 samples away, counts as that far before the picture. */
LFV_INLINE uint64_t lfv_warp_limit(uint64_t place)
{
    const uint64_t reach = (uint64_t)LFV_WARP_UNIT << 29, lowest = LFV_WARP_ORIGIN - reach;

    return place - lowest < 2 * reach ? place : lowest;
}

/** The sample at or before a place that has been limited. */
LFV_INLINE int32_t lfv_warp_sample(uint64_t place)
{
    return (int32_t)(place / LFV_WARP_UNIT);
}

/** Bilinear interpolation of the four levels around a place, in raster order, rounded once. */
LFV_INLINE uint32_t lfv_interpolate(const LFVWarpMap *m, LFVWarpPlace at, const uint32_t *levels)
{
    const uint32_t right = (uint32_t)at.x & m->fraction_mask, left = LFV_WARP_UNIT - right;
    const uint32_t down = (uint32_t)at.y & m->fraction_mask, up = LFV_WARP_UNIT - down;
    const uint32_t upper = levels[0] * left + levels[1] * right,
                   lower = levels[2] * left + levels[3] * right;

    return ((uint64_t)upper * up + (uint64_t)lower * down + (1u << 31)) >> 32;
}

/** A place that is limited. In a shift, each sample lies a whole number of samples from the first.
 */
LFV_INLINE LFVWarpPlace lfv_lanczos_place(const LFVWarpMap *m, int kind, int x, int y)
{
    const int shifts = kind == LFV_WARP_SHIFT;
    LFVWarpPlace at =
        shifts ? lfv_warp_place(m, LFV_WARP_AFFINE, 0, 0) : lfv_warp_place(m, kind, x, y);

    at.x = lfv_warp_limit(at.x) + (shifts ? (uint64_t)x * LFV_WARP_UNIT : 0);
    at.y = lfv_warp_limit(at.y) + (shifts ? (uint64_t)y * LFV_WARP_UNIT : 0);
    return at;
}

/** Along one axis: the sample under the first tap, and which weights the taps have. */
LFV_INLINE int32_t lfv_lanczos_first(uint64_t place)
{
    return lfv_warp_sample(place) - LFV_LANCZOS_BEFORE;
}

LFV_INLINE uint32_t lfv_lanczos_phase(uint64_t place)
{
    return (uint32_t)place % LFV_WARP_UNIT / (LFV_WARP_UNIT / LFV_LANCZOS_PHASES);
}

#endif /* LFV_VISION_WARP_MAP_H */
