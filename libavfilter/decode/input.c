/*
 * Opens an input, and gives its packets the timestamps that ffmpeg -i would.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"

#include "base/host.h"
#include "input.h"

/* Jumps in the timestamps of a transport stream, beyond which a new recording has begun. */
#define JUMP_AHEAD (10 * AV_TIME_BASE)
#define JUMP_BACK  (AV_TIME_BASE / 10)
/* More than any codec holds a frame back. */
#define REORDER_TIME (2 * AV_TIME_BASE)

static int is_interrupted(void *in)
{
    return atomic_load(&((LFVInput *)in)->interrupted);
}

static int is_standard_input(const char *name)
{
    return !strcmp(name, "-") || av_match_name(name, "/dev/stdin,/dev/fd/0,pipe:,pipe:0,fd:");
}

static int open_format(LFVInput *in)
{
    const LFVInputOptions *o = in->options;
    const AVInputFormat *demuxer = o->format_name ? av_find_input_format(o->format_name) : NULL;
    const AVDictionaryEntry *unused;
    AVDictionary *options = NULL;
    int ret;

    if (o->format_name && !demuxer) {
        av_log(in->log, AV_LOG_ERROR, "format_name: no demuxer is called '%s'.\n", o->format_name);
        return AVERROR_DEMUXER_NOT_FOUND;
    }
    /* ffmpeg would take some of the bytes for keys. */
    if (LFV_MISSING_FFMPEG_STANDARD_INPUT && is_standard_input(o->filename))
        return ff_lfv_lacks_patch(in->log, LFV_MISSING_FFMPEG_STANDARD_INPUT,
                                  "Reading standard input", "read a named pipe");
    if (!(in->format = avformat_alloc_context()))
        return AVERROR(ENOMEM);
    in->format->interrupt_callback = (AVIOInterruptCB){ is_interrupted, in };
    if ((ret = av_dict_copy(&options, o->format_opts, 0)) < 0 ||
        (ret = avformat_open_input(&in->format, strcmp(o->filename, "-") ? o->filename : "pipe:",
                                   demuxer, &options)) < 0) {
        av_log(in->log, AV_LOG_ERROR, "Cannot open '%s': %s.\n", o->filename, av_err2str(ret));
    } else if ((unused = av_dict_iterate(options, NULL))) {
        av_log(in->log, AV_LOG_ERROR, "format_opts: %s has no option '%s'.\n",
               in->format->iformat->name, unused->key);
        ret = AVERROR_OPTION_NOT_FOUND;
    } else if ((ret = avformat_find_stream_info(in->format, NULL)) < 0) {
        av_log(in->log, AV_LOG_ERROR, "Cannot read '%s': %s.\n", o->filename, av_err2str(ret));
    }
    av_dict_free(&options);
    return ret;
}

static int64_t in_ticks(const LFVInput *in, int64_t microseconds)
{
    return av_rescale_q(microseconds, AV_TIME_BASE_Q, in->stream->time_base);
}

static int open_stream(LFVInput *in)
{
    const LFVInputOptions *o = in->options;
    int ret = open_format(in);

    if (ret < 0)
        return ret;
    ret = av_find_best_stream(in->format, AVMEDIA_TYPE_VIDEO, o->stream_index, -1, NULL, 0);
    if (ret < 0) {
        av_log(in->log, AV_LOG_ERROR, "'%s' has no video stream%s.\n", o->filename,
               o->stream_index < 0 ? "" : " of that stream_index");
        return ret;
    }
    in->stream = in->format->streams[ret];
    if (LFV_MISSING_TIFF_SILENT_ERRORS && in->stream->codecpar->codec_id == AV_CODEC_ID_TIFF)
        return ff_lfv_lacks_patch(in->log, LFV_MISSING_TIFF_SILENT_ERRORS,
                                  "Reading TIFF without libtiff", "save the pictures as PNG");
    if (in->format->iformat->flags & AVFMT_TS_DISCONT && in->stream->start_time != AV_NOPTS_VALUE)
        in->offset = -in->stream->start_time;
    else if (in->format->start_time != AV_NOPTS_VALUE)
        in->offset = -in_ticks(in, in->format->start_time);
    in->last_dts = in->next_dts = in->end_time = AV_NOPTS_VALUE;
    in->nb_packets = 0;
    return 0;
}

static int is_live(const AVFormatContext *format)
{
    if (format->pb)
        return !(format->pb->seekable & AVIO_SEEKABLE_NORMAL);
    return strcmp(format->iformat->name, "image2") != 0;
}

int ff_lfv_input_open(LFVInput *in)
{
    int ret = open_stream(in);

    if (ret < 0)
        return ret;
    in->info = (LFVStreamInfo){
        .par = avcodec_parameters_alloc(),
        .time_base = in->stream->time_base,
        .frame_rate = av_guess_frame_rate(in->format, in->stream, NULL),
        .sample_aspect_ratio = in->stream->sample_aspect_ratio,
        .has_timestamps = !(in->format->iformat->flags & AVFMT_NOTIMESTAMPS),
        .live = is_live(in->format),
    };
    return in->info.par ? avcodec_parameters_copy(in->info.par, in->stream->codecpar)
                        : AVERROR(ENOMEM);
}

