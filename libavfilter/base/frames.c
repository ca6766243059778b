/*
 * Frames as a task's pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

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
