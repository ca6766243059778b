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

/** Pixels from (x0, y0) up to, but without, (x1, y1). It reaches the GPU as a stroke does. */
typedef LFVStroke LFVBox;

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

/** Pixels from (x0, y0) up to, but without, (x1, y1). */
typedef struct LFVPatch {
    int x0, y0, x1, y1;
} LFVPatch;

/**
 * The first and last step at which the brush may touch a picture. Along its longer axis a stroke
 * moves by one pixel a step.
 */
LFV_INLINE void lfv_stroke_clip(LFVStroke s, int thickness, int w, int h, int *first, int *last)
{
    const int steps = lfv_stroke_steps(s);
    const int across = LFV_MAX(s.x0, s.x1) - LFV_MIN(s.x0, s.x1) == steps;
    const int from = across ? s.x0 : s.y0, to = across ? s.x1 : s.y1, side = across ? w : h;
    const int inside = to >= from ? from : side - 1 - from;

    *first = LFV_MAX(-thickness - inside, 0);
    *last = LFV_MIN(side + thickness - inside, steps);
    if (LFV_MAX(s.x0, s.x1) < -thickness || LFV_MIN(s.x0, s.x1) > w + thickness ||
        LFV_MAX(s.y0, s.y1) < -thickness || LFV_MIN(s.y0, s.y1) > h + thickness)
        *last = -1;
}

/**
 * What a step adds to the steps before it, within a picture: the brush's leading column for edge 0,
 * and its leading row for edge 1. Step 0 has the whole brush as edge 0.
 */
LFV_INLINE LFVPatch lfv_stroke_edge(LFVStroke s, int step, int edge, int thickness, int w, int h)
{
    const int steps = lfv_stroke_steps(s);
    const int x = lfv_stroke_at(s.x0, s.x1, step, steps, thickness);
    const int y = lfv_stroke_at(s.y0, s.y1, step, steps, thickness);
    LFVPatch p = { x, y, x + thickness, y + thickness };

    if (edge) {
        const int moved = step && y != lfv_stroke_at(s.y0, s.y1, step - 1, steps, thickness);

        p.y0 = s.y1 > s.y0 ? p.y1 - 1 : p.y0;
        p.y1 = p.y0 + moved;
    } else if (step) {
        const int moved = x != lfv_stroke_at(s.x0, s.x1, step - 1, steps, thickness);

        p.x0 = s.x1 > s.x0 ? p.x1 - 1 : p.x0;
        p.x1 = p.x0 + moved;
    }
    p.x0 = LFV_MAX(p.x0, 0);
    p.y0 = LFV_MAX(p.y0, 0);
    p.x1 = LFV_MIN(p.x1, w);
    p.y1 = p.x0 < p.x1 ? LFV_MIN(p.y1, h) : p.y0;
    return p;
}

#endif /* LFV_VISION_DRAW_STROKE_H */
