/*
 * match and match_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "vision/match/match.h"
#include "base/gray_copy.h"
#include "base/pictures.h"
#include "results/measure.h"

typedef struct MatchContext {
    LFVMeasureContext measure;
    LFVMatchParams params;
    char *file;
    int x, y, w, h;

    LFVGrayPlane from_file;
    LFVSpec read_for; ///< the pictures whose levels that has
} MatchContext;

// clang-format off
#define OWN(x)    offsetof(MatchContext, x)
#define OFFSET(x) OWN(params.x)
static const AVOption match_options[] = {
    { "template", "a picture of what to look for",                 OWN(file), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED },
    { "x",        "left edge of a template in the first frame",    OWN(x), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_SIDE, LFV_FIXED },
    { "y",        "its top edge",                                  OWN(y), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_SIDE, LFV_FIXED },
    { "w",        "its width",                                     OWN(w), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_SIDE, LFV_FIXED },
    { "h",        "its height",                                    OWN(h), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, LFV_MAX_SIDE, LFV_FIXED },
    LFV_MATCH_OPTIONS(LFV_AVOPTION)
    LFV_TRACK_OPTIONS,
    LFV_MEASURE_OPTIONS,
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    const MatchContext *s = ctx->priv;

    if (s->file ? s->x || s->y || s->w || s->h : !s->w || !s->h) {
        av_log(ctx, AV_LOG_ERROR,
               "Give either template, which names a picture, or x, y, w and h, which mark a box in "
               "the first frame.\n");
        return AVERROR(EINVAL);
    }
    return ff_lfv_list_init(ctx, "matches", "min_score");
}

static int take_picture(void *opaque, const LFVFormat *fmt, const LFVImage *image, int most)
{
    return ff_lfv_copy_gray(opaque, fmt, image);
}

static int read_file(AVFilterContext *ctx, const LFVSpec *in)
{
    MatchContext *s = ctx->priv;
    const LFVPictureRequest request = { .option = "template",
                                        .filename = s->file,
                                        .count = 1,
                                        .like = in,
                                        .has_any_size = 1,
                                        .take = take_picture,
                                        .opaque = &s->from_file };
    const int ret = ff_lfv_read_pictures(ctx, &request);

    s->read_for = ret < 0 ? (LFVSpec){ 0 } : *in;
    return ret;
}

static int check_box(AVFilterContext *ctx, const LFVSpec *in)
{
    const MatchContext *s = ctx->priv;
    LFVError err;
    const int ret = ff_lfv_report(ctx, lfv_match_check_size(s->w, s->h, in, &err), &err);

    if (ret < 0 || (s->x + s->w <= in->w && s->y + s->h <= in->h))
        return ret;
    av_log(ctx, AV_LOG_ERROR,
           "The template of %dx%d at (%d, %d) reaches outside the %dx%d picture.\n", s->w, s->h,
           s->x, s->y, in->w, in->h);
    return AVERROR(EINVAL);
}

static int complete(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const MatchContext *s = ctx->priv;
    int ret = ff_lfv_measure_check(ctx, priv, in);

    if (ret < 0 || !s->file)
        return ret;
    if (!ff_lfv_has_same_pictures(&s->read_for, in))
        ret = read_file(ctx, in);
    ((MatchContext *)priv)->params.pattern = s->from_file;
    return ret;
}

static int cut_from(AVFilterContext *ctx, LFVGrayPlane *taken, const LFVImage *picture)
{
    const MatchContext *s = ctx->priv;
    const LFVSpec *in = s->measure.base.task->in;
    int ret = check_box(ctx, in);
    LFVGrayPlane all = { 0 };

    /* A box that starts within a sample of chroma could not be cut before the gray values are read.
     */
    if (ret >= 0 && (ret = ff_lfv_copy_input_gray(ctx, &all, picture)) >= 0) {
        const LFVFormat plain = lfv_planar_format(16, 0, 1);
        const LFVImage whole = lfv_plane_image(&all),
                       box = lfv_image_crop(&plain, &whole, s->x, s->y, s->w, s->h);

        ret = ff_lfv_copy_gray(taken, &plain, &box);
    }
    av_free(all.levels);
    return ret;
}

/* Without a file, it is cut from the first frame of the series. */
static int take_template(AVFilterContext *ctx, const AVFrame *in, const LFVImage *picture)
{
    MatchContext *s = ctx->priv;
    LFVGrayPlane *taken;
    int ret;

    if (((const LFVMatchPlan *)s->measure.base.task->plan)->pattern.levels)
        return 0;
    if ((ret = ff_lfv_measure_begin(ctx, in)) < 0)
        return ret;
    taken = &s->measure.series->taken;
    if (!taken->levels && (ret = cut_from(ctx, taken, picture)) < 0)
        return ret;
    s->params.pattern = *taken;
    if ((ret = ff_lfv_plan_anew(ctx)) < 0) {
        av_freep(&taken->levels);
        s->params.pattern = *taken;
    }
    return ret;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    av_freep(&((MatchContext *)ctx->priv)->from_file.levels);
    ff_lfv_measure_uninit(ctx);
}

static const LFVFilter match_filter = {
    .op = &lfv_op_match,
    .params = OWN(params),
    .init = init,
    .uninit = uninit,
    .complete = complete,
    .look = take_template,
    .deliver = ff_lfv_measure_deliver,
    .finish = ff_lfv_measure_finish,
};

LFV_DEFINE_PAIR_EXT(match, "Find and track a template to a fraction of a pixel", MatchContext,
                    ONE_INPUT, ONE_OUTPUT, LFV_TIMELINE | AVFILTER_FLAG_METADATA_ONLY);
