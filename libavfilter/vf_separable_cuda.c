/*
 * separable and separable_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/convolve/convolve.h"
#include "base/filter.h"

typedef struct SeparableContext {
    LFVContext base;
    LFVSeparableParams params;
} SeparableContext;

// clang-format off
#define OFFSET(x) offsetof(SeparableContext, params.x)
static const AVOption separable_options[] = {
    { "row",      "taps along a row",                           OFFSET(row),      AV_OPT_TYPE_STRING, { .str = "1" }, 0, 0, LFV_RUNTIME },
    { "column",   "taps down a column",                         OFFSET(column),   AV_OPT_TYPE_STRING, { .str = "1" }, 0, 0, LFV_RUNTIME },
    { "anchor_x", "the row tap on the pixel (-1: the middle)",  OFFSET(anchor_x), AV_OPT_TYPE_INT,    { .i64 = -1 }, -1, LFV_MAX_SEPARABLE_TAPS - 1, LFV_RUNTIME },
    { "anchor_y", "the column tap on the pixel (-1: the middle)", OFFSET(anchor_y), AV_OPT_TYPE_INT,  { .i64 = -1 }, -1, LFV_MAX_SEPARABLE_TAPS - 1, LFV_RUNTIME },
    { "scale",    "multiplies the sum",                         OFFSET(scale),    AV_OPT_TYPE_DOUBLE, { .dbl = 1 }, -1e15, 1e15, LFV_RUNTIME },
    { "bias",     "is added last, in levels",                   OFFSET(bias),     AV_OPT_TYPE_DOUBLE, { .dbl = 0 }, -LFV_MAX_BIAS, LFV_MAX_BIAS, LFV_RUNTIME },
    LFV_BORDER_AVOPTION(OFFSET(border), LFV_BORDER_MIRROR, LFV_BORDER_ZERO),
    LFV_PLANES_AVOPTION(OFFSET(planes), 15),
    LFV_LAST_OPTIONS
};
// clang-format on

static const LFVFilter separable_filter = { .op = &lfv_op_separable,
                                            .params = offsetof(SeparableContext, params) };

LFV_DEFINE_PAIR(separable, "Convolve rows and columns with any taps", SeparableContext);
