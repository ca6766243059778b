/*
 * warp and warp_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/warp/warp.h"
#include "base/filter.h"

typedef struct WarpContext {
    LFVContext base;
    LFVWarpParams params;
} WarpContext;

// clang-format off
#define OFFSET(x) offsetof(WarpContext, params.x)
static const AVOption warp_options[] = {
    LFV_WARP_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    WarpContext *s = ctx->priv;

    s->base.keeps_display_aspect = !lfv_warp_has(s->params.matrix);
    return 0;
}

static int check_options(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const LFVWarpParams *par = &((const WarpContext *)priv)->params;

    if (!lfv_warp_has(par->distortion))
        ff_lfv_warn_if_set(ctx, "camera", "without distortion");
    if (lfv_warp_only_resizes(par))
        ff_lfv_warn_if_set(ctx, "border", "without matrix or distortion");
    return 0;
}

static const LFVFilter warp_filter = {
    .op = &lfv_op_warp,
    .params = offsetof(WarpContext, params),
    .init = init,
    .complete = check_options,
};

LFV_DEFINE_PAIR(warp, "Undistort, transform or resize", WarpContext);
