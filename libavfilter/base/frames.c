/*
 * Frames as a task's pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/pixdesc.h"

#include "filter.h"
#include "host.h"
#include "video.h"

LFVImage ff_lfv_whole_frame(const AVFrame *frame)
{
    LFVImage image = { .w = frame->width, .h = frame->height };

    for (int p = 0; p < LFV_MAX_PLANES; p++) {
        image.data[p] = frame->data[p];
        image.pitch[p] = frame->linesize[p];
    }
    return image;
}

int ff_lfv_check_crop(AVFilterContext *ctx, const AVFrame *frame)
{
    const size_t w = frame->width, h = frame->height;

    if (frame->crop_left < w && frame->crop_right < w - frame->crop_left && frame->crop_top < h &&
        frame->crop_bottom < h - frame->crop_top)
        return ff_lfv_check_host_cropping(ctx, frame);
    av_log(ctx, AV_LOG_ERROR,
           "The crop fields of a frame leave no picture, because they hide all of its pixels.\n");
    return AVERROR(EINVAL);
}

LFVImage ff_lfv_picture(const LFVFormat *fmt, const AVFrame *frame)
{
    LFVImage whole = ff_lfv_whole_frame(frame);

    return lfv_image_crop(fmt, &whole, (int)frame->crop_left, (int)frame->crop_top,
                          (int)(frame->width - frame->crop_left - frame->crop_right),
                          (int)(frame->height - frame->crop_top - frame->crop_bottom));
}

static int new_cuda_frame(AVFilterLink *outlink, AVFrame **out, const LFVFormat *fmt, int w, int h)
{
    const LFVContext *s = outlink->src->priv;
    int ret = s->input_changes ? ff_lfv_pool_refit(outlink, fmt, w, h) : 0;

    return ret < 0 ? ret
                   : ff_lfv_pool_frame(outlink->src, ff_filter_link(outlink)->hw_frames_ctx, out);
}

static int new_host_frame(AVFilterLink *outlink, AVFrame **out, const LFVFormat *fmt, int w, int h)
{
    const LFVContext *s = outlink->src->priv;

    if (!s->input_changes || !strcmp(av_get_pix_fmt_name(outlink->format), fmt->name))
        return (*out = ff_get_video_buffer(outlink, w, h)) ? 0 : AVERROR(ENOMEM);
    /* A link gives frames only in the format that was negotiated. */
    if (!(*out = av_frame_alloc()))
        return AVERROR(ENOMEM);
    (*out)->format = av_get_pix_fmt(fmt->name);
    (*out)->width = w;
    (*out)->height = h;
    return av_frame_get_buffer(*out, 0);
}

static void tag_frame(AVFrame *frame, const LFVColor *color)
{
    frame->colorspace = color->matrix;
    frame->color_range = color->range;
    frame->chroma_location = color->chroma_location;
}

AVRational ff_lfv_output_aspect(const LFVTask *task, AVRational input)
{
    return av_mul_q(input, (AVRational){ task->in->w * task->out->h, task->in->h * task->out->w });
}

static int new_frame(AVFilterLink *outlink, AVFrame **out, const AVFrame *in, int w, int h)
{
    const LFVContext *s = outlink->src->priv;
    const LFVSpec *spec = &s->task->out[FF_OUTLINK_IDX(outlink)];
    int ret = (s->cuda ? new_cuda_frame : new_host_frame)(outlink, out, &spec->fmt, w, h);

    if (ret < 0)
        return ret;
    if ((*out)->width < w || (*out)->height < h) {
        av_log(outlink->src, AV_LOG_ERROR,
               "A frame of %dx%d is larger than the graph was built for. Build the graph again for "
               "this size.\n",
               w, h);
        return AVERROR(EINVAL);
    }
    /* A pool's frames may be larger than the picture. */
    (*out)->width = w;
    (*out)->height = h;
    ret = av_frame_copy_props(*out, in);
    if (s->keeps_display_aspect)
        (*out)->sample_aspect_ratio = ff_lfv_output_aspect(s->task, in->sample_aspect_ratio);
    if (s->filter->op->converts_color || s->task->writes_numbers)
        tag_frame(*out, &spec->color);
    return ret;
}

