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
    LFV_SELECTION_OPTIONS(LFV_AVOPTION, selection.)
    LFV_MEASURE_OPTIONS,
    LFV_BLOBS_OPTIONS(LFV_AVOPTION)
    { "track",        "keep each id with its object",         LFV_MEASURE(track),   AV_OPT_TYPE_BOOL, { .i64 = 0 },   0, 1, LFV_FIXED },
    { "max_distance", "from where an object was expected",    LFV_MEASURE(tracking.max_distance), AV_OPT_TYPE_DOUBLE, { .dbl = 50 }, 0, 2 * LFV_MAX_SIDE, LFV_RUNTIME },
    { "max_gap",      "frames that an object may be missing", LFV_MEASURE(tracking.max_gap),      AV_OPT_TYPE_INT,    { .i64 = 10 }, 0, LFV_MAX_GAP, LFV_RUNTIME },
    LFV_TIMING_OPTION,
    LFV_ASYNC_DEPTH_OPTION,
    LFV_FURTHER_SELECTION_OPTIONS(LFV_AVOPTION, selection.)
    LFV_FURTHER_MEASURE_OPTIONS,
    LFV_EDGE_OPTION(LFV_AVOPTION)
    { "motion",       "where an object is expected",          LFV_MEASURE(tracking.motion),       AV_OPT_TYPE_INT,    { .i64 = LFV_MOTION_AUTO }, 0, LFV_MOTION_VELOCITY, LFV_RUNTIME, .unit = "motion" },
    LFV_CONST("auto",     "as suits each object",     LFV_MOTION_AUTO,     "motion"),
    LFV_CONST("none",     "where it was",             LFV_MOTION_NONE,     "motion"),
    LFV_CONST("velocity", "where its speed takes it", LFV_MOTION_VELOCITY, "motion"),
    { "min_frames",   "sightings from which a track counts",  LFV_MEASURE(tracking.min_frames),   AV_OPT_TYPE_INT,    { .i64 = 1 },  1, LFV_MAX_GAP, LFV_RUNTIME },
    { "count",        "number of objects (0: not known)",     LFV_MEASURE(tracking.count),        AV_OPT_TYPE_INT,    { .i64 = 0 },  0, LFV_MAX_COUNT, LFV_FIXED },
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    BlobsContext *s = ctx->priv;

    s->params.lists_runs = s->measure.tracking.count > 0;
    s->measure.track |= s->measure.tracking.count || s->measure.files.summary_path;
    return ff_lfv_measure_init(ctx);
}

static int check_options(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    if (!((const LFVMeasureContext *)priv)->track) {
        ff_lfv_warn_if_set(ctx, "max_distance", "without track=1");
        ff_lfv_warn_if_set(ctx, "max_gap", "without track=1");
        ff_lfv_warn_if_set(ctx, "motion", "without track=1");
        ff_lfv_warn_if_set(ctx, "min_frames", "without track=1");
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
                    ONE_OUTPUT, LFV_TIMELINE | AVFILTER_FLAG_METADATA_ONLY);
