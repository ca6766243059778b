/*
 * The base's frame loop.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"

#include "filter.h"
#include "video.h"

static LFVImage whole_frame(const AVFrame *frame)
{
    LFVImage image = { .w = frame->width, .h = frame->height };

    for (int p = 0; p < LFV_MAX_PLANES; p++) {
        image.data[p] = frame->data[p];
        image.pitch[p] = frame->linesize[p];
    }
    return image;
}

LFVImage ff_lfv_picture(const LFVContext *s, const AVFrame *frame)
{
    LFVImage whole = whole_frame(frame);

    return lfv_image_crop(&s->setup.in->fmt, &whole, (int)frame->crop_left, (int)frame->crop_top,
                          (int)(frame->width - frame->crop_left - frame->crop_right),
                          (int)(frame->height - frame->crop_top - frame->crop_bottom));
}

int ff_lfv_pool_frame(AVFilterLink *outlink, AVFrame **out)
{
    int ret = AVERROR(ENOMEM);

    if ((*out = av_frame_alloc()))
        ret = av_hwframe_get_buffer(ff_filter_link(outlink)->hw_frames_ctx, *out, 0);
    if (ret < 0)
        av_log(outlink->src, AV_LOG_ERROR, "The frame pool has no frame to give: %s.\n",
               av_err2str(ret));
    return ret;
}

int ff_lfv_new_frame(AVFilterLink *outlink, AVFrame **out, const AVFrame *in, int w, int h)
{
    const LFVContext *s = outlink->src->priv;
    int ret;

    if (s->cuda && (ret = ff_lfv_pool_frame(outlink, out)) < 0)
        return ret;
    if (!s->cuda && !(*out = ff_get_video_buffer(outlink, w, h)))
        return AVERROR(ENOMEM);
    if ((*out)->width < w || (*out)->height < h) {
        av_log(outlink->src, AV_LOG_ERROR,
               "A frame of %dx%d does not fit its pool; rebuild the graph.\n", w, h);
        return AVERROR(EINVAL);
    }
    /* A pool's frames may be larger than the picture. */
    (*out)->width = w;
    (*out)->height = h;
    return av_frame_copy_props(*out, in);
}

int ff_lfv_transform(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out)
{
    const LFVContext *s = ctx->priv;
    int ret;

    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        if (ctx->is_disabled) {
            if (!(out[i] = av_frame_clone(in)))
                return AVERROR(ENOMEM);
            continue;
        }
        if ((ret = ff_lfv_new_frame(ctx->outputs[i], &out[i], in, in->width, in->height)) < 0)
            return ret;
        job->dst[i] = ff_lfv_picture(s, out[i]);
        if (job->src->w < in->width || job->src->h < in->height) {
            LFVImage from = whole_frame(in), to = whole_frame(out[i]);

            if ((ret = lfv_task_copy(s->task, &to, &from)) < 0)
                return ff_lfv_report(ctx, ret, &s->task->error);
        }
    }
    return ctx->is_disabled ? 0 : ff_lfv_report(ctx, lfv_task_run(s->task, job), &s->task->error);
}

/* An application can push anything into a graph, and a kernel would read it blindly. */
static int check_frame(AVFilterContext *ctx, const AVFrame *in)
{
    const LFVContext *s = ctx->priv;
    const AVHWFramesContext *frames =
        in->hw_frames_ctx ? (const void *)in->hw_frames_ctx->data : NULL;
    size_t w = in->width, h = in->height;

    if (in->format != ctx->inputs[0]->format ||
        (s->cuda && (!frames || frames->sw_format != s->pix_fmt ||
                     frames->device_ref->data != s->device_ref->data))) {
        av_log(ctx, AV_LOG_ERROR,
               "A frame has another format or device than the graph was built for; rebuild the "
               "graph.\n");
        return AVERROR(EINVAL);
    }
    if (in->crop_left >= w || in->crop_right >= w - in->crop_left || in->crop_top >= h ||
        in->crop_bottom >= h - in->crop_top) {
        av_log(ctx, AV_LOG_ERROR, "The crop fields of a frame leave no picture.\n");
        return AVERROR(EINVAL);
    }
    return 0;
}

static int filter_frame(AVFilterContext *ctx, AVFrame *in)
{
    const LFVContext *s = ctx->priv;
    AVFrame *out[LFV_MAX_OUTPUTS] = { NULL };
    LFVJob job = { 0 };
    int ret = check_frame(ctx, in);

    if (ret >= 0) {
        job.src[0] = ff_lfv_picture(s, in);
        ret = ff_lfv_plan(ctx, job.src->w, job.src->h);
    }
    if (ret >= 0)
        ret = (s->filter->process ? s->filter->process : ff_lfv_transform)(ctx, in, &job, out);
    av_frame_free(&in);
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        if (ret >= 0 && !ff_outlink_get_status(ctx->outputs[i]))
            ret = ff_filter_frame(ctx->outputs[i], out[i]);
        else
            av_frame_free(&out[i]);
    }
    return ret;
}

int ff_lfv_activate(AVFilterContext *ctx)
{
    AVFilterLink *inlink = ctx->inputs[0];
    int open = 0, wanted = 0, ret;
    AVFrame *in;

    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        open |= !ff_outlink_get_status(ctx->outputs[i]);
        wanted |= ff_outlink_frame_wanted(ctx->outputs[i]);
    }
    if (!open) {
        ff_inlink_set_status(inlink, AVERROR_EOF);
        return 0;
    }
    if ((ret = ff_inlink_consume_frame(inlink, &in)) != 0) {
        /* More frames, or the end, may be waiting behind this one. */
        ff_filter_set_ready(ctx, 100);
        return ret < 0 ? ret : filter_frame(ctx, in);
    }
    FF_FILTER_FORWARD_STATUS_ALL(inlink, ctx);
    if (!wanted)
        return FFERROR_NOT_READY;
    ff_inlink_request_frame(inlink);
    return 0;
}
