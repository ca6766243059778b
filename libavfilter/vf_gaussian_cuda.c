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
    { "sigma",  "standard deviation, in pixels",           OFFSET(sigma),   AV_OPT_TYPE_DOUBLE, { .dbl =  1 },  0, LFV_MAX_SIGMA, LFV_RUNTIME },
    { "sigmaV", "the vertical one (-1: as sigma)",         OFFSET(sigma_v), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, LFV_MAX_SIGMA, LFV_RUNTIME },
    { "size",   "number of taps, odd (0: from sigma)",     OFFSET(size),    AV_OPT_TYPE_INT,    { .i64 =  0 },  0, LFV_MAX_TAPS,  LFV_RUNTIME },
    { "sizeV",  "number of vertical taps (-1: as size)",   OFFSET(size_v),  AV_OPT_TYPE_INT,    { .i64 = -1 }, -1, LFV_MAX_TAPS,  LFV_RUNTIME },
    LFV_BORDER_AVOPTION(OFFSET(border), LFV_BORDER_MIRROR, LFV_BORDER_ZERO),
    LFV_PLANES_AVOPTION(OFFSET(planes), 15),
    LFV_LAST_OPTIONS
};
// clang-format on

static const LFVFilter gaussian_filter = { .op = &lfv_op_gaussian,
                                           .params = offsetof(GaussianContext, params) };

LFV_DEFINE_PAIR(gaussian, "Blur with a true Gaussian", GaussianContext);
