/*
 * The frame loop: takes frames from the inputs, and passes them to the outputs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"

#include "vision/convert/colorspace.h"
#include "filter.h"
#include "host.h"

/* An application can push anything into a graph, and a kernel would read it blindly. */
static int check_frame(AVFilterContext *ctx, int input, const AVFrame *in)
{
    const LFVContext *s = ctx->priv;
    const AVHWFramesContext *frames =
        in->hw_frames_ctx ? (const void *)in->hw_frames_ctx->data : NULL;
    const enum AVPixelFormat pix_fmt = frames ? frames->sw_format : in->format;
    int ret;

    if ((in->format == AV_PIX_FMT_CUDA) != s->cuda ||
        (pix_fmt != s->pix_fmt[input] && !s->input_changes) ||
        (s->cuda && (!frames || frames->device_ref->data != s->device_ref->data))) {
        av_log(ctx, AV_LOG_ERROR,
               "A frame has another format or device than the graph was built for; rebuild the "
               "graph.\n");
        return AVERROR(EINVAL);
    }
    if ((ret = ff_lfv_check_host(ctx)) < 0 || (ret = ff_lfv_check_crop(ctx, in)) < 0)
        return ret;
    return pix_fmt == s->pix_fmt[input] ? 0 : ff_lfv_set_format(ctx, input, pix_fmt);
}

/* Fills in the job's sources from a frame of each input, and makes the task fit them. */
static int start_job(AVFilterContext *ctx, LFVJob *job, AVFrame *const *in)
{
    LFVContext *s = ctx->priv;
    LFVSpec specs[LFV_MAX_INPUTS] = { 0 };
    int ret;

    for (int i = 0; i < (int)ctx->nb_inputs; i++) {
        if ((ret = check_frame(ctx, i, in[i])) < 0)
            return ret;
        specs[i] = s->setup.in[i];
        job->src[i] = ff_lfv_picture(&specs[i].fmt, in[i]);
        specs[i].w = job->src[i].w;
        specs[i].h = job->src[i].h;
        specs[i].color = ff_lfv_color(ctx->inputs[i], in[i]);
    }
    ret =
        ff_lfv_check_levels(ctx, &s->levels, (LFVLevels){ specs->fmt.depth, lfv_range_of(specs) });
    return ret < 0 ? ret : ff_lfv_plan(ctx, specs);
}

/* Takes the frame of each output, and sends it on unless ret is an error. */
static int send_outputs(AVFilterContext *ctx, AVFrame **out, int ret)
{
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        if (ret >= 0 && !ff_outlink_get_status(ctx->outputs[i]))
            ret = ff_filter_frame(ctx->outputs[i], out[i]);
        else
            av_frame_free(&out[i]);
    }
    return ret;
}

/* Takes the frame of the first input. Those of the others stay with framesync. */
static int filter_frames(AVFilterContext *ctx, AVFrame **in)
{
    const LFVContext *s = ctx->priv;
    AVFrame *out[LFV_MAX_OUTPUTS] = { NULL };
    LFVJob job = { 0 };
    int ret = s->late_error < 0 ? s->late_error : start_job(ctx, &job, in);

    if (ret >= 0 && s->filter->deliver) {
        if (!s->task->nb_outputs)
            return ff_lfv_ring_push(ctx, in[0], NULL, &job);
        ret = ctx->is_disabled ? ff_lfv_bypass(ctx, in[0], out)
                               : ff_lfv_new_outputs(ctx, in[0], &job, out);
        if (ret >= 0)
            return ff_lfv_ring_push(ctx, out[0], in[0], &job);
    }
    if (ret >= 0)
        ret = (s->filter->process ? s->filter->process : ff_lfv_transform)(ctx, in[0], &job, out);
    av_frame_free(&in[0]);
    return send_outputs(ctx, out, ret);
}

int ff_lfv_filter_synced(FFFrameSync *sync)
{
    AVFilterContext *ctx = sync->parent;
    AVFrame *in[LFV_MAX_INPUTS] = { NULL }, *out[LFV_MAX_OUTPUTS] = { NULL };
    int ret = ff_framesync_dualinput_get(sync, &in[0], &in[1]);

    if (ret >= 0 && ctx->nb_inputs > 2)
        ret = ff_framesync_get_frame(sync, 2, &in[2], 0);
    if (ret < 0) {
        av_frame_free(&in[0]);
        return ret;
    }
    if (in[1])
        return filter_frames(ctx, in);
    /* The filter is disabled, or the second input has not begun or has ended. */
    if ((ret = check_frame(ctx, 0, in[0])) >= 0)
        ret = ff_lfv_bypass(ctx, in[0], out);
    av_frame_free(&in[0]);
    return send_outputs(ctx, out, ret);
}

