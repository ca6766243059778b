/*
 * drawmarks and drawmarks_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/csp.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "vision/draw/draw.h"
#include "vision/draw/sketch.h"
#include "base/filter.h"
#include "results/geometry.h"
#include "results/marks.h"
#include "results/record.h"

typedef struct DrawMarksContext {
    LFVContext base;
    LFVDrawParams params;
    LFVSketchParams marks;
    uint8_t rgba[4];
    LFVSketch sketch;
    LFVRecordWatch watch;
    LFVGeometry geometry;
    int has_missed_outlines;
} DrawMarksContext;

// clang-format off
#define OWN(x)    offsetof(DrawMarksContext, x)
#define OFFSET(x) OWN(params.x)
static const AVOption drawmarks_options[] = {
    { "marks", "what to draw", OWN(marks.marks), AV_OPT_TYPE_FLAGS, { .i64 = 159 }, 0, 255, LFV_RUNTIME, .unit = "marks" },
    LFV_CONST("cross",   "a cross at the centre",            LFV_MARK_CROSS,   "marks"),
    LFV_CONST("box",     "the box",                          LFV_MARK_BOX,     "marks"),
    LFV_CONST("ellipse", "the ellipse of the same moments",  LFV_MARK_ELLIPSE, "marks"),
    LFV_CONST("id",      "a blob's id",                      LFV_MARK_ID,      "marks"),
    LFV_CONST("trail",   "the path so far",                  LFV_MARK_TRAIL,   "marks"),
    LFV_CONST("outline", "a blob's outer contour",           LFV_MARK_OUTLINE, "marks"),
    LFV_CONST("fill",    "the box, and any detection box, filled", LFV_MARK_FILL, "marks"),
    LFV_CONST("arrows",  "the valid vectors of piv",         LFV_MARK_ARROWS,  "marks"),
    { "color",     "colour of the marks",                  OWN(rgba),                AV_OPT_TYPE_COLOR, { .str = "lime" }, 0, 0, LFV_RUNTIME },
    LFV_DRAW_OPTIONS(LFV_AVOPTION)
    { "trail",     "length of the trail, in frames",       OWN(marks.trail),      AV_OPT_TYPE_INT,   { .i64 = 50 }, 0, LFV_MAX_TRAIL, LFV_RUNTIME },
    LFV_TIMING_OPTION,
    { "arrow_scale", "length of an arrow for each pixel of displacement", OWN(marks.arrow_scale), AV_OPT_TYPE_DOUBLE, { .dbl = 1 }, 0, 1000, LFV_RUNTIME },
    { NULL }
};
// clang-format on

/* In whole numbers, with shares in units of 1/100000, so that every machine agrees. */
static void colour_to_yuv(int *level, const uint8_t *rgba, const AVLumaCoefficients *shares,
                          int depth, int full)
{
    const int64_t one = 100000, max_value = (1 << depth) - 1, step = 1 << (depth - 8);
    int64_t red = av_rescale(one, shares->cr.num, shares->cr.den),
            blue = av_rescale(one, shares->cb.num, shares->cb.den);
    int64_t luma = red * rgba[0] + (one - red - blue) * rgba[1] + blue * rgba[2];
    int64_t swing = full ? max_value : 224 * step;

    level[LFV_Y] = (int)(full ? av_rescale(luma, max_value, 255 * one)
                              : 16 * step + av_rescale(luma, 219 * step, 255 * one));
    level[LFV_U] = (int)FFMIN(
        128 * step + av_rescale(one * rgba[2] - luma, swing, 510 * (one - blue)), max_value);
    level[LFV_V] = (int)FFMIN(
        128 * step + av_rescale(one * rgba[0] - luma, swing, 510 * (one - red)), max_value);
}

