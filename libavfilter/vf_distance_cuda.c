/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* distance and distance_cuda */

#include "vision/distance/distance.h"
#include "base/filter.h"

typedef struct DistanceContext {
    LFVContext base;
    LFVDistanceParams params;
} DistanceContext;

// clang-format off
#define OFFSET(x) offsetof(DistanceContext, params.x)
static const AVOption distance_options[] = {
    LFV_DISTANCE_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;

    s->more_formats = LFV_ONLY_FOR_GRAY;
    s->writes_numbers = 1;
    return 0;
}

static int check_options(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const DistanceContext *s = priv;

    if (lfv_threshold_method(s->params.selection.threshold) != LFV_THRESHOLD_NOISE)
        ff_lfv_warn_if_set(ctx, "snr", "without threshold=noise");
    return 0;
}

static const LFVFilter distance_filter = {
    .op = &lfv_op_distance,
    .params = offsetof(DistanceContext, params),
    .init = init,
    .complete = check_options,
};

LFV_DEFINE_PAIR(distance, "Measure each pixel's distance from the background", DistanceContext);
