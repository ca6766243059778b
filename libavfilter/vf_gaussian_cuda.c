/*
 * gaussian and gaussian_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/convolve/convolve.h"
#include "base/filter.h"

typedef struct GaussianContext {
    LFVContext base;
    LFVGaussianParams params;
} GaussianContext;

// clang-format off
#define OFFSET(x) offsetof(GaussianContext, params.x)
static const AVOption gaussian_options[] = {
    LFV_GAUSSIAN_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter gaussian_filter = { .op = &lfv_op_gaussian,
                                           .params = offsetof(GaussianContext, params) };

LFV_DEFINE_PAIR(gaussian, "Blur with a true Gaussian", GaussianContext);
