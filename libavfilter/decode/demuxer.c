/*
 * Opens a file, and gives its packets the timestamps that ffmpeg -i would.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavcodec/codec.h"
#include "libavutil/avstring.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"

#include "libavcodec/lavfi-vision/stored_picture.h"
#include "base/host.h"
#include "demuxer.h"

/* Jumps in the timestamps of a transport stream, beyond which a new recording has begun. */
#define JUMP_AHEAD (10 * AV_TIME_BASE)
#define JUMP_BACK  (AV_TIME_BASE / 10)
/* What counts for a stream besides its number of pixels, when ffmpeg chooses one. */
#define SCORE_FOR_PACKETS 100000000
#define SCORE_FOR_DEFAULT 5000000

static int collect_options(const LFVDemuxer *d, AVDictionary **options)
{
    const LFVInputOptions *o = d->options;
    int ret = av_dict_copy(options, o->format_opts, 0);

    if (ret >= 0 && o->channel)
        ret = av_dict_set_int(options, "channel", o->channel, 0);
    if (ret >= 0 && o->slice)
        ret = av_dict_set_int(options, "slice", o->slice, 0);
    if (ret >= 0 && o->position)
        ret = av_dict_set_int(options, "position", o->position, 0);
    if (ret < 0 || !d->is_listed)
        return ret;
    /* These are about the list, whose files are no patterns, whatever their names. */
    av_dict_set(options, "loop", NULL, 0);
    av_dict_set(options, "start_number", NULL, 0);
    av_dict_set(options, "start_number_range", NULL, 0);
    return av_dict_set(options, "pattern_type", "none", 0);
}

static int check_options_are_used(const LFVDemuxer *d, const AVDictionary *left)
{
    const char *format = d->format->iformat->name;

    for (const AVDictionaryEntry *unused = NULL; (unused = av_dict_iterate(left, unused));) {
        if (d->is_listed && !strcmp(unused->key, "pattern_type"))
            continue;
        if (av_match_name(unused->key, "channel,slice,position"))
            av_log(d->log, AV_LOG_ERROR,
                   "%s: only a TIFF stack has this option, and the input is %s.\n", unused->key,
                   format);
        else
            av_log(d->log, AV_LOG_ERROR, "format_opts: %s has no option '%s'.\n", format,
                   unused->key);
        return AVERROR_OPTION_NOT_FOUND;
    }
    return 0;
}

static int open_source(LFVDemuxer *d, const char *name, const AVInputFormat *demuxer,
                       AVDictionary **options)
{
    int ret = ff_lfv_pipe_open(&d->pipe, name, &d->interrupt);

    if (ret < 0)
        return ret;
    if (!(d->format = avformat_alloc_context()))
        return AVERROR(ENOMEM);
    d->format->interrupt_callback = d->interrupt;
    d->format->pb = d->pipe;
    /* A playlist that comes through a pipe must not open files or URLs. */
    if (d->pipe && !(d->format->protocol_whitelist = av_strdup("crypto,data")))
        return AVERROR(ENOMEM);
    return avformat_open_input(&d->format, strcmp(name, "-") ? name : "pipe:", demuxer, options);
}

static int open_format(LFVDemuxer *d, const char *name)
{
    const LFVInputOptions *o = d->options;
    const AVInputFormat *demuxer = o->format_name ? av_find_input_format(o->format_name) : NULL;
    AVDictionary *options = NULL;
    int ret;

    if (o->format_name && !demuxer) {
        av_log(d->log, AV_LOG_ERROR, "format_name: no demuxer is called '%s'.\n", o->format_name);
        return AVERROR_DEMUXER_NOT_FOUND;
    }
    /* ffmpeg would take some of the bytes for keys. */
    if (LFV_MISSING_FFMPEG_STANDARD_INPUT && ff_lfv_is_standard_input(name))
        return ff_lfv_lacks_patch(d->log, LFV_MISSING_FFMPEG_STANDARD_INPUT,
                                  "Reading standard input", "read a named pipe");
    if ((ret = collect_options(d, &options)) < 0 ||
        (ret = open_source(d, name, demuxer, &options)) < 0)
        av_log(d->log, AV_LOG_ERROR, "Cannot open '%s': %s.\n", name, av_err2str(ret));
    else if ((ret = check_options_are_used(d, options)) >= 0 &&
             (ret = avformat_find_stream_info(d->format, NULL)) < 0)
        av_log(d->log, AV_LOG_ERROR, "Cannot read '%s': %s.\n", name, av_err2str(ret));
    av_dict_free(&options);
    return ret;
}

