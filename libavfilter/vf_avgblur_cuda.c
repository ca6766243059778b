/*
 * avgblur_cuda, whose software twin is FFmpeg's avgblur.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/filter2d/filter2d.h"
#include "base/filter.h"

typedef struct AvgBlurContext {
    LFVContext base;
    LFVAvgBlurParams params;
} AvgBlurContext;

// clang-format off
#define OFFSET(x) offsetof(AvgBlurContext, params.x)
static const AVOption avgblur_options[] = {
    LFV_AVGBLUR_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter avgblur_filter = { .op = &lfv_op_avgblur,
                                          .params = offsetof(AvgBlurContext, params) };

LFV_DEFINE_CUDA(avgblur, "Take the mean of a rectangle", AvgBlurContext, ONE_INPUT, ONE_OUTPUT,
                LFV_TIMELINE);
