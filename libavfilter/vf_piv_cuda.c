/*
 * piv and piv_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/piv/piv.h"
#include "results/measure.h"

typedef struct PivContext {
    LFVMeasureContext measure;
    LFVPivParams params;
} PivContext;

// clang-format off
#define OFFSET(x) offsetof(PivContext, params.x)
static const AVOption piv_options[] = {
    LFV_PIV_OPTIONS(LFV_AVOPTION)
    LFV_ROWS_OPTIONS,
    { NULL }
};
// clang-format on

static int check_room(AVFilterContext *ctx, const AVFrame *in, const LFVImage *picture)
{
    const PivContext *s = ctx->priv;
    const LFVPivPlan *plan = s->measure.base.task->plan;

    if (plan->nb_passes)
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "window: %d pixels do not fit in the %dx%d pixels that are measured. Choose a smaller "
           "window.\n",
           s->params.window, plan->roi.w, plan->roi.h);
    return AVERROR(EINVAL);
}

static const LFVFilter piv_filter = {
    .op = &lfv_op_piv,
    .params = offsetof(PivContext, params),
    .init = ff_lfv_measure_init,
    .uninit = ff_lfv_measure_uninit,
    .complete = ff_lfv_measure_check,
    .look = check_room,
    .deliver = ff_lfv_measure_deliver,
    .finish = ff_lfv_measure_finish,
};

/* It has no timeline, as a frame that was passed over would pair two that are not neighbours. */
LFV_DEFINE_PAIR_EXT(piv, "Measure a flow by particle image velocimetry", PivContext, ONE_INPUT,
                    ONE_OUTPUT, AVFILTER_FLAG_METADATA_ONLY);
