/*
 * Straight lines in whole numbers, so that both processors paint the same pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_DRAW_STROKE_H
#define LFV_VISION_DRAW_STROKE_H

#include "vision/base/common.h"

/* Ends lie within these bounds, which keeps the products below in 31 bits. */
#define LFV_STROKE_MIN (-8000)
#define LFV_STROKE_MAX 24000

typedef struct LFVStroke {
    int16_t x0, y0, x1, y1;
} LFVStroke;

/** The brush is set down at steps 0 to this. */
LFV_INLINE int lfv_stroke_steps(LFVStroke s)
{
    /* Not as max(d, -d): ptxas 13.0 loses that sign in sm_90's maximum of three. */
    int dx = LFV_MAX(s.x0, s.x1) - LFV_MIN(s.x0, s.x1),
        dy = LFV_MAX(s.y0, s.y1) - LFV_MIN(s.y0, s.y1);

    return LFV_MAX(LFV_MAX(dx, dy), 1);
}

/** One coordinate of the first pixel of a square brush, at a step. */
LFV_INLINE int lfv_stroke_at(int from, int to, int step, int steps, int thickness)
{
    int gone = (2 * step * (to > from ? to - from : from - to) + steps) / (2 * steps);

    return (to > from ? from + gone : from - gone) - (thickness - 1) / 2;
}

#endif /* LFV_VISION_DRAW_STROKE_H */
