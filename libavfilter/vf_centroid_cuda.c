/*
 * centroid and centroid_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/centroid/centroid.h"
#include "results/measure.h"

typedef struct CentroidContext {
    LFVMeasureContext measure;
    LFVSelectionParams params;
} CentroidContext;

// clang-format off
#define OFFSET(x) offsetof(CentroidContext, params.x)
static const AVOption centroid_options[] = {
    LFV_SELECTION_OPTIONS(LFV_AVOPTION, , LFV_OUTPUT_PREVIEW)
    { "projections", "add every row's and column's sum", LFV_MEASURE(projections), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_RUNTIME },
    LFV_MEASURE_OPTIONS,
    { NULL }
};
// clang-format on

static int check_options(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const int ret = ff_lfv_measure_check(ctx, priv, in);
    const CentroidContext *s = priv;
    const LFVRoiParams *roi = &s->params.roi;

    if (s->measure.projections && s->params.weight != LFV_WEIGHT_BINARY && lfv_is_float(&in->fmt)) {
        av_log(ctx, AV_LOG_ERROR,
               "projections are whole numbers, so a float picture needs weight=binary.\n");
        return AVERROR(EINVAL);
    }
    if (roi->grid || roi->labels)
        ff_lfv_warn_if_set(ctx, "projections", "with grid or regions");
    return ret;
}

static const LFVFilter centroid_filter = {
    .op = &lfv_op_centroid,
    .params = offsetof(CentroidContext, params),
    .init = ff_lfv_measure_init,
    .uninit = ff_lfv_measure_uninit,
    .complete = check_options,
    .deliver = ff_lfv_measure_deliver,
    .finish = ff_lfv_measure_finish,
};

LFV_DEFINE_PAIR_EXT(centroid, "Measure the centre of mass of what passes a threshold",
                    CentroidContext, ONE_INPUT, ONE_OUTPUT,
                    LFV_TIMELINE | AVFILTER_FLAG_METADATA_ONLY);
