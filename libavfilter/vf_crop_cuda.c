/*
 * crop_cuda, whose software twin is FFmpeg's crop.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/eval.h"

#include "vision/crop/crop.h"
#include "base/filter.h"

/* Each pair is for the two axes, and so are the arrays below. */
enum {
    IN_W,
    IW = 2,
    OUT_W = 4,
    OW = 6,
    X = 8,
    HSUB = 10,
    A = 12,
    SAR,
    DAR,
    N,
    T,
    NB_VARIABLES
};

static const char *const variable_names[NB_VARIABLES + 1] = {
    "in_w", "in_h", "iw",   "ih", "out_w", "out_h", "ow", "oh", "x",
    "y",    "hsub", "vsub", "a",  "sar",   "dar",   "n",  "t",
};

typedef struct CropContext {
    LFVContext base;
    char *size[2], *corner[2];
    int exact;

    LFVCropParams params;
    double variables[NB_VARIABLES];
    AVExpr *parsed[2]; ///< the corner
    int at[2];         ///< in the last frame
    int64_t frames;
} CropContext;

// clang-format off
#define OFFSET(x) offsetof(CropContext, x)
static const AVOption crop_options[] = {
    { "out_w",       "width",                          OFFSET(size[0]),   AV_OPT_TYPE_STRING, { .str = "iw" },             0, 0, LFV_RUNTIME },
    { "w",           "width",                          OFFSET(size[0]),   AV_OPT_TYPE_STRING, { .str = "iw" },             0, 0, LFV_RUNTIME },
    { "out_h",       "height",                         OFFSET(size[1]),   AV_OPT_TYPE_STRING, { .str = "ih" },             0, 0, LFV_RUNTIME },
    { "h",           "height",                         OFFSET(size[1]),   AV_OPT_TYPE_STRING, { .str = "ih" },             0, 0, LFV_RUNTIME },
    { "x",           "left edge, for each frame",      OFFSET(corner[0]), AV_OPT_TYPE_STRING, { .str = "(in_w-out_w)/2" }, 0, 0, LFV_RUNTIME },
    { "y",           "top edge, for each frame",       OFFSET(corner[1]), AV_OPT_TYPE_STRING, { .str = "(in_h-out_h)/2" }, 0, 0, LFV_RUNTIME },
    { "keep_aspect", "keep the display aspect ratio",  OFFSET(base.keeps_display_aspect), AV_OPT_TYPE_BOOL, { .i64 = 0 },  0, 1, LFV_FIXED },
    { "exact",       "do not round to chroma samples", OFFSET(exact),     AV_OPT_TYPE_BOOL,   { .i64 = 0 },                0, 1, LFV_FIXED },
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static void describe_input(double *v, const AVFilterLink *link, const LFVSpec *in)
{
    for (int i = 0; i < NB_VARIABLES; i++)
        v[i] = NAN;
    v[IN_W] = v[IW] = in->w;
    v[IN_W + 1] = v[IW + 1] = in->h;
    v[HSUB] = 1 << in->fmt.plane[1].log2_w;
    v[HSUB + 1] = 1 << in->fmt.plane[1].log2_h;
    v[A] = (float)in->w / (float)in->h;
    v[SAR] = link->sample_aspect_ratio.num ? av_q2d(link->sample_aspect_ratio) : 1;
    v[DAR] = v[A] * v[SAR];
    v[N] = 0;
}

static int parse(AVFilterContext *ctx, AVExpr **parsed, const char *text)
{
    return av_expr_parse(parsed, text, variable_names, NULL, NULL, NULL, NULL, 0, ctx);
}

static int whole_samples(const CropContext *s, int pixels, int axis)
{
    return s->exact ? pixels : pixels & -(int)s->variables[HSUB + axis];
}

/* Either side may depend on the other, so the width is evaluated twice. */
static int choose_size(AVFilterContext *ctx, CropContext *s)
{
    double *v = s->variables;
    int size[2];

    for (int i = 0; i < 3; i++) {
        const int axis = i % 2;
        AVExpr *parsed;
        const int ret = parse(ctx, &parsed, s->size[axis]);

        if (ret < 0)
            return ret;
        v[OUT_W + axis] = v[OW + axis] = av_expr_eval(parsed, v, NULL);
        av_expr_free(parsed);
    }
    for (int axis = 0; axis < 2; axis++) {
        size[axis] =
            fabs(v[OW + axis]) < INT_MAX ? whole_samples(s, (int)lrint(v[OW + axis]), axis) : 0;
        if (size[axis] < 1 || size[axis] > v[IW + axis]) {
            const char name = "wh"[axis];

            av_log(ctx, AV_LOG_ERROR, "%c: '%s' comes to %g, but must be from %d to %g.\n", name,
                   s->size[axis], v[OW + axis], s->exact ? 1 : (int)v[HSUB + axis], v[IW + axis]);
            return AVERROR(EINVAL);
        }
    }
    s->params = (LFVCropParams){ size[0], size[1] };
    return 0;
}

static void free_corner(AVExpr **parsed)
{
    for (int axis = 0; axis < 2; axis++) {
        av_expr_free(parsed[axis]);
        parsed[axis] = NULL;
    }
}

static int parse_corner(AVFilterContext *ctx, const CropContext *s, AVExpr **parsed)
{
    int ret = 0;

    for (int axis = 0; ret >= 0 && axis < 2; axis++)
        ret = parse(ctx, &parsed[axis], s->corner[axis]);
    if (ret < 0)
        free_corner(parsed);
    return ret;
}

/* The corner is only tried here. The next frame parses it again, from the options that then hold.
 */
static int complete(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    CropContext *s = priv, *running = ctx->priv;
    AVExpr *parsed[2] = { NULL };
    int ret;

    describe_input(s->variables, ctx->inputs[0], in);
    if ((ret = choose_size(ctx, s)) < 0 || (ret = parse_corner(ctx, s, parsed)) < 0)
        return ret;
    free_corner(parsed);
    if (s != running && (s->params.w != running->params.w || s->params.h != running->params.h)) {
        av_log(ctx, AV_LOG_ERROR, "w, h: a command cannot change the size of the output.\n");
        return AVERROR(EINVAL);
    }
    free_corner(running->parsed);
    s->at[0] = (in->w - s->params.w) / 2;
    s->at[1] = (in->h - s->params.h) / 2;
    return 0;
}

/* A coordinate that is no number stays where it was. */
static int cut_frame(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out)
{
    CropContext *s = ctx->priv;
    const int room[] = { job->src->w - s->params.w, job->src->h - s->params.h };
    double *v = s->variables;
    int ret;

    if (!s->parsed[0] && (ret = parse_corner(ctx, s, s->parsed)) < 0)
        return ret;
    v[N] = (double)s->frames++;
    v[T] = in->pts == AV_NOPTS_VALUE ? NAN : (double)in->pts * av_q2d(ctx->inputs[0]->time_base);
    for (int i = 0; i < 3; i++)
        v[X + i % 2] = av_expr_eval(s->parsed[i % 2], v, NULL);
    for (int axis = 0; axis < 2; axis++) {
        const double wanted = isnan(v[X + axis]) ? s->at[axis] : v[X + axis];

        s->at[axis] = whole_samples(s, (int)lrint(av_clipd(wanted, 0, room[axis])), axis);
    }
    job->data = &(LFVCropOrigin){ s->at[0], s->at[1] };
    return ff_lfv_run(ctx, in, job, out);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    free_corner(((CropContext *)ctx->priv)->parsed);
}

static const LFVFilter crop_filter = {
    .op = &lfv_op_crop,
    .params = OFFSET(params),
    .uninit = uninit,
    .complete = complete,
    .process = cut_frame,
};

LFV_DEFINE_CUDA(crop, "Cut out a rectangle", CropContext, ONE_INPUT, ONE_OUTPUT, 0);
