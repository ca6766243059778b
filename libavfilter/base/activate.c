/*
 * The frame loop: takes frames from the inputs, and passes them to the outputs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"

#include "vision/convert/colorspace.h"
#include "batch_size.h"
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

/* A filter with process() has its own way with a disabled frame. */
static int check_timeline(AVFilterContext *ctx)
{
    const LFVContext *s = ctx->priv;
    const LFVTask *task = s->task;

    if (!ctx->enable_str || s->filter->process ||
        (task->out->w == task->in->w && task->out->h == task->in->h))
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "enable: a frame cannot pass unchanged, as this filter changes its size.\n");
    return AVERROR(EINVAL);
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
    return ret < 0 || (ret = ff_lfv_plan(ctx, specs)) < 0 ? ret : check_timeline(ctx);
}

/* For a frame that is not filtered, or that has more done to it than its job. It is taken. */
static int filter_at_once(AVFilterContext *ctx, AVFrame *in, LFVJob *job)
{
    const LFVContext *s = ctx->priv;
    AVFrame *out[LFV_MAX_OUTPUTS] = { NULL };
    int ret = ff_lfv_batch_submit(ctx);

    if (ret >= 0 && !s->task->nb_outputs)
        return ff_lfv_ring_pass(ctx, in);
    if (ret >= 0)
        ret = s->filter->process ? s->filter->process(ctx, in, job, out)
                                 : ff_lfv_bypass(ctx, in, out);
    av_frame_free(&in);
    return ret >= 0 && s->filter->deliver ? ff_lfv_ring_pass(ctx, *out)
                                          : ff_lfv_send_outputs(ctx, out, ret);
}

/*
 * Takes the frame of the first input. Those of the others stay with framesync. The job may be left
 * in the batch.
 */
static int take_frames(AVFilterContext *ctx, AVFrame **in)
{
    const LFVContext *s = ctx->priv;
    AVFrame *out[LFV_MAX_OUTPUTS] = { NULL };
    LFVJob job = { 0 };
    int ret = s->late_error < 0 ? s->late_error : start_job(ctx, &job, in);

    if (ret >= 0 && !ctx->is_disabled && s->filter->look)
        ret = s->filter->look(ctx, in[0], job.src);
    if (ret >= 0 && (ctx->is_disabled || s->filter->process))
        return filter_at_once(ctx, in[0], &job);
    if (ret >= 0 && (ret = ff_lfv_new_outputs(ctx, in[0], &job, out)) >= 0) {
        ff_lfv_batch_add(ctx, in[0], out, &job);
        return 0;
    }
    av_frame_free(&in[0]);
    return ff_lfv_send_outputs(ctx, out, ret);
}

static int filter_frames(AVFilterContext *ctx, AVFrame **in)
{
    const int ret = take_frames(ctx, in);

    return ret < 0 ? ret : ff_lfv_batch_submit(ctx);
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
    return ff_lfv_send_outputs(ctx, out, ret);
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

static int batch_size(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;

    if (!ff_lfv_takes_batches(ctx) || !s->task)
        return 1;
    if (!s->batch_size)
        s->batch_size =
            ff_lfv_batch_size(ctx, s->cuda, s->pix_fmt[0], s->task->in->w, s->task->in->h);
    return s->setup.batch ? FFMIN(s->task->batch, s->batch_size) : s->batch_size;
}

/*
 * A filter that takes one frame at a time would break up a batch, so those behind it let it go
 * first for as long as that brings them frames. They never wait for a source.
 */
static int lets_others_go_first(AVFilterContext *ctx, size_t waiting)
{
    LFVContext *s = ctx->priv;
    const int lets = waiting > s->nb_waited && ff_lfv_more_frames_are_coming(ctx) &&
                     waiting < (size_t)batch_size(ctx);

    s->nb_waited = lets ? waiting : 0;
    return lets;
}

/* A task is made for batches only when the first comes, as one in software takes more memory. */
static int filter_waiting_frames(AVFilterContext *ctx, size_t waiting)
{
    LFVContext *s = ctx->priv;
    int count = waiting > 1 ? (int)FFMIN(waiting, (size_t)batch_size(ctx)) : 1, ret = 0, submitted;

    if (!ff_lfv_is_worth_a_batch(ctx, s->cuda, count))
        count = 1;
    else if (!s->setup.batch)
        ret = ff_lfv_plan_batches(ctx, s->batch_size);
    /* A command, or a frame of another size, may bring a task that takes fewer. */
    while (ret >= 0 && count-- && (!s->batch.count || s->batch.count < s->task->batch)) {
        AVFrame *in[LFV_MAX_INPUTS] = { NULL };

        if ((ret = ff_inlink_consume_frame(ctx->inputs[0], in)) > 0)
            ret = take_frames(ctx, in);
    }
    /* The frames before one that has failed are not lost. */
    submitted = ff_lfv_batch_submit(ctx);
    return ret < 0 ? ret : submitted;
}

int ff_lfv_activate(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0];
    int open = 0, wanted = 0, status, ret;
    const size_t waiting = ff_inlink_queued_frames(inlink);
    int64_t pts;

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
    if (waiting && lets_others_go_first(ctx, waiting)) {
        ff_filter_set_ready(ctx, LFV_READY_AT_LAST);
        return 0;
    }
    if (waiting) {
        /* More frames, or the end, may be waiting behind these. */
        ff_filter_set_ready(ctx, LFV_READY_SOON);
        return filter_waiting_frames(ctx, waiting);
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