void ff_lfv_input_close(LFVInput *in)
{
    avformat_close_input(&in->format);
    avcodec_parameters_free(&in->info.par);
    av_packet_free(&in->raw);
}

int ff_lfv_input_seek(LFVInput *in)
{
    const int64_t target = in_ticks(in, in->options->start - REORDER_TIME) - in->offset;

    if (in->options->start <= REORDER_TIME || in->info.live ||
        in->format->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS) ||
        avformat_seek_file(in->format, in->stream->index, INT64_MIN, target, target, 0) < 0)
        return 0;
    av_packet_free(&in->raw);
    return 1;
}

int ff_lfv_input_rewind(LFVInput *in)
{
    avformat_close_input(&in->format);
    av_packet_free(&in->raw);
    return open_stream(in);
}

static void note_end(LFVInput *in, const AVPacket *packet)
{
    const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    const AVRational unit = in->format->streams[packet->stream_index]->time_base;

    if (time != AV_NOPTS_VALUE)
        in->end_time = FFMAX(
            in->end_time, av_rescale_q(av_sat_add64(time, packet->duration), unit, AV_TIME_BASE_Q));
    if (packet->pos >= 0) {
        in->position = packet->pos;
        in->size = packet->size;
    }
}

static int read_from_demuxer(LFVInput *in, AVPacket *packet)
{
    int ret;

    while ((ret = av_read_frame(in->format, packet)) >= 0) {
        note_end(in, packet);
        if (packet->stream_index == in->stream->index && packet->size)
            break;
        av_packet_unref(packet);
    }
    if (ret < 0 || in->info.live || strcmp(in->format->iformat->name, "rawvideo") != 0 ||
        packet->size != (int)in->format->packet_size)
        return ret;
    if (!(in->raw = av_packet_alloc()))
        return AVERROR(ENOMEM);
    in->raw->size = packet->size;
    return av_packet_copy_props(in->raw, packet);
}

static int describe_raw_frame(LFVInput *in, AVPacket *packet)
{
    AVPacket *raw = in->raw;
    const int64_t left = avio_size(in->format->pb) - raw->pos - raw->size;

    if (left <= 0)
        return AVERROR_EOF;
    raw->pos += raw->size;
    raw->dts = raw->pts += raw->duration;
    raw->flags |= left < raw->size ? AV_PKT_FLAG_CORRUPT : 0;
    packet->size = raw->size;
    return av_packet_copy_props(packet, raw);
}

/* Recordings that were joined end to end go on where the one before has ended. */
static void close_jump(LFVInput *in, const AVPacket *packet)
{
    const int64_t dts = packet->dts + in->offset;

    if (in->next_dts != AV_NOPTS_VALUE && (FFABS(dts - in->next_dts) > in_ticks(in, JUMP_AHEAD) ||
                                           dts < in->last_dts - in_ticks(in, JUMP_BACK))) {
        av_log(in->log, AV_LOG_WARNING, "The timestamps jump by %.3f s, which is left out.\n",
               (double)(dts - in->next_dts) * av_q2d(in->info.time_base));
        in->offset -= dts - in->next_dts;
    }
    in->last_dts = packet->dts + in->offset;
    in->next_dts = in->last_dts + packet->duration;
}

static int64_t shift(const LFVInput *in, int64_t time)
{
    return time == AV_NOPTS_VALUE || !in->info.has_timestamps ? AV_NOPTS_VALUE
                                                              : av_sat_add64(time, in->offset);
}

static int is_past_duration(const LFVInput *in, const AVPacket *packet)
{
    const LFVInputOptions *o = in->options;

    return o->duration && packet->dts > in_ticks(in, o->start + o->duration + REORDER_TIME);
}

int ff_lfv_input_read(LFVInput *in, AVPacket *packet, LFVError *err)
{
    int ret = in->raw ? describe_raw_frame(in, packet) : read_from_demuxer(in, packet);

    if (ret == AVERROR_EOF)
        return ff_lfv_input_check_ending(in, err);
    if (ret < 0)
        return lfv_fail(err, -ret, "The input cannot be read to its end: %s", av_err2str(ret));
    if (in->format->iformat->flags & AVFMT_TS_DISCONT && packet->dts != AV_NOPTS_VALUE)
        close_jump(in, packet);
    packet->pts = shift(in, packet->pts);
    packet->dts = shift(in, packet->dts);
    in->nb_packets++;
    if (is_past_duration(in, packet))
        return AVERROR_EOF;
    if (packet->flags & AV_PKT_FLAG_CORRUPT && (!in->options->ignore_errors || !packet->data))
        return lfv_fail(err, -AVERROR_INVALIDDATA, "The input is truncated or damaged");
    return 0;
}
