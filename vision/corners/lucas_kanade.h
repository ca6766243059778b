/*
 * Follows a point from one picture to the next by the pyramidal method of Lucas and Kanade, as
 * Bouguet describes it. These are its steps, for both processors.
 *
 * At each level, a window around the point is taken from the earlier picture, with its gradients.
 * Each step compares it with the later picture at the present guess, and moves that by least
 * squares. Levels are interpolated to 16 bits, and all sums over a window are exact.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CORNERS_LUCAS_KANADE_H
#define LFV_VISION_CORNERS_LUCAS_KANADE_H

#include "vision/pyramid/plane.h"

#define LFV_MAX_CORNER_WINDOW 51
#define LFV_MOST_STEPS        30
#define LFV_SETTLED_STEP      0.01 /* pixels of a level */
#define LFV_SCHARR_GAIN       32
#define LFV_WEIGHT_BITS       14
/*
 * The likeness of a window to its earlier self is Lin's concordance: a correlation, which other
 * brightness or contrast lowers too. With less than this, the window shows something else now.
 */
#define LFV_LEAST_LIKENESS 0.8

typedef struct LFVFollowMethod {
    LFVPyramid pyramid;
    int32_t window;
} LFVFollowMethod;

typedef struct LFVFollowed {
    float x, y;
    int32_t is_lost, unused;
} LFVFollowed;

/** Where a window's first pixel lies in a plane, and the weights of the four pixels around that. */
typedef struct LFVWindowPlace {
    int32_t x, y;
    uint32_t weight[4];
    int32_t shift;
} LFVWindowPlace;

typedef struct LFVFollower {
    float x, y;             ///< in the earlier picture
    float dx, dy;           ///< the guess, in pixels of the level
    float last_dx, last_dy; ///< the step before
    double inverse[3];      ///< of the window's structure tensor: xx, xy and yy
    int32_t level, is_lost;
} LFVFollower;

LFV_INLINE float lfv_in_level(float coordinate, int level)
{
    return (coordinate + 0.5f) / (float)(1 << level) - 0.5f;
}

/** That of the point when it is moved so far. */
LFV_INLINE LFVWindowPlace lfv_window_place(const LFVFollowMethod *m, const LFVFollower *f, float dx,
                                           float dy)
{
    const int unit = 1 << LFV_WEIGHT_BITS, bias = 4 * LFV_MAX_CORNER_WINDOW;
    const float half = 0.5f * (float)(m->window - 1);
    const float x = lfv_in_level(f->x, f->level) + dx - half,
                y = lfv_in_level(f->y, f->level) + dy - half;
    const int left = (int)((double)x + bias) - bias, top = (int)((double)y + bias) - bias;
    const uint32_t right = (uint32_t)((x - (float)left) * (float)unit),
                   down = (uint32_t)((y - (float)top) * (float)unit);
    const uint32_t both = right * down >> LFV_WEIGHT_BITS;
    const LFVWindowPlace place = { left,
                                   top,
                                   { unit + both - right - down, right - both, down - both, both },
                                   LFV_WEIGHT_BITS - (f->level ? 0 : m->pyramid.gain_bits) };

    return place;
}

LFV_INLINE int32_t lfv_window_level(const LFVWindowPlace *p, uint32_t a, uint32_t b, uint32_t c,
                                    uint32_t d)
{
    return (int32_t)(p->weight[0] * a + p->weight[1] * b + p->weight[2] * c + p->weight[3] * d +
                     (1 << p->shift >> 1)) >>
           p->shift;
}

/** Pixels outside the picture have no gradient, and so no say. */
LFV_INLINE int lfv_window_has(const LFVWindowPlace *p, const LFVGrayPlane *plane, int i, int j)
{
    return p->x + i >= 0 && p->x + i < plane->w && p->y + j >= 0 && p->y + j < plane->h;
}

/** Scharr's gradient at a level, from those that lie a step along and a step across from it. */
LFV_INLINE int32_t lfv_scharr(const int32_t *level, int along, int across)
{
    return 10 * (level[along] - level[-along]) +
           3 * (level[along - across] - level[-along - across] + level[along + across] -
                level[across - along]);
}

/**
 * Returns whether the window can tell a movement in every direction.
 * @param sums of the gradients' products: xx, xy and yy
 */
LFV_INLINE int lfv_follower_take_tensor(LFVFollower *f, const int64_t *sums)
{
    const double xx = (double)sums[0], xy = (double)sums[1], yy = (double)sums[2],
                 determinant = xx * yy - xy * xy;
    const int is_corner = determinant > 1e-4 * (xx + yy) * (xx + yy);
    const double gain = is_corner ? LFV_SCHARR_GAIN / determinant : 0;

    f->inverse[0] = gain * yy;
    f->inverse[1] = -gain * xy;
    f->inverse[2] = gain * xx;
    f->last_dx = f->last_dy = 0;
    f->is_lost |= !is_corner && !f->level;
    return is_corner;
}

/**
 * Returns whether another step is needed.
 * @param sums of each gradient times the later level less the earlier
 */
LFV_INLINE int lfv_follower_step(LFVFollower *f, const LFVFollowMethod *m, const int64_t *sums)
{
    const float dx = (float)-(f->inverse[0] * (double)sums[0] + f->inverse[1] * (double)sums[1]);
    const float dy = (float)-(f->inverse[1] * (double)sums[0] + f->inverse[2] * (double)sums[1]);
    /* If it goes back to where it was, the answer lies between. */
    const int swings = __builtin_fabsf(dx + f->last_dx) < LFV_SETTLED_STEP &&
                       __builtin_fabsf(dy + f->last_dy) < LFV_SETTLED_STEP &&
                       (f->last_dx != 0 || f->last_dy != 0);
    const float share = swings ? 0.5f : 1, margin = (float)m->window;
    const float x = lfv_in_level(f->x, f->level) + f->dx + dx,
                y = lfv_in_level(f->y, f->level) + f->dy + dy;

    /* The guess stays so near the picture that no place overflows. */
    if (!(x > -margin && y > -margin && x < (float)(m->pyramid.w >> f->level) + margin &&
          y < (float)(m->pyramid.h >> f->level) + margin)) {
        f->is_lost = 1;
        return 0;
    }
    f->dx += share * (f->last_dx = dx);
    f->dy += share * (f->last_dy = dy);
    return !swings && dx * dx + dy * dy > LFV_SETTLED_STEP * LFV_SETTLED_STEP;
}

LFV_INLINE void lfv_follower_descend(LFVFollower *f)
{
    f->level--;
    f->dx *= 2;
    f->dy *= 2;
}

/** @param sums over the window at level 0, of the earlier level a and the later b: a, b, aa, bb and
 * ab */
LFV_INLINE LFVFollowed lfv_follower_end(const LFVFollower *f, const LFVFollowMethod *m,
                                        const int64_t *sums)
{
    const int64_t n = m->window * m->window;
    const int64_t both = sums[0] * sums[1], covariance = n * sums[4] - both;
    const int64_t spread = n * (sums[2] + sums[3]) - 2 * both;
    const LFVFollowed end = { f->x + f->dx, f->y + f->dy,
                              2 * (double)covariance <= LFV_LEAST_LIKENESS * (double)spread };

    return end;
}

#endif /* LFV_VISION_CORNERS_LUCAS_KANADE_H */
