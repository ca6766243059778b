/*
 * unsharp_cuda, whose software twin is FFmpeg's unsharp.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/filter2d/filter2d.h"
#include "base/filter.h"

typedef struct UnsharpContext {
    LFVContext base;
    LFVUnsharpParams params;
} UnsharpContext;

// clang-format off
#define OFFSET(x) offsetof(UnsharpContext, params.x)
static const AVOption unsharp_options[] = {
    LFV_UNSHARP_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    LFV_UNSHARP_GROUP(LFV_AVOPTION, 0, "lx", "ly", "la", 1)
    LFV_UNSHARP_GROUP(LFV_AVOPTION, 1, "cx", "cy", "ca", 0)
    LFV_UNSHARP_GROUP(LFV_AVOPTION, 2, "ax", "ay", "aa", 0)
    { NULL }
};
// clang-format on

static const LFVFilter unsharp_filter = { .op = &lfv_op_unsharp,
                                          .params = offsetof(UnsharpContext, params) };

LFV_DEFINE_CUDA(unsharp, "Sharpen with an unsharp mask", UnsharpContext, ONE_INPUT, ONE_OUTPUT,
                LFV_TIMELINE);
