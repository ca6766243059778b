/*
 * dilate, erode and morphology, and their CUDA twins
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/morphology/morphology.h"
#include "base/filter.h"

/* The names of the modes stand for numbers that no size has, so that morphology=5 can be refused.
 */
#define FIRST_NAMED_MODE 1000

typedef struct MorphologyContext {
    LFVContext base;
    LFVMorphParams params;
    int named_mode; ///< FIRST_NAMED_MODE plus an LFVMorphMode, unless a number was given
} MorphologyContext;

// clang-format off
#define OFFSET(x) offsetof(MorphologyContext, x)
static const AVOption morphology_options[] = {
    LFV_MORPH_MODE_OPTION(LFV_AVOPTION, named_mode, FIRST_NAMED_MODE)
#undef OFFSET
#define OFFSET(x) offsetof(MorphologyContext, params.x)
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

static int choose_mode(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    MorphologyContext *s = priv;

    s->params.mode = s->named_mode - FIRST_NAMED_MODE;
    if (s->params.mode >= 0)
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "mode: %d is not the name of a mode. To give a size, write for example "
           "morphology=open:size=%d.\n",
           s->named_mode, s->named_mode);
    return AVERROR(EINVAL);
}

static const LFVFilter morphology_filter = {
    .op = &lfv_op_morphology,
    .params = offsetof(MorphologyContext, params),
    .complete = choose_mode,
};

static const LFVFilter dilate_filter = {
    .op = &lfv_op_morphology,
    .params = offsetof(MorphologyContext, params),
    .init = choose_dilation,
};

/* Erosion is mode 0, which a new context holds. */
static const LFVFilter erode_filter = {
    .op = &lfv_op_morphology,
    .params = offsetof(MorphologyContext, params),
};

LFV_DEFINE_PAIR(dilate, "Take the maximum under a structuring element", MorphologyContext);
LFV_DEFINE_PAIR(erode, "Take the minimum under a structuring element", MorphologyContext);
LFV_DEFINE_PAIR(morphology, "Open, close, or take a gradient, top-hat or black-hat",
                MorphologyContext);