/* framesync goes on giving the nearest frame, however long before or after its time. */
static int check_second_is_current(AVFilterContext *ctx, const AVFrame *second)
{
    const LFVContext *s = ctx->priv;
    const FFFrameSyncIn *in = &s->sync.in[1];
    const AVRational rate = ff_filter_link(ctx->inputs[1])->frame_rate;
    const double rounding = 0.001,
                 age = ((double)s->sync.pts - (double)second->pts) * av_q2d(s->sync.time_base);
    const double duration = second->duration > 0 ? (double)second->duration * av_q2d(in->time_base)
                            : rate.num > 0       ? av_q2d(av_inv_q(rate))
                                                 : 0;
    const int has_ended = in->have_next && !in->frame_next && second->pts == s->second_pts &&
                          age >= duration - rounding;
    const int is_to_come =
        s->second_pts == INT64_MAX && duration && -age >= FFMAX(duration - rounding, rounding);

    if (!has_ended && !is_to_come)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "%s\n",
           has_ended ? "The second input has ended before the first. Shorten the first with trim, "
                       "or repeat a still picture with loop=-1:1."
                     : "The second input starts later than the first. Start both at one time, with "
                       "trim or setpts.");
    return AVERROR(EINVAL);
}

int ff_lfv_measure_synced(FFFrameSync *sync)
{
    AVFilterContext *ctx = sync->parent;
    LFVContext *s = ctx->priv;
    AVFrame *in[LFV_MAX_INPUTS] = { NULL };
    int ret = ff_framesync_get_frame(sync, 1, &in[1], 0);

    if (ret < 0 || !in[1]) {
        av_log(ctx, AV_LOG_ERROR, "The second input has no frame.\n");
        return AVERROR(EINVAL);
    }
    if (!ctx->is_disabled && (ret = check_second_is_current(ctx, in[1])) < 0)
        return ret;
    if (in[1]->pts == s->second_pts && !s->second_repeats++)
        av_log(ctx, AV_LOG_WARNING,
               "The second input has a lower frame rate than the first, or other timestamps, so "
               "some of its frames are measured more than once.\n");
    s->second_pts = in[1]->pts;
    return (ret = ff_framesync_get_frame(sync, 0, &in[0], 1)) < 0 ? ret : filter_frames(ctx, in);
}

static int finish(AVFilterContext *ctx)
{
    const LFVContext *s = ctx->priv;

    return s->filter->finish ? s->filter->finish(ctx) : 0;
}

int ff_lfv_activate(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0];
    int open = 0, wanted = 0, status, ret;
    int64_t pts;
    AVFrame *in[LFV_MAX_INPUTS] = { NULL };

    if (s->late_error < 0)
        return s->late_error;
    if (ctx->nb_inputs > 1) {
        ret = ff_framesync_activate(&s->sync);
        return ret >= 0 && ff_outlink_get_status(ctx->outputs[0]) ? finish(ctx) : ret;
    }
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        open |= !ff_outlink_get_status(ctx->outputs[i]);
        wanted |= ff_outlink_frame_wanted(ctx->outputs[i]);
    }
    if (!open) {
        ff_inlink_set_status(inlink, AVERROR_EOF);
        return (ret = ff_lfv_ring_discard(ctx)) < 0 ? ret : finish(ctx);
    }
    if ((ret = ff_inlink_consume_frame(inlink, in)) != 0) {
        /* More frames, or the end, may be waiting behind this one. */
        ff_filter_set_ready(ctx, 100);
        return ret < 0 ? ret : filter_frames(ctx, in);
    }
    if (ff_inlink_acknowledge_status(inlink, &status, &pts)) {
        if ((ret = ff_lfv_ring_drain(ctx)) >= 0)
            ret = finish(ctx);
        for (unsigned i = 0; i < ctx->nb_outputs; i++)
            ff_outlink_set_status(ctx->outputs[i], ret < 0 ? ret : status, pts);
        return ret;
    }
    if (!wanted)
        return FFERROR_NOT_READY;
    ff_inlink_request_frame(inlink);
    return 0;
}
