/*
 * clahe and clahe_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/clahe/clahe.h"
#include "base/filter.h"

typedef struct ClaheContext {
    LFVContext base;
    LFVClaheParams params;
} ClaheContext;

// clang-format off
#define OFFSET(x) offsetof(ClaheContext, params.x)
static const AVOption clahe_options[] = {
    LFV_CLAHE_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter clahe_filter = { .op = &lfv_op_clahe,
                                        .params = offsetof(ClaheContext, params) };

LFV_DEFINE_PAIR(clahe, "Equalise contrast tile by tile, within a limit", ClaheContext);
