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
static const AVOption background_options[] = {
    { "rate", "share of each frame in the estimate", offsetof(BackgroundContext, params.rate), AV_OPT_TYPE_DOUBLE, { .dbl = 0.01 }, 0, 1, LFV_RUNTIME },
    LFV_LAST_OPTIONS
};
// clang-format on

static const LFVFilter background_filter = { .op = &lfv_op_background,
                                             .params = offsetof(BackgroundContext, params) };

LFV_DEFINE_PAIR(background, "Show the difference from a running background", BackgroundContext);
