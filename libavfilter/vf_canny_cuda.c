/*
 * canny and canny_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/canny/canny.h"
#include "base/filter.h"

typedef struct CannyContext {
    LFVContext base;
    LFVCannyParams params;
} CannyContext;

// clang-format off
#define OFFSET(x) offsetof(CannyContext, params.x)
static const AVOption canny_options[] = {
    LFV_CANNY_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static const LFVFilter canny_filter = { .op = &lfv_op_canny,
                                        .params = offsetof(CannyContext, params) };

LFV_DEFINE_PAIR(canny, "Find edges by Canny's method", CannyContext);