static int convert_colour(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    DrawMarksContext *s = priv;
    const AVFilterLink *inlink = ctx->inputs[0];
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(s->base.pix_fmt[0]);
    const AVLumaCoefficients *shares = av_csp_luma_coeffs_from_avcsp(inlink->colorspace);
    const LFVFormat *fmt = &s->base.setup.in->fmt;
    int *level = s->params.level, max_value = lfv_max_value(fmt);

    if (!shares || desc->nb_components < 3 || inlink->colorspace == AVCOL_SPC_RGB)
        shares = av_csp_luma_coeffs_from_avcsp(AVCOL_SPC_SMPTE170M);
    level[LFV_R] = s->rgba[0] * max_value / 255;
    level[LFV_G] = s->rgba[1] * max_value / 255;
    level[LFV_B] = s->rgba[2] * max_value / 255;
    level[LFV_A] = max_value;
    if (!fmt->rgb)
        colour_to_yuv(level, s->rgba, shares, fmt->depth,
                      inlink->color_range == AVCOL_RANGE_JPEG || desc->nb_components < 3);
    return 0;
}

static void check_outlines(AVFilterContext *ctx, const LFVResult *result)
{
    DrawMarksContext *s = ctx->priv;

    for (int i = 0; !s->has_missed_outlines && i < result->nb_objects; i++) {
        if (lfv_object_features(&result->objects[i])->outline || result->objects[i].merged)
            continue;
        s->has_missed_outlines = 1;
        av_log(ctx, AV_LOG_WARNING, "marks=outline: %s.\n",
               result->features & LFV_FEATURE_OUTLINE
                   ? "some outlines are missing from the records, and are not drawn"
                   : "the records have none. Use blobs with outline=1");
    }
}

static void fill_foreign_boxes(DrawMarksContext *s, const AVFrame *in)
{
    const AVDetectionBBox *box;

    for (unsigned i = 0; (box = ff_lfv_next_foreign_box(in, &i));) {
        s->watch.had_record = 1;
        if (box->w > 0 && box->h > 0)
            lfv_sketch_fill(&s->sketch, (LFVPoint){ box->x, box->y },
                            (LFVPoint){ box->x - 1.0 + box->w, box->y - 1.0 + box->h });
    }
}

static int draw_marks(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out)
{
    DrawMarksContext *s = ctx->priv;
    const LFVDrawPlan *plan = s->base.task->plan;
    LFVDrawing drawing;
    int has_panned = 0, ret = 0;

    ff_lfv_record_watch(&s->watch, in);
    lfv_sketch_begin(&s->sketch, job->src->w, job->src->h, plan->thickness);
    for (int kind = LFV_KIND_CENTROID; ret >= 0 && kind < LFV_NB_KINDS; kind++) {
        LFVResult result = { 0 };

        if (lfv_has_places(kind) &&
            (ret = ff_lfv_marks_read(ctx, &s->watch, &result, in, kind)) > 0 &&
            (ret = ff_lfv_find_geometry(ctx, &s->geometry, kind)) >= 0) {
            if (!has_panned++)
                lfv_sketch_pan(&s->sketch, (int)lrint(s->geometry.pan.x * job->src->w),
                               (int)lrint(s->geometry.pan.y * job->src->h));
            if (kind == LFV_KIND_BLOBS && s->marks.marks & LFV_MARK_OUTLINE)
                check_outlines(ctx, &result);
            lfv_sketch_add(&s->sketch, &s->marks, &result, s->geometry.mapping);
        }
        av_free(result.objects);
    }
    if (s->marks.marks & LFV_MARK_FILL)
        fill_foreign_boxes(s, in);
    if (ret < 0 || (ret = lfv_sketch_end(&s->sketch, &s->marks)) < 0)
        return ret;
    drawing = (LFVDrawing){ s->sketch.strokes.items, s->sketch.strokes.count, s->sketch.boxes.items,
                            s->sketch.boxes.count };
    job->data = &drawing;
    return ctx->is_disabled ? ff_lfv_bypass(ctx, in, out) : ff_lfv_run(ctx, in, job, out);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    DrawMarksContext *s = ctx->priv;

    ff_lfv_record_watch_close(ctx, &s->watch);
    lfv_sketch_free(&s->sketch);
}

static const LFVFilter drawmarks_filter = {
    .op = &lfv_op_draw,
    .params = OWN(params),
    .uninit = uninit,
    .complete = convert_colour,
    .process = draw_marks,
};

LFV_DEFINE_PAIR(drawmarks, "Draw what the measuring filters have found", DrawMarksContext);
