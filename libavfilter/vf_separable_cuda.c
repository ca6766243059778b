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
    LFV_SEPARABLE_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter separable_filter = { .op = &lfv_op_separable,
                                            .params = offsetof(SeparableContext, params) };

LFV_DEFINE_PAIR(separable, "Convolve rows and columns with any taps", SeparableContext);
