/*
 * The frame loop: takes frames from the inputs, and passes them to the outputs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"

#include "filter.h"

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
    int ret = s->late_error < 0 ? s->late_error : check_frame(ctx, in);

    if (ret >= 0) {
        job.src[0] = ff_lfv_picture(&s->setup.in->fmt, in);
        ret = ff_lfv_plan(ctx, job.src->w, job.src->h);
    }
    if (ret >= 0 && s->filter->deliver)
        return ff_lfv_ring_push(ctx, in, &job);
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
    const LFVContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0];
    int open = 0, wanted = 0, status, ret;
    int64_t pts;
    AVFrame *in;

    if (s->late_error < 0)
        return s->late_error;
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        open |= !ff_outlink_get_status(ctx->outputs[i]);
        wanted |= ff_outlink_frame_wanted(ctx->outputs[i]);
    }
    if (!open) {
        ff_lfv_ring_discard(ctx);
        ff_inlink_set_status(inlink, AVERROR_EOF);
        return 0;
    }
    if ((ret = ff_inlink_consume_frame(inlink, &in)) != 0) {
        /* More frames, or the end, may be waiting behind this one. */
        ff_filter_set_ready(ctx, 100);
        return ret < 0 ? ret : filter_frame(ctx, in);
    }
    if (ff_inlink_acknowledge_status(inlink, &status, &pts)) {
        ret = ff_lfv_ring_drain(ctx);
        for (unsigned i = 0; i < ctx->nb_outputs; i++)
            ff_outlink_set_status(ctx->outputs[i], ret < 0 ? ret : status, pts);
        return ret;
    }
    if (!wanted)
        return FFERROR_NOT_READY;
    ff_inlink_request_frame(inlink);
    return 0;
}
