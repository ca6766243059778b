/*
 * dilate, erode and morphology, and their CUDA twins
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/morphology/morphology.h"
#include "base/filter.h"

typedef struct MorphologyContext {
    LFVContext base;
    LFVMorphParams params;
} MorphologyContext;

// clang-format off
#define OFFSET(x) offsetof(MorphologyContext, params.x)
static const AVOption morphology_options[] = {
    { "mode", "the operation", OFFSET(mode), AV_OPT_TYPE_INT, { .i64 = LFV_MORPH_ERODE }, 0, LFV_MORPH_BLACKHAT, LFV_RUNTIME, .unit = "mode" },
    LFV_CONST("erode",    "the minimum",             LFV_MORPH_ERODE,    "mode"),
    LFV_CONST("dilate",   "the maximum",             LFV_MORPH_DILATE,   "mode"),
    LFV_CONST("open",     "erode, then dilate",      LFV_MORPH_OPEN,     "mode"),
    LFV_CONST("close",    "dilate, then erode",      LFV_MORPH_CLOSE,    "mode"),
    LFV_CONST("gradient", "dilation minus erosion",  LFV_MORPH_GRADIENT, "mode"),
    LFV_CONST("tophat",   "input minus its opening", LFV_MORPH_TOPHAT,   "mode"),
    LFV_CONST("blackhat", "closing minus the input", LFV_MORPH_BLACKHAT, "mode"),
#define MODE_OPTIONS 8
    { "size",  "N or WxH, up to 255 (default 3)", OFFSET(size),  AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_RUNTIME },
    { "shape", "shape of the mask",               OFFSET(shape), AV_OPT_TYPE_INT,    { .i64 = LFV_SHAPE_RECT }, 0, LFV_SHAPE_DISK, LFV_RUNTIME, .unit = "shape" },
    LFV_CONST("rect",    "a rectangle",               LFV_SHAPE_RECT,    "shape"),
    LFV_CONST("cross",   "the middle row and column", LFV_SHAPE_CROSS,   "shape"),
    LFV_CONST("diamond", "a rhombus",                 LFV_SHAPE_DIAMOND, "shape"),
    LFV_CONST("disk",    "a disk or an ellipse",      LFV_SHAPE_DISK,    "shape"),
    { "mask",       "rows of 0 and 1, such as 010|111|010",    OFFSET(mask),       AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_RUNTIME },
    { "anchor_x",   "column of the anchor (-1: the middle)",   OFFSET(anchor_x),   AV_OPT_TYPE_INT,    { .i64 = -1 }, -1, LFV_MAX_MASK - 1, LFV_RUNTIME },
    { "anchor_y",   "row of the anchor (-1: the middle)",      OFFSET(anchor_y),   AV_OPT_TYPE_INT,    { .i64 = -1 }, -1, LFV_MAX_MASK - 1, LFV_RUNTIME },
    { "iterations", "how often to erode or dilate",            OFFSET(iterations), AV_OPT_TYPE_INT,    { .i64 =  1 },  1, LFV_MAX_ITERATIONS, LFV_RUNTIME },
    LFV_BORDER_AVOPTION(OFFSET(border), LFV_BORDER_IGNORE, LFV_BORDER_IGNORE),
    LFV_CONST("ignore", "only pixels inside count", LFV_BORDER_IGNORE, "border"),
    LFV_PLANES_AVOPTION(OFFSET(planes), 7),
    LFV_LAST_OPTIONS
};
// clang-format on

#define dilate_options (morphology_options + MODE_OPTIONS)
#define erode_options  dilate_options

static av_cold int choose_dilation(AVFilterContext *ctx)
{
    ((MorphologyContext *)ctx->priv)->params.mode = LFV_MORPH_DILATE;
    return 0;
}

static const LFVFilter morphology_filter = { .op = &lfv_op_morphology,
                                             .params = offsetof(MorphologyContext, params) };

static const LFVFilter dilate_filter = {
    .op = &lfv_op_morphology,
    .params = offsetof(MorphologyContext, params),
    .init = choose_dilation,
};

/* Erosion is mode 0, which a new context holds. */
#define erode_filter morphology_filter

LFV_DEFINE_PAIR(dilate, "Take the maximum under a mask", MorphologyContext);
LFV_DEFINE_PAIR(erode, "Take the minimum under a mask", MorphologyContext);
LFV_DEFINE_PAIR(morphology, "Open, close, or take a gradient, top-hat or black-hat",
                MorphologyContext);
