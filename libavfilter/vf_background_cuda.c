/*
 * background and background_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/background/background.h"
#include "vision/background/model.h"
#include "base/pictures.h"

typedef struct BackgroundContext {
    LFVContext base;
    LFVBackgroundParams params;
    char *file;
    int samples, statistic;

    LFVBackgroundModel model;
    LFVSpec modelled; ///< the pictures that the model is for
} BackgroundContext;

// clang-format off
#define OWN(x)    offsetof(BackgroundContext, x)
#define OFFSET(x) OWN(params.x)
static const AVOption background_options[] = {
    LFV_BACKGROUND_OPTIONS(LFV_AVOPTION)
    { "file",    "start from this picture, or from samples of this video", OWN(file), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED },
    { "samples", "frames to take from that video", OWN(samples),   AV_OPT_TYPE_INT, { .i64 = 25 }, 1, LFV_MAX_SAMPLES, LFV_FIXED },
    { "model",   "how the sampled frames become the background",    OWN(statistic), AV_OPT_TYPE_INT, { .i64 = LFV_STATISTIC_MEDIAN }, 0, LFV_STATISTIC_MAX, LFV_FIXED, .unit = "model" },
    LFV_CONST("median", "for objects that keep moving",  LFV_STATISTIC_MEDIAN, "model"),
    LFV_CONST("mean",   "for an empty scene with noise", LFV_STATISTIC_MEAN,   "model"),
    LFV_CONST("min",    "for light objects that rest",   LFV_STATISTIC_MIN,    "model"),
    LFV_CONST("max",    "for dark objects that rest",    LFV_STATISTIC_MAX,    "model"),
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static int add_sample(void *opaque, const LFVFormat *fmt, const LFVImage *image, int most)
{
    AVFilterContext *ctx = opaque;
    BackgroundContext *s = ctx->priv;
    LFVError err;
    const int ret =
        s->model.count ? 0 : lfv_model_init(&s->model, s->statistic, &s->modelled, most, &err);

    if (ret >= 0)
        lfv_model_add(&s->model, fmt, image);
    return ff_lfv_report(ctx, ret, &err);
}

static int read_file(AVFilterContext *ctx, const LFVSpec *in)
{
    BackgroundContext *s = ctx->priv;
    const LFVPictureRequest request = { .option = "file",
                                        .filename = s->file,
                                        .count = s->samples,
                                        .like = in,
                                        .take = add_sample,
                                        .opaque = ctx };
    int ret;

    lfv_model_free(&s->model);
    s->modelled = *in;
    if ((ret = ff_lfv_read_pictures(ctx, &request)) < 0) {
        lfv_model_free(&s->model);
        return ret;
    }
    lfv_model_finish(&s->model);
    av_log(ctx, AV_LOG_VERBOSE, "The background is made from %d frames.\n", s->model.count);
    return 0;
}

static int find_start(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const BackgroundContext *s = ctx->priv;
    int ret = 0;

    if (!s->file) {
        ff_lfv_warn_if_set(ctx, "samples", "without file");
        ff_lfv_warn_if_set(ctx, "model", "without file");
    } else if (!s->model.count || !ff_lfv_has_same_pictures(&s->modelled, in)) {
        ret = read_file(ctx, in);
    }
    ((BackgroundContext *)priv)->params.start = s->model.values;
    return ret;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    lfv_model_free(&((BackgroundContext *)ctx->priv)->model);
}

static const LFVFilter background_filter = {
    .op = &lfv_op_background,
    .params = OWN(params),
    .uninit = uninit,
    .complete = find_start,
};

LFV_DEFINE_PAIR(background, "Show the difference from the background", BackgroundContext);
