/*
 * scalespace and scalespace_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"

#include "vision/convolve/convolve.h"
#include "base/filter.h"

typedef struct ScalespaceContext {
    LFVContext base;
    LFVScalespaceParams params;
} ScalespaceContext;

// clang-format off
#define OFFSET(x) offsetof(ScalespaceContext, params.x)
static const AVOption scalespace_options[] = {
    LFV_SCALESPACE_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static int count_outputs(AVFilterContext *ctx, const ScalespaceContext *s)
{
    LFVError err;

    return ff_lfv_report(ctx, lfv_scalespace_outputs(&s->params, &err), &err);
}

static av_cold int add_outputs(AVFilterContext *ctx)
{
    int count = count_outputs(ctx, ctx->priv), ret = count;

    for (int i = 0; ret >= 0 && i < count; i++) {
        AVFilterPad pad = ff_lfv_one_output[0];

        pad.name = av_asprintf("output%d", i);
        ret = pad.name ? ff_append_outpad_free_name(ctx, &pad) : AVERROR(ENOMEM);
    }
    return ret;
}

static int keep_outputs(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    int count = count_outputs(ctx, priv);

    if (count < 0 || count == (int)ctx->nb_outputs)
        return count;
    av_log(ctx, AV_LOG_ERROR, "sigmas: a command cannot change how many there are.\n");
    return AVERROR(EINVAL);
}

static const LFVFilter scalespace_filter = {
    .op = &lfv_op_scalespace,
    .params = offsetof(ScalespaceContext, params),
    .init = add_outputs,
    .complete = keep_outputs,
};

LFV_DEFINE_PAIR_EXT(scalespace, "Blur at several scales at once", ScalespaceContext, ONE_INPUT,
                    SEVERAL_OUTPUTS, LFV_TIMELINE | AVFILTER_FLAG_DYNAMIC_OUTPUTS);
