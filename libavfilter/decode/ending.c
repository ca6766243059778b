/*
 * Finds out whether an input has ended early, where its demuxer says nothing.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/opt.h"

#include "demuxer.h"

/* Muxers round a file's duration, and guess that of its last frame. */
#define SLACK_IN_FRAMES 1.5
#define SLACK           10000

#define TS_PACKET_SIZE 188

static int check_duration(const LFVDemuxer *d, int64_t declared, LFVError *err)
{
    const AVRational rate = d->frame_rate;
    const double slack = SLACK + SLACK_IN_FRAMES * AV_TIME_BASE / (rate.num ? av_q2d(rate) : 1);

    if (d->end_time == AV_NOPTS_VALUE || (double)d->end_time + slack >= (double)declared)
        return AVERROR_EOF;
    return lfv_fail(err, -AVERROR_INVALIDDATA, "The input is truncated: it holds %.2f s of %.2f s",
                    (double)d->end_time / AV_TIME_BASE, (double)declared / AV_TIME_BASE);
}

static int ends_within_a_packet(const LFVDemuxer *d)
{
    AVFormatContext *format = d->format;
    int64_t unit;

    if (av_match_name("yuv4mpegpipe", format->iformat->name))
        return avio_tell(format->pb) > d->position + d->size;
    return av_match_name("mpegts", format->iformat->name) && format->pb &&
           av_opt_get_int(format->priv_data, "ts_packetsize", 0, &unit) >= 0 &&
           unit == TS_PACKET_SIZE && (avio_tell(format->pb) - d->position) % unit;
}

int ff_lfv_check_ending(const LFVDemuxer *d, LFVError *err)
{
    AVFormatContext *format = d->format;
    const AVStream *stream = d->stream;
    const char *name = format->iformat->name;

    if (d->nb_packets && ends_within_a_packet(d))
        return lfv_fail(err, -AVERROR_INVALIDDATA, "The input is truncated");
    if (av_match_name("matroska", name) &&
        format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM)
        return check_duration(d, format->duration, err);
    if (av_match_name("avi", name) && !d->is_live)
        return check_duration(d, av_rescale_q(stream->nb_frames, stream->time_base, AV_TIME_BASE_Q),
                              err);
    return AVERROR_EOF;
}
