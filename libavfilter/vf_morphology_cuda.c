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
    LFV_MORPH_MODE_OPTION(LFV_AVOPTION)
    LFV_MORPH_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};

static const AVOption dilate_options[] = {
    LFV_MORPH_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

#define erode_options dilate_options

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

LFV_DEFINE_PAIR(dilate, "Take the maximum under a structuring element", MorphologyContext);
LFV_DEFINE_PAIR(erode, "Take the minimum under a structuring element", MorphologyContext);
LFV_DEFINE_PAIR(morphology, "Open, close, or take a gradient, top-hat or black-hat",
                MorphologyContext);
