/*
 * Gives frames the timestamps that ffmpeg -i does. A decoder's own best guess will not do, as it
 * goes by the frames that this decoder has seen.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "decode.h"

static void count_faults(LFVTimeOrder *order, int64_t time)
{
    if (time == AV_NOPTS_VALUE)
        return;
    order->faults += order->has_begun && time <= order->last;
    order->has_begun = 1;
    order->last = time;
}

/* Of the two times that a frame may have, the one that has run backwards less often. */
static int64_t trusted_time(LFVFrameClock *clock, const AVFrame *frame)
{
    count_faults(&clock->by_pts, frame->pts);
    count_faults(&clock->by_dts, frame->pkt_dts);
    if (frame->pts == AV_NOPTS_VALUE ||
        (frame->pkt_dts != AV_NOPTS_VALUE && clock->by_pts.faults > clock->by_dts.faults))
        return frame->pkt_dts;
    return frame->pts;
}

/* How long after a frame the next one is put, if that has no time of its own. */
static int64_t expected_step(const LFVStreamInfo *stream, const AVFrame *frame, int64_t last_step)
{
    /* A demuxer that knows no better says 1. */
    if (frame->duration > 1 || (frame->duration == 1 && last_step <= 2))
        return frame->duration;
    if (last_step > 0 || !stream->frame_rate.num)
        return FFMAX(last_step, 1);
    return FFMAX(av_rescale_q(1, av_inv_q(stream->frame_rate), stream->time_base), 1);
}

int ff_lfv_clock_stamp(LFVFrameClock *clock, const LFVStreamInfo *stream, AVFrame *frame)
{
    const int64_t time = trusted_time(clock, frame);
    int64_t step;
    int follows;

    frame->pts = time != AV_NOPTS_VALUE ? time : av_sat_add64(clock->pts, clock->duration);
    frame->best_effort_timestamp = frame->pts;
    frame->time_base = stream->time_base;
    step = clock->nb_frames++ ? av_sat_sub64(frame->pts, clock->pts) : 0;
    follows =
        !stream->par->video_delay ||
        (time != AV_NOPTS_VALUE && av_sat_sub64(step, clock->duration) <= clock->duration / 2);
    clock->pts = frame->pts;
    clock->duration = expected_step(stream, frame, step);
    return follows;
}

int ff_lfv_clock_restamp(const LFVFrameClock *clock, const LFVStreamInfo *stream,
                         const LFVInputOptions *options, AVFrame *frame)
{
    const AVRational rate = options->rate;
    int ret;

    if (rate.num) {
        /* A picture that is missing, or a frame that is no keyframe, leaves its time empty. */
        frame->pts = stream->is_pictures || options->keyframes ? frame->pts : clock->nb_frames - 1;
        frame->best_effort_timestamp = frame->pkt_dts = frame->pts;
        frame->duration = 1;
        frame->time_base = av_inv_q(rate);
        return av_dict_set(&frame->metadata, LFV_ASSUMED_TIME_KEY, NULL, 0);
    }
    if (!av_dict_get(frame->metadata, LFV_ASSUMED_TIME_KEY, NULL, 0))
        return 0;
    ret = av_dict_set_int(
        &frame->metadata, LFV_ASSUMED_TIME_KEY,
        av_rescale_q(frame->pts, frame->time_base, av_make_q(1, LFV_ASSUMED_RATE)), 0);
    return ret < 0 ? ret : 1;
}
