/*
 * Dilation, erosion, and what is composed of them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_MORPHOLOGY_MORPHOLOGY_H
#define LFV_VISION_MORPHOLOGY_MORPHOLOGY_H

#include "vision/ops.h"
#include "vision/base/parse.h"
#include "vision/subtract/subtract.h"

#define LFV_MAX_ITERATIONS 255

enum LFVMorphMode {
    LFV_MORPH_ERODE,
    LFV_MORPH_DILATE,
    LFV_MORPH_OPEN,
    LFV_MORPH_CLOSE,
    LFV_MORPH_GRADIENT,
    LFV_MORPH_TOPHAT,
    LFV_MORPH_BLACKHAT,
};

enum LFVShape {
    LFV_SHAPE_RECT,
    LFV_SHAPE_CROSS,
    LFV_SHAPE_DIAMOND,
    LFV_SHAPE_DISK,
};

typedef struct LFVMorphParams {
    int mode;
    const char *size; ///< NULL: 3
    int shape;
    const char *mask;       ///< in place of size and shape
    int anchor_x, anchor_y; ///< negative: size / 2
    int iterations;
    int border;
    int planes;
} LFVMorphParams;

// clang-format off
/** @param first is added to the number of each mode */
#define LFV_MORPH_MODE_OPTION(X, field, first) \
    X(ENUM,  "mode",     "the operation",           field, (first) + LFV_MORPH_ERODE, 0, (first) + LFV_MORPH_BLACKHAT, "mode", RUNTIME) \
    X(CONST, "erode",    "the minimum",             (first) + LFV_MORPH_ERODE, "mode") \
    X(CONST, "dilate",   "the maximum",             (first) + LFV_MORPH_DILATE, "mode") \
    X(CONST, "open",     "erode, then dilate",      (first) + LFV_MORPH_OPEN, "mode") \
    X(CONST, "close",    "dilate, then erode",      (first) + LFV_MORPH_CLOSE, "mode") \
    X(CONST, "gradient", "dilation minus erosion",  (first) + LFV_MORPH_GRADIENT, "mode") \
    X(CONST, "tophat",   "input minus its opening", (first) + LFV_MORPH_TOPHAT, "mode") \
    X(CONST, "blackhat", "closing minus the input", (first) + LFV_MORPH_BLACKHAT, "mode")

#define LFV_MORPH_OPTIONS(X) \
    X(STRING, "size",       "N or WxH, up to 255 (default 3)",       size, NULL, RUNTIME) \
    X(ENUM,   "shape",      "shape of the structuring element",      shape, LFV_SHAPE_RECT, 0, LFV_SHAPE_DISK, "shape", RUNTIME) \
    X(CONST,  "rect",       "a rectangle",                           LFV_SHAPE_RECT, "shape") \
    X(CONST,  "cross",      "the middle row and column",             LFV_SHAPE_CROSS, "shape") \
    X(CONST,  "diamond",    "a rhombus",                             LFV_SHAPE_DIAMOND, "shape") \
    X(CONST,  "disk",       "a disk or an ellipse",                  LFV_SHAPE_DISK, "shape") \
    X(STRING, "mask",       "rows of 0 and 1, such as 010|111|010",  mask, NULL, RUNTIME) \
    X(INT,    "anchor_x",   "column of the anchor (-1: the middle)", anchor_x, -1, -1, LFV_MAX_MASK - 1, RUNTIME) \
    X(INT,    "anchor_y",   "row of the anchor (-1: the middle)",    anchor_y, -1, -1, LFV_MAX_MASK - 1, RUNTIME) \
    X(INT,    "iterations", "how often to erode or dilate",          iterations, 1, 1, LFV_MAX_ITERATIONS, RUNTIME) \
    LFV_BORDER_OPTION(X, LFV_BORDER_IGNORE, LFV_BORDER_IGNORE, RUNTIME) \
    X(CONST,  "ignore",     "only pixels inside count",              LFV_BORDER_IGNORE, "border") \
    LFV_PLANES_OPTION(X, 7)
// clang-format on

/** An unbroken piece of a column of the mask. */
typedef struct LFVChord {
    uint8_t x, y, length;
} LFVChord;

/**
 * A flat structuring element, which the options call the mask. out(p) is the minimum or maximum of
 * in(p + (x - anchor_x, y - anchor_y)) over all (x, y) of the chords.
 */
typedef struct LFVStructElem {
    int w, h, anchor_x, anchor_y;
    int is_rect;
    LFVChord *chords; ///< shortest first
    int nb_chords;
} LFVStructElem;

typedef struct LFVMorphPlan {
    int mode;
    LFVStructElem elem[2]; ///< for erosion; and its reflection, for dilation
    int iterations;
    int border;
    int planes;
    int nb_spares;     ///< pictures needed between passes
    LFVTask *subtract; ///< for a gradient, a top-hat or a black-hat

    /* The C path's memory. */
    LFVImage spare[2];
    uint8_t *strips; ///< one for each slice
    size_t strip_size;
    int strip_rows;
} LFVMorphPlan;

/** How a backend does one erosion or dilation. */
typedef void LFVMorphPass(LFVTask *task, const LFVImage *dst, const LFVImage *src, int dilate);

/** Orders the steps of the plan's mode. Planes with no selected channel are left unwritten. */
void lfv_morph_compose(LFVTask *task, const LFVJob *job, const LFVImage *spare, LFVMorphPass *pass);

/** The word that stands outside the picture in a component, if the border is a constant. */
uint32_t lfv_morph_fill(const LFVTask *task, int component, int dilate);

/** The largest n with 2^n <= length: two runs of that length cover a chord. */
static inline int lfv_chord_level(int length)
{
    return 31 - __builtin_clz(length);
}

int lfv_morph_prepare(LFVTask *task);
void lfv_morph_run(LFVTask *task, const LFVJob *job);

#endif /* LFV_VISION_MORPHOLOGY_MORPHOLOGY_H */