static int64_t score(const AVStream *stream)
{
    if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return 1;
    return (int64_t)stream->codecpar->width * stream->codecpar->height +
           (stream->event_flags & AVSTREAM_EVENT_FLAG_NEW_PACKETS ? SCORE_FOR_PACKETS : 0) +
           (stream->disposition & AV_DISPOSITION_DEFAULT ? SCORE_FOR_DEFAULT : 0);
}

static int choose_stream(LFVDemuxer *d, const char *name)
{
    const int wanted = d->options->stream_index;

    for (unsigned i = 0; wanted < 0 && i < d->format->nb_stream_groups; i++) {
        const AVStreamGroup *group = d->format->stream_groups[i];

        if (group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID &&
            group->disposition & AV_DISPOSITION_DEFAULT)
            return ff_lfv_join_tiles(d, group);
    }
    for (int i = 0; i < (int)d->format->nb_streams; i++) {
        AVStream *stream = d->format->streams[i];

        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (wanted < 0 || i == wanted) &&
            (!d->stream || score(stream) > score(d->stream)))
            d->stream = stream;
    }
    if (d->stream)
        return 0;
    av_log(d->log, AV_LOG_ERROR, "'%s' has no video stream%s.\n", name,
           wanted < 0 ? "" : " of that stream_index");
    return AVERROR_STREAM_NOT_FOUND;
}

static int64_t in_ticks(const LFVDemuxer *d, int64_t microseconds)
{
    return av_rescale_q(microseconds, AV_TIME_BASE_Q, d->stream->time_base);
}

static int is_live(const AVFormatContext *format)
{
    if (format->pb)
        return !(format->pb->seekable & AVIO_SEEKABLE_NORMAL);
    return strcmp(format->iformat->name, "image2") != 0;
}

int ff_lfv_demuxer_open(LFVDemuxer *d, const char *name)
{
    int ret;

    ff_lfv_demuxer_close(d);
    if ((ret = open_format(d, name)) < 0 || (ret = choose_stream(d, name)) < 0)
        return ret;
    if (LFV_MISSING_TIFF_SILENT_ERRORS && d->stream->codecpar->codec_id == AV_CODEC_ID_TIFF &&
        !avcodec_find_decoder_by_name("libtiff"))
        return ff_lfv_lacks_patch(d->log, LFV_MISSING_TIFF_SILENT_ERRORS,
                                  "Reading TIFF without libtiff", "save the pictures as PNG");
    d->offset = 0;
    if ((d->is_follower || d->format->iformat->flags & AVFMT_TS_DISCONT) &&
        d->stream->start_time != AV_NOPTS_VALUE)
        d->offset = -d->stream->start_time;
    else if (d->format->start_time != AV_NOPTS_VALUE)
        d->offset = -in_ticks(d, d->format->start_time);
    d->frame_rate = av_guess_frame_rate(d->format, d->stream, NULL);
    d->is_live = is_live(d->format);
    d->last_dts = d->next_dts = d->end_time = AV_NOPTS_VALUE;
    d->nb_packets = 0;
    /* Another protocol may need options to be opened again, or be slow to. */
    if (d->may_point && !d->is_live && av_match_name("file", avio_find_protocol_name(name)))
        av_opt_set_int(d->format, "points", 1, AV_OPT_SEARCH_CHILDREN);
    return 0;
}

void ff_lfv_demuxer_close(LFVDemuxer *d)
{
    d->stream = NULL;
    avformat_close_input(&d->format);
    ff_lfv_pipe_close(&d->pipe);
    av_packet_free(&d->joined);
    av_packet_free(&d->raw);
}

int ff_lfv_demuxer_seek(LFVDemuxer *d, int64_t time)
{
    const int64_t target = in_ticks(d, time) - d->offset;

    if (d->is_live || d->format->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS) ||
        avformat_seek_file(d->format, d->stream->index, INT64_MIN, target, target, 0) < 0)
        return 0;
    av_packet_free(&d->raw);
    return 1;
}