/* What is not filtered is copied, or where the output holds numbers, is 0. */
static int fill_unfiltered(AVFilterContext *ctx, const AVFrame *out, const AVFrame *in)
{
    LFVTask *task = ((const LFVContext *)ctx->priv)->task;
    LFVImage from = ff_lfv_whole_frame(in), to = ff_lfv_whole_frame(out);
    const int ret =
        task->writes_numbers ? lfv_task_clear(task, &to) : lfv_task_copy(task, &to, &from);

    return ff_lfv_report(ctx, ret, &task->error);
}

/* Fills the whole frame, before the picture is written over its part. */
static int fill_margins(AVFilterContext *ctx, const AVFrame *out, const AVFrame *in)
{
    const LFVContext *s = ctx->priv;
    const LFVJob job = { .src = { ff_lfv_whole_frame(in) }, .dst = { ff_lfv_whole_frame(out) } };
    int ret;

    if (!s->filter->op->converts_color)
        return fill_unfiltered(ctx, out, in);
    if ((ret = ff_lfv_plan_margins(ctx, in->width, in->height)) < 0)
        return ret;
    return ff_lfv_report(ctx, lfv_task_run(s->margins, &job), &s->margins->error);
}

/* An output of the input's size keeps its crop fields, and the margins that they hide. */
static int new_output(AVFilterContext *ctx, int index, AVFrame **out, const AVFrame *in)
{
    const LFVTask *task = ((const LFVContext *)ctx->priv)->task;
    const AVFilterLink *inlink = ctx->inputs[0];
    AVFilterLink *outlink = ctx->outputs[index];
    const LFVSpec *spec = &task->out[index];
    int ret;

    if (spec->w != task->in->w || spec->h != task->in->h || outlink->w != inlink->w ||
        outlink->h != inlink->h) {
        if ((ret = new_frame(outlink, out, in, spec->w, spec->h)) >= 0)
            (*out)->crop_left = (*out)->crop_right = (*out)->crop_top = (*out)->crop_bottom = 0;
        return ret;
    }
    if ((ret = new_frame(outlink, out, in, in->width, in->height)) < 0)
        return ret;
    return spec->w < in->width || spec->h < in->height ? fill_margins(ctx, *out, in) : 0;
}

int ff_lfv_new_outputs(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out)
{
    const LFVTask *task = ((const LFVContext *)ctx->priv)->task;

    for (int i = 0; i < task->nb_outputs; i++) {
        int ret = new_output(ctx, i, &out[i], in);

        if (ret < 0)
            return ret;
        job->dst[i] = ff_lfv_picture(&task->out[i].fmt, out[i]);
    }
    return 0;
}

int ff_lfv_run(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out)
{
    LFVTask *task = ((const LFVContext *)ctx->priv)->task;
    const int ret = ff_lfv_new_outputs(ctx, in, job, out);

    return ret < 0 ? ret : ff_lfv_report(ctx, lfv_task_run(task, job), &task->error);
}

int ff_lfv_bypass(AVFilterContext *ctx, const AVFrame *in, AVFrame **out)
{
    const LFVContext *s = ctx->priv;
    int ret = 0;

    for (unsigned i = 0; ret >= 0 && i < ctx->nb_outputs; i++) {
        /* A CUDA frame is copied, since hwdownload takes only frames of its link's pool. */
        if (!s->cuda && !s->task->writes_numbers)
            ret = (out[i] = av_frame_clone(in)) ? 0 : AVERROR(ENOMEM);
        else if ((ret = new_frame(ctx->outputs[i], &out[i], in, in->width, in->height)) >= 0)
            ret = fill_unfiltered(ctx, out[i], in);
    }
    return ret;
}
