/*
 * background and background_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/background/background.h"
#include "base/filter.h"

typedef struct BackgroundContext {
    LFVContext base;
    LFVBackgroundParams params;
} BackgroundContext;

// clang-format off
#define OFFSET(x) offsetof(BackgroundContext, params.x)
static const AVOption background_options[] = {
    LFV_BACKGROUND_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    LFV_SIGN_OPTION(LFV_AVOPTION)
    { NULL }
};
// clang-format on

static const LFVFilter background_filter = { .op = &lfv_op_background,
                                             .params = offsetof(BackgroundContext, params) };

LFV_DEFINE_PAIR(background, "Show the difference from a running background", BackgroundContext);
