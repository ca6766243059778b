/*
 * Non-maximum suppression, for both processors. Its sectors and ties are those of OpenCV's Canny.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CANNY_RIDGE_H
#define LFV_VISION_CANNY_RIDGE_H

#include "vision/base/common.h"

#define LFV_TAN_22_5 13573 /* degrees, in units of 2^-15 */

/** A magnitude must exceed these. Under the L2 norm, it and they are squares. */
typedef struct LFVCannyLimits {
    uint64_t low, high;
    int32_t l2;
} LFVCannyLimits;

typedef struct LFVGradient {
    int32_t dx, dy;
} LFVGradient;

/** The Sobel derivatives at x, from three rows. */
LFV_INLINE LFVGradient lfv_sobel(const uint16_t *above, const uint16_t *row, const uint16_t *below,
                                 int x)
{
    const int falling = below[x + 1] - above[x - 1], rising = above[x + 1] - below[x - 1];
    const LFVGradient g = { falling + rising + 2 * (row[x + 1] - row[x - 1]),
                            falling - rising + 2 * (below[x] - above[x]) };

    return g;
}

LFV_INLINE uint32_t lfv_absolute(int32_t v)
{
    return v < 0 ? -v : v;
}

LFV_INLINE uint64_t lfv_magnitude(LFVGradient g, int l2)
{
    const uint32_t x = lfv_absolute(g.dx), y = lfv_absolute(g.dy);

    return l2 ? (uint64_t)x * x + (uint64_t)y * y : x + y;
}

/** Whether the magnitude at x is a maximum along its gradient, from three rows of magnitudes. */
LFV_INLINE int lfv_is_ridge(LFVGradient g, const uint64_t *above, const uint64_t *row,
                            const uint64_t *below, int x)
{
    const uint64_t across = lfv_absolute(g.dx), down = (uint64_t)lfv_absolute(g.dy) << 15;
    const int side = (g.dx ^ g.dy) < 0 ? -1 : 1;

    if (down < across * LFV_TAN_22_5)
        return row[x] > row[x - 1] && row[x] >= row[x + 1];
    /* The tangent of 67.5 degrees is larger by 2. */
    if (down > across * (LFV_TAN_22_5 + (2 << 15)))
        return row[x] > above[x] && row[x] >= below[x];
    return row[x] > above[x - side] && row[x] > below[x + side];
}

#endif /* LFV_VISION_CANNY_RIDGE_H */
