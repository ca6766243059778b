/*
 * Paints a job's strokes and boxes on a copy of its picture, in one colour.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_DRAW_DRAW_H
#define LFV_VISION_DRAW_DRAW_H

#include "stroke.h"
#include "vision/ops.h"

#define LFV_MAX_THICKNESS 64

typedef struct LFVDrawParams {
    int level[4];  ///< of each component
    int thickness; ///< 0: by the picture's size
} LFVDrawParams;

// clang-format off
#define LFV_DRAW_OPTIONS(X) \
    X(INT, "thickness", "width of the lines (0: automatic)", thickness, 0, 0, LFV_MAX_THICKNESS, RUNTIME)
// clang-format on

/** A job's data. */
typedef struct LFVDrawing {
    const LFVStroke *strokes;
    int count;
    const LFVBox *boxes;
    int nb_boxes;
} LFVDrawing;

typedef struct LFVDrawPlan {
    uint8_t pixel[LFV_MAX_PLANES][8];
    int thickness;
} LFVDrawPlan;

#endif /* LFV_VISION_DRAW_DRAW_H */