static void note_end(LFVDemuxer *d, const AVPacket *packet)
{
    const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    const AVRational unit = d->format->streams[packet->stream_index]->time_base;

    if (time != AV_NOPTS_VALUE)
        d->end_time = FFMAX(
            d->end_time, av_rescale_q(av_sat_add64(time, packet->duration), unit, AV_TIME_BASE_Q));
    if (packet->pos >= 0) {
        d->position = packet->pos;
        d->size = packet->size;
    }
}

static int read_from_demuxer(LFVDemuxer *d, AVPacket *packet)
{
    int ret;

    if (d->joined) {
        av_packet_move_ref(packet, d->joined);
        return packet->data ? 0 : AVERROR_EOF;
    }
    while ((ret = av_read_frame(d->format, packet)) >= 0) {
        note_end(d, packet);
        if (packet->stream_index == d->stream->index && packet->size)
            break;
        av_packet_unref(packet);
    }
    if (ret < 0 || !d->may_point || d->is_live || d->is_listed ||
        strcmp(d->format->iformat->name, "rawvideo") != 0 ||
        packet->size != (int)d->format->packet_size)
        return ret;
    if (!(d->raw = av_packet_alloc()))
        return AVERROR(ENOMEM);
    d->raw->size = packet->size;
    return av_packet_copy_props(d->raw, packet);
}

static int describe_raw_frame(LFVDemuxer *d, AVPacket *packet)
{
    AVPacket *raw = d->raw;
    const int64_t left = avio_size(d->format->pb) - raw->pos - raw->size;
    int ret;

    if (left <= 0)
        return AVERROR_EOF;
    raw->pos += raw->size;
    raw->dts = raw->pts += raw->duration;
    raw->flags |= left < raw->size ? AV_PKT_FLAG_CORRUPT : 0;
    ret =
        ff_lfv_point_to_picture(packet, d->format->url, (LFVStoredPicture){ raw->pos, raw->size });
    raw->flags |= packet->flags;
    return ret < 0 ? ret : av_packet_copy_props(packet, raw);
}

/* Recordings that were joined end to end go on where the one before has ended. */
static void close_jump(LFVDemuxer *d, const AVPacket *packet)
{
    const int64_t dts = packet->dts + d->offset;

    if (d->next_dts != AV_NOPTS_VALUE && (FFABS(dts - d->next_dts) > in_ticks(d, JUMP_AHEAD) ||
                                          dts < d->last_dts - in_ticks(d, JUMP_BACK))) {
        av_log(d->log, AV_LOG_WARNING,
               "The timestamps jump by %.3f s. Later frames are timed as if there were no jump.\n",
               (double)(dts - d->next_dts) * av_q2d(d->stream->time_base));
        d->offset -= dts - d->next_dts;
    }
    d->last_dts = packet->dts + d->offset;
    d->next_dts = d->last_dts + packet->duration;
}

static int64_t shift(const LFVDemuxer *d, int64_t time)
{
    return time == AV_NOPTS_VALUE || d->format->iformat->flags & AVFMT_NOTIMESTAMPS
               ? AV_NOPTS_VALUE
               : av_sat_add64(time, d->offset);
}

int ff_lfv_demuxer_read(LFVDemuxer *d, AVPacket *packet, LFVError *err)
{
    int ret = d->raw ? describe_raw_frame(d, packet) : read_from_demuxer(d, packet);

    if (ret == AVERROR_EOF)
        return ff_lfv_check_ending(d, err);
    if (ret < 0)
        return lfv_fail(err, -ret, "The input cannot be read to its end: %s", av_err2str(ret));
    if (d->format->iformat->flags & AVFMT_TS_DISCONT && packet->dts != AV_NOPTS_VALUE)
        close_jump(d, packet);
    packet->pts = shift(d, packet->pts);
    packet->dts = shift(d, packet->dts);
    d->nb_packets++;
    if (packet->flags & AV_PKT_FLAG_CORRUPT && (!d->options->ignore_errors || d->raw))
        return lfv_fail(err, -AVERROR_INVALIDDATA, "The input is truncated or damaged");
    return 0;
}
