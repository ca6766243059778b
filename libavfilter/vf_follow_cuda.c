/*
 * follow and follow_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "vision/crop/crop.h"
#include "base/filter.h"
#include "results/geometry.h"
#include "results/marks.h"
#include "results/record.h"

typedef struct FollowContext {
    LFVFollowContext shown;
    int w, h;
    int64_t id;
    double smooth;

    LFVCropParams crop;
    int locked;  ///< the subject has been seen
    double x, y; ///< the crop's centre
    LFVRecordWatch watch;
    LFVGeometry geometry;
} FollowContext;

// clang-format off
#define OFFSET(x) offsetof(FollowContext, x)
static const AVOption follow_options[] = {
    { "w",      "width of the crop (0: half the picture)",     OFFSET(w),      AV_OPT_TYPE_INT,    { .i64 = 0 },   0, LFV_MAX_SIDE, LFV_FIXED },
    { "h",      "height of the crop (0: half the picture)",    OFFSET(h),      AV_OPT_TYPE_INT,    { .i64 = 0 },   0, LFV_MAX_SIDE, LFV_FIXED },
    { "id",     "blob to follow (-1: the centroid, or the largest blob)", OFFSET(id), AV_OPT_TYPE_INT64, { .i64 = -1 }, -1, 0x1p53, LFV_RUNTIME },
    { "smooth", "smoothing of the movement, from 0 (none) to 1", OFFSET(smooth), AV_OPT_TYPE_DOUBLE, { .dbl = 0 },  0, 1, LFV_RUNTIME },
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

/* Pixels in one chroma sample. A crop moves by whole samples. */
static int grain(const LFVFormat *fmt, int vertical)
{
    return 1 << (vertical ? fmt->plane[1].log2_h : fmt->plane[1].log2_w);
}

static int half(int side, int unit)
{
    return side < 2 * unit ? side : side / 2 / unit * unit;
}

/* By the link, so that the size holds whatever frames come. */
static int choose_size(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const AVFilterLink *inlink = ctx->inputs[0];
    FollowContext *s = priv;

    s->crop.w = s->w ? s->w : half(inlink->w, grain(&s->shown.base.setup.in->fmt, 0));
    s->crop.h = s->h ? s->h : half(inlink->h, grain(&s->shown.base.setup.in->fmt, 1));
    return 0;
}

static int steer(AVFilterContext *ctx, const LFVResult *result, const LFVImage *picture)
{
    FollowContext *s = ctx->priv;
    const LFVObject *subject = NULL;
    LFVPoint at;
    double x, y;
    int ret;

    for (int i = 0; i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];

        if (s->id < 0 ? !subject || o->area > subject->area : o->id == s->id)
            subject = o;
    }
    if (!subject)
        return 0;
    if ((ret = ff_lfv_find_geometry(ctx, &s->geometry, result->kind)) < 0)
        return ret;
    at = lfv_mapping_place(s->geometry.mapping, result, subject->x, subject->y, picture->w,
                           picture->h);
    x = fmin(fmax(at.x, 0), picture->w);
    y = fmin(fmax(at.y, 0), picture->h);
    s->x = s->locked ? x + (s->x - x) * s->smooth : x;
    s->y = s->locked ? y + (s->y - y) * s->smooth : y;
    s->locked = 1;
    return 0;
}

static int place(double centre, int length, int side, int unit)
{
    double start = floor((centre - (length - 1) / 2.0) / unit + 0.5) * unit;

    return (int)fmin(fmax(start, 0), side - length) / unit * unit;
}

/* A record of a picture that has been resized since keeps its own scale. */
static int move_record(AVFrame *out, LFVResult *result, const LFVImage *picture, int x, int y)
{
    int dx = (int)-av_rescale(x, result->w, picture->w),
        dy = (int)-av_rescale(y, result->h, picture->h);

    lfv_result_move(result, dx, dy);
    result->w = (int)FFMAX(av_rescale(out->width, result->w, picture->w), 1);
    result->h = (int)FFMAX(av_rescale(out->height, result->h, picture->h), 1);
    return ff_lfv_marks_attach(out, result);
}

static int cut_crop(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, LFVResult *results,
                    AVFrame **out)
{
    FollowContext *s = ctx->priv;
    const LFVFormat *fmt = &s->shown.base.setup.in->fmt;
    const LFVImage picture = job->src[0];
    int w = ctx->outputs[0]->w, h = ctx->outputs[0]->h, ret;
    int x = place(s->locked ? s->x : (picture.w - 1) / 2.0, w, picture.w, grain(fmt, 0));
    int y = place(s->locked ? s->y : (picture.h - 1) / 2.0, h, picture.h, grain(fmt, 1));

    s->shown.left = x;
    s->shown.top = y;
    job->data = &(LFVCropOrigin){ x, y };
    ret = ff_lfv_run(ctx, in, job, out);
    for (int i = 0; ret >= 0 && i < LFV_NB_KINDS; i++)
        if (results[i].objects)
            ret = move_record(*out, &results[i], &picture, x, y);
    return ret < 0 ? ret : ff_lfv_boxes_move(*out, -x, -y);
}

/* A result has objects, if only a list of none, where the frame has its record. */
static int kind_to_follow(const FollowContext *s, const LFVResult *results, const AVFrame *in)
{
    const LFVResult *centroid = &results[LFV_KIND_CENTROID];
    const int is_outdated =
        !ff_lfv_marks_are_new(in, LFV_KIND_CENTROID) && ff_lfv_marks_are_new(in, LFV_KIND_BLOBS);
    const int names_a_blob =
        s->id >= 0 && (results[LFV_KIND_BLOBS].objects || !centroid->has_regions);

    return names_a_blob || !centroid->objects || is_outdated ? LFV_KIND_BLOBS : LFV_KIND_CENTROID;
}

static int follow_subject(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out)
{
    FollowContext *s = ctx->priv;
    LFVResult results[LFV_NB_KINDS] = { 0 };
    int ret = 0;

    for (int kind = LFV_KIND_CENTROID; ret >= 0 && kind < LFV_NB_KINDS; kind++)
        if (lfv_has_places(kind))
            ret = ff_lfv_marks_read(ctx, &s->watch, &results[kind], in, kind);
    if (ret >= 0 && !ctx->is_disabled)
        ret = steer(ctx, &results[kind_to_follow(s, results, in)], job->src);
    if (ret >= 0)
        ret = cut_crop(ctx, in, job, results, out);
    ff_lfv_record_watch(&s->watch, in);
    for (int kind = 0; kind < LFV_NB_KINDS; kind++)
        av_free(results[kind].objects);
    return ret;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    ff_lfv_record_watch_close(ctx, &((const FollowContext *)ctx->priv)->watch);
}

static const LFVFilter follow_filter = {
    .op = &lfv_op_crop,
    .params = OFFSET(crop),
    .uninit = uninit,
    .complete = choose_size,
    .process = follow_subject,
};

LFV_DEFINE_PAIR(follow, "Cut a crop that follows what was found", FollowContext);
