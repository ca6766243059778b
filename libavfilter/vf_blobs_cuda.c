/*
 * blobs and blobs_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/blobs/blobs.h"
#include "results/measure.h"

typedef struct BlobsContext {
    LFVMeasureContext measure;
    LFVBlobsParams params;
} BlobsContext;

// clang-format off
#define OFFSET(x) offsetof(BlobsContext, params.x)
static const AVOption blobs_options[] = {
    LFV_BLOBS_OPTIONS(LFV_AVOPTION)
    LFV_TRACK_OPTIONS,
    { "count", "number of objects, or with arenas in each (0: not known)", LFV_MEASURE(tracking.count), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_COUNT, LFV_FIXED },
    LFV_MEASURE_OPTIONS,
    LFV_CELLS_OPTIONS(LFV_AVOPTION)
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    BlobsContext *s = ctx->priv;
    int ret;

    if (s->params.intensity) {
        ff_lfv_warn_if_set(ctx, "async_depth", "with intensity=1");
        if ((ret = ff_lfv_add_second_input(ctx)) < 0)
            return ret;
    }
    if (s->params.labels) {
        ff_lfv_warn_if_set(ctx, "threshold", "with labels=1");
        ff_lfv_warn_if_set(ctx, "invert", "with labels=1");
        ff_lfv_warn_if_set(ctx, "weight", "with labels=1");
    }
    s->params.lists_runs = s->measure.tracking.count > 0;
    return ff_lfv_list_init(ctx, "blobs", "min_area");
}

static int check_options(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const BlobsContext *s = priv;

    if (s->params.selection.output == LFV_OUTPUT_LABELS &&
        (s->measure.tracking.count || (s->measure.track && s->measure.tracking.min_frames > 1))) {
        av_log(ctx, AV_LOG_ERROR,
               "output=labels cannot be combined with count or min_frames, which change the list "
               "after the "
               "labels are written. Use a second blobs filter for them.\n");
        return AVERROR(EINVAL);
    }
    return ff_lfv_measure_check(ctx, priv, in);
}

static const LFVFilter blobs_filter = {
    .op = &lfv_op_blobs,
    .params = offsetof(BlobsContext, params),
    .init = init,
    .uninit = ff_lfv_measure_uninit,
    .complete = check_options,
    .deliver = ff_lfv_measure_deliver,
    .finish = ff_lfv_measure_finish,
};

LFV_DEFINE_PAIR_EXT(blobs, "Find, measure and track connected objects", BlobsContext, ONE_INPUT,
                    ONE_OUTPUT,
                    LFV_TIMELINE | AVFILTER_FLAG_METADATA_ONLY | AVFILTER_FLAG_DYNAMIC_INPUTS);
