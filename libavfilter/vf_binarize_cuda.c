/*
 * binarize and binarize_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/binarize/binarize.h"
#include "base/filter.h"

typedef struct BinarizeContext {
    LFVContext base;
    LFVBinarizeParams params;
} BinarizeContext;

// clang-format off
#define OFFSET(x) offsetof(BinarizeContext, params.x)
static const AVOption binarize_options[] = {
    { "threshold", "values above it pass: a level, or otsu (default half range)", OFFSET(threshold), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_RUNTIME },
    { "invert",    "values up to the threshold pass instead",       OFFSET(invert), AV_OPT_TYPE_BOOL,   { .i64 = 0 },    0, 1, LFV_RUNTIME },
    { "upper",     "no value above this level passes",              OFFSET(upper),  AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_RUNTIME },
    { "window",    "compare with the mean of this square instead",  OFFSET(window), AV_OPT_TYPE_INT,    { .i64 = 0 },    0, LFV_MAX_WINDOW, LFV_RUNTIME },
    { "offset",    "is added to that mean",                         OFFSET(offset), AV_OPT_TYPE_DOUBLE, { .dbl = 0 },    -65536, 65536, LFV_RUNTIME },
    LFV_LAST_OPTIONS
};
// clang-format on

static const LFVFilter binarize_filter = { .op = &lfv_op_binarize,
                                           .params = offsetof(BinarizeContext, params) };

LFV_DEFINE_PAIR(binarize, "Threshold into black and white", BinarizeContext);
