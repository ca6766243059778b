/*
 * Turns results into the strokes that show them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_DRAW_SKETCH_H
#define LFV_VISION_DRAW_SKETCH_H

#include "vision/base/mapping.h"
#include "stroke.h"

#define LFV_MAX_TRAIL 100000

enum LFVMark {
    LFV_MARK_CROSS = 1,
    LFV_MARK_BOX = 2,
    LFV_MARK_ELLIPSE = 4,
    LFV_MARK_ID = 8,
    LFV_MARK_TRAIL = 16,
    LFV_MARK_OUTLINE = 32,
    LFV_MARK_FILL = 64,
    LFV_MARK_ARROWS = 128,
};

typedef struct LFVSketchParams {
    int marks;
    int trail; ///< its length in frames
    double arrow_scale;
} LFVSketchParams;

typedef struct LFVArray {
    void *items;
    int count, capacity;
} LFVArray;

/** Starts zeroed. */
typedef struct LFVSketch {
    LFVArray strokes;                 ///< LFVStroke: all of this frame
    LFVArray boxes;                   ///< LFVBox: the same
    LFVArray trail;                   ///< steps of recent frames, oldest first
    LFVArray sightings[LFV_NB_KINDS]; ///< each kind's objects in its last frame, by id
    int64_t frame;
    int w, h, thickness;
    int pan_x, pan_y;
    LFVMapping mapping; ///< of the result that is being added
    int out_of_memory;
} LFVSketch;

/** Starts a frame. */
void lfv_sketch_begin(LFVSketch *sketch, int w, int h, int thickness);

/** Says how many pixels the scene lies from where it would in a fixed camera. Trails move with it.
 */
void lfv_sketch_pan(LFVSketch *sketch, int x, int y);

/** Adds the marks of one result, mapped and scaled from its picture to the frame. */
void lfv_sketch_add(LFVSketch *sketch, const LFVSketchParams *params, const LFVResult *result,
                    LFVMapping mapping);

/** Adds a box to be filled, by two opposite corner pixels in the frame. */
void lfv_sketch_fill(LFVSketch *sketch, LFVPoint a, LFVPoint b);

/** Completes sketch->strokes, with the trails, and sketch->boxes. Returns 0, or -ENOMEM. */
int lfv_sketch_end(LFVSketch *sketch, const LFVSketchParams *params);

void lfv_sketch_free(LFVSketch *sketch);

#endif /* LFV_VISION_DRAW_SKETCH_H */
