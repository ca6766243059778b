/*
 * blend_cuda, whose software twin is FFmpeg's blend.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/blend/blend.h"
#include "base/filter.h"

typedef struct BlendContext {
    LFVContext base;
    LFVBlendParams params;
} BlendContext;

// clang-format off
#define OFFSET(x) offsetof(BlendContext, params.x)
static const AVOption blend_options[] = {
    LFV_BLEND_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter blend_filter = { .op = &lfv_op_blend,
                                        .params = offsetof(BlendContext, params) };

LFV_DEFINE_CUDA(blend, "Blend two video frames", BlendContext, TWO_INPUTS, ONE_OUTPUT,
                LFV_TIMELINE);
