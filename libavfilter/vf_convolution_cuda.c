/*
 * convolution_cuda, whose software twin is FFmpeg's convolution.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/filter2d/filter2d.h"
#include "base/filter.h"

typedef struct ConvolutionContext {
    LFVContext base;
    LFVConvolutionParams params;
} ConvolutionContext;

// clang-format off
#define OFFSET(x) offsetof(ConvolutionContext, params.x)
static const AVOption convolution_options[] = {
    LFV_CONVOLUTION_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter convolution_filter = { .op = &lfv_op_convolution,
                                              .params = offsetof(ConvolutionContext, params) };

LFV_DEFINE_CUDA(convolution, "Filter with a matrix of up to 7x7", ConvolutionContext, ONE_INPUT,
                ONE_OUTPUT, LFV_TIMELINE);
