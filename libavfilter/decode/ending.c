/*
 * Finds out whether an input has ended early, where its demuxer says nothing.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/opt.h"

#include "input.h"

/* How far past a missing picture the next one is looked for. */
#define LONGEST_GAP 10000
/* Muxers round a file's duration, and guess that of its last frame. */
#define SLACK_IN_FRAMES 1.5
#define SLACK           10000

#define TS_PACKET_SIZE 188

static int picture_exists(const char *pattern, int64_t number)
{
    char name[4096];

    return number <= INT_MAX &&
           av_get_frame_filename(name, sizeof(name), pattern, (int)number) >= 0 &&
           avio_check(name, AVIO_FLAG_READ) > 0;
}

static int check_sequence(const LFVInput *in, LFVError *err)
{
    const char *pattern = in->format->url;
    int64_t first, missing;

    if (!av_filename_number_test(pattern) ||
        av_opt_get_int(in->format->priv_data, "start_number", 0, &first) < 0)
        return AVERROR_EOF;
    for (int i = 0; i < LONGEST_GAP && !picture_exists(pattern, first); i++)
        first++;
    missing = first + in->stream->duration;
    for (int64_t n = missing + 1; n <= missing + LONGEST_GAP; n++)
        if (picture_exists(pattern, n))
            return lfv_fail(err, ENOENT,
                            "The sequence has a gap: picture %" PRId64 " is missing, and %" PRId64
                            " is there",
                            missing, n);
    return AVERROR_EOF;
}

static int check_duration(const LFVInput *in, int64_t declared, LFVError *err)
{
    const AVRational rate = in->info.frame_rate;
    const double slack = SLACK + SLACK_IN_FRAMES * AV_TIME_BASE / (rate.num ? av_q2d(rate) : 1);

    if (in->end_time == AV_NOPTS_VALUE || (double)in->end_time + slack >= (double)declared)
        return AVERROR_EOF;
    return lfv_fail(err, -AVERROR_INVALIDDATA, "The input is truncated: it holds %.2f s of %.2f s",
                    (double)in->end_time / AV_TIME_BASE, (double)declared / AV_TIME_BASE);
}

static int ends_within_a_packet(const LFVInput *in)
{
    AVFormatContext *format = in->format;
    int64_t unit;

    if (av_match_name("yuv4mpegpipe", format->iformat->name))
        return avio_tell(format->pb) > in->position + in->size;
    return av_match_name("mpegts", format->iformat->name) && format->pb &&
           av_opt_get_int(format->priv_data, "ts_packetsize", 0, &unit) >= 0 &&
           unit == TS_PACKET_SIZE && (avio_tell(format->pb) - in->position) % unit;
}

int ff_lfv_input_check_ending(const LFVInput *in, LFVError *err)
{
    AVFormatContext *format = in->format;
    const AVStream *stream = in->stream;
    const char *name = format->iformat->name;

    if (av_match_name("image2", name))
        return check_sequence(in, err);
    if (in->nb_packets && ends_within_a_packet(in))
        return lfv_fail(err, -AVERROR_INVALIDDATA, "The input is truncated");
    if (av_match_name("matroska", name) &&
        format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM)
        return check_duration(in, format->duration, err);
    if (av_match_name("avi", name) && !in->info.live)
        return check_duration(
            in, av_rescale_q(stream->nb_frames, stream->time_base, AV_TIME_BASE_Q), err);
    return AVERROR_EOF;
}
