/*
 * maskedmerge_cuda, whose software twin is FFmpeg's maskedmerge.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/maskedmerge/maskedmerge.h"
#include "vision/ops.h"
#include "base/filter.h"

typedef struct MaskedMergeContext {
    LFVContext base;
    LFVMaskedMergeParams params;
} MaskedMergeContext;

// clang-format off
#define OFFSET(x) offsetof(MaskedMergeContext, params.x)
static const AVOption maskedmerge_options[] = {
    LFV_MASKEDMERGE_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter maskedmerge_filter = { .op = &lfv_op_maskedmerge,
                                              .params = offsetof(MaskedMergeContext, params) };

LFV_DEFINE_CUDA(maskedmerge, "Mix two videos by the levels of a third", MaskedMergeContext,
                THREE_INPUTS, ONE_OUTPUT, LFV_TIMELINE);
