/*
 * corners and corners_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/corners/corners.h"
#include "results/measure.h"

typedef struct CornersContext {
    LFVMeasureContext measure;
    LFVCornersParams params;
    int64_t first_id; ///< of the present task, whose own ids count from 0
} CornersContext;

// clang-format off
#define OFFSET(x) offsetof(CornersContext, params.x)
static const AVOption corners_options[] = {
    LFV_CORNERS_OPTIONS(LFV_AVOPTION)
    LFV_ROWS_OPTIONS,
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    if (((const CornersContext *)ctx->priv)->params.track) {
        ff_lfv_warn_if_set(ctx, "async_depth", "with track=1");
    } else {
        ff_lfv_warn_if_set(ctx, "window", "without track=1");
        ff_lfv_warn_if_set(ctx, "levels", "without track=1");
    }
    return ff_lfv_measure_init(ctx);
}

/* A task for batches would be made when frames first pile up, and would not know the corners. */
static int complete(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    CornersContext *s = ctx->priv;

    if (s->params.track)
        s->measure.base.setup.batch = 1;
    return ff_lfv_measure_check(ctx, priv, in);
}

/* After the picture has changed its size or format, all corners are new, and no id may come again.
 */
static int deliver(AVFilterContext *ctx, AVFrame *frame, const LFVResult *result)
{
    CornersContext *s = ctx->priv;
    const int ret = ff_lfv_measure_begin(ctx, frame);
    LFVSeries *series = s->measure.series;

    if (ret < 0)
        return ret;
    if (s->measure.base.task->collected == 1)
        s->first_id = series->next_corner_id;
    for (LFVObject *o = result->objects;
         result->tracked && o < result->objects + result->nb_objects; o++) {
        o->id += s->first_id;
        series->next_corner_id = FFMAX(series->next_corner_id, o->id + 1);
    }
    return ff_lfv_measure_deliver(ctx, frame, result);
}

static const LFVFilter corners_filter = {
    .op = &lfv_op_corners,
    .params = offsetof(CornersContext, params),
    .init = init,
    .uninit = ff_lfv_measure_uninit,
    .complete = complete,
    .deliver = deliver,
    .finish = ff_lfv_measure_finish,
};

/* It has no timeline, as corners could not be followed across the frames that were passed over. */
LFV_DEFINE_PAIR_EXT(corners, "Find corners, and follow them by optical flow", CornersContext,
                    ONE_INPUT, ONE_OUTPUT, AVFILTER_FLAG_METADATA_ONLY);
