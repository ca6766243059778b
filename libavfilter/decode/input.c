/*
 * Joins the files of a recording into one stream of packets.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/opt.h"

#include "libavcodec/lavfi-vision/assumed_time.h"
#include "base/host.h"
#include "input.h"

/* More than any codec holds a frame back. */
#define REORDER_TIME (2 * AV_TIME_BASE)

/* A file never keeps anyone waiting, and its frames are cut off by the application itself. */
static int is_interrupted(void *opaque)
{
    LFVInput *in = opaque;

    if (!in->info.par || in->info.live)
        in->was_signalled |= ff_lfv_graph_is_interrupted(in->log->graph);
    return in->was_signalled || atomic_load(&in->interrupted);
}

static int64_t format_option(const LFVInput *in, const char *name)
{
    const AVDictionaryEntry *entry = av_dict_get(in->options->format_opts, name, NULL, 0);

    return entry ? strtoll(entry->value, NULL, 10) : 0;
}

static int open_next_file(LFVInput *in)
{
    const char *name =
        in->list.count ? in->list.files[in->next_file++].name : in->options->filename;
    const AVDictionaryEntry *others;
    const int ret = ff_lfv_demuxer_open(&in->demuxer, name);

    if (ret < 0 || !in->list.count ||
        !(others = av_dict_get(in->demuxer.format->metadata, "other_files", NULL, 0)))
        return ret;
    return ff_lfv_take_files(&in->list, name, others->value);
}

static int is_tiff_stack(const LFVDemuxer *d)
{
    return !strcmp(d->format->iformat->name, "tiffstack");
}

/* Whole files then go to the decoders, which work on several at once. */
static int is_list_of_pictures(const LFVInput *in)
{
    const AVFormatContext *format = in->demuxer.format;

    if (!in->list.count)
        return 0;
    if (is_tiff_stack(&in->demuxer))
        return in->demuxer.stream->nb_frames == 1;
    return !strcmp(format->iformat->name, "image2") ||
           (strstr(format->iformat->name, "_pipe") && ff_lfv_is_named_as_picture(format->url));
}

/* A demuxer has the option framerate if its files have no times. tiffstack knows for itself. */
static int assumes_rate(const LFVInput *in)
{
    const AVFormatContext *format = in->demuxer.format;
    const AVClass *class = format->iformat->priv_class;
    int64_t is_untimed;

    if (is_tiff_stack(&in->demuxer))
        return in->info.is_pictures &&
               av_opt_get_int(format->priv_data, "untimed", 0, &is_untimed) >= 0 && is_untimed;
    return class && !AV_IS_INPUT_DEVICE(class->category) &&
           av_opt_find(format->priv_data, "framerate", NULL, 0, 0) &&
           !av_dict_get(in->options->format_opts, "framerate", NULL, 0);
}

static int describe_stream(LFVInput *in)
{
    const LFVDemuxer *d = &in->demuxer;
    LFVStreamInfo *info = &in->info;
    int ret;

    *info = (LFVStreamInfo){
        .par = avcodec_parameters_alloc(),
        .time_base = d->stream->time_base,
        .frame_rate = d->frame_rate,
        .sample_aspect_ratio = d->stream->sample_aspect_ratio,
        .start_time = -d->offset,
        .has_timestamps = !(d->format->iformat->flags & AVFMT_NOTIMESTAMPS),
        .live = d->is_live,
        .is_pictures = is_list_of_pictures(in),
    };
    if ((ret = info->par ? avcodec_parameters_copy(info->par, d->stream->codecpar)
                         : AVERROR(ENOMEM)) < 0)
        return ret;
    if ((info->rate_is_assumed = assumes_rate(in)))
        info->par->framerate = av_make_q(0, 1);
    if (info->is_pictures) {
        info->has_timestamps = 1;
        in->next_file = 0;
        if (is_tiff_stack(d))
            info->par->codec_id = AV_CODEC_ID_TIFF;
    }
    return 0;
}

int ff_lfv_input_open(LFVInput *in)
{
    int ret = ff_lfv_list_files(in->log, &in->list, in->options->filename,
                                format_option(in, "start_number"));

    in->demuxer = (LFVDemuxer){
        in->log, in->options, { is_interrupted, in }, in->may_point, in->list.count > 0
    };
    return ret < 0 || (ret = open_next_file(in)) < 0 ? ret : describe_stream(in);
}

void ff_lfv_input_close(LFVInput *in)
{
    ff_lfv_demuxer_close(&in->demuxer);
    ff_lfv_free_files(&in->list);
    avcodec_parameters_free(&in->info.par);
}

static int64_t picture_time(const LFVInput *in, int index)
{
    return in->base + (in->list.files[index].number - in->list.files[0].number) / in->list.step;
}

/* With rate, the time of a frame depends on how many have come before it. */
int ff_lfv_input_seek(LFVInput *in)
{
    const int64_t time = in->options->start - REORDER_TIME;

    if (time <= 0 || in->options->rate.num || (in->list.count && !in->info.is_pictures))
        return 0;
    if (!in->list.count)
        return ff_lfv_demuxer_seek(&in->demuxer, time);
    while (in->next_file < in->list.count - 1 &&
           av_compare_ts(picture_time(in, in->next_file + 1), in->info.time_base, time,
                         AV_TIME_BASE_Q) <= 0)
        in->next_file++;
    return 1;
}

static void start_list_again(LFVInput *in)
{
    in->next_file = 0;
    for (int i = 0; i < in->list.count; i++)
        in->list.files[i].is_taken = 0;
}

int ff_lfv_input_rewind(LFVInput *in)
{
    start_list_again(in);
    in->base = in->end = in->demuxer.is_follower = 0;
    return in->info.is_pictures ? 0 : open_next_file(in);
}

/* A set of stacks or videos may have any numbers, unless a pattern has asked for each. */
static int check_for_gap(const LFVInput *in, LFVError *err)
{
    const LFVFile *file = &in->list.files[in->next_file];
    int ret;

    if (!in->next_file || file->number == file[-1].number + in->list.step)
        return 0;
    ret = lfv_fail(err, ENOENT, "The sequence has a gap: %s %" PRId64 " is missing, before '%s'",
                   in->info.is_pictures ? "picture" : "file", file[-1].number + in->list.step,
                   av_basename(file->name));
    if (!in->options->ignore_errors && (in->info.is_pictures || in->list.is_pattern))
        return ret;
    av_log(in->log, AV_LOG_WARNING, "%s.\n", err->text);
    return 0;
}

/* Returns AVERROR_EOF if there is no further file. */
static int find_next_file(LFVInput *in, LFVError *err)
{
    while (in->next_file < in->list.count && in->list.files[in->next_file].is_taken)
        in->next_file++;
    if (in->next_file < in->list.count)
        return check_for_gap(in, err);
    if (!in->list.count || !format_option(in, "loop") || in->end == in->base)
        return AVERROR_EOF;
    start_list_again(in);
    in->base = in->end;
    return 0;
}

static int read_picture(LFVInput *in, AVPacket *packet, LFVError *err)
{
    AVIOContext *pb = NULL;
    const char *name;
    int64_t size;
    int ret = find_next_file(in, err);

    if (ret < 0)
        return ret;
    name = in->list.files[in->next_file].name;
    if ((ret = avio_open(&pb, name, AVIO_FLAG_READ)) >= 0)
        ret = (size = avio_size(pb)) > 0 && size < INT_MAX ? av_get_packet(pb, packet, (int)size)
                                                           : AVERROR_INVALIDDATA;
    avio_closep(&pb);
    packet->pts = packet->dts = picture_time(in, in->next_file++);
    packet->duration = 1;
    packet->pos = -1;
    packet->flags |= AV_PKT_FLAG_KEY;
    in->end = packet->pts + 1;
    return ret < 0 ? lfv_fail(err, ret == AVERROR_EOF ? EIO : -ret, "'%s' cannot be read: %s",
                              av_basename(name), av_err2str(ret))
                   : 0;
}

static int has_the_same_side_data(const AVCodecParameters *a, const AVCodecParameters *b,
                                  enum AVPacketSideDataType type)
{
    const AVPacketSideData *x =
        av_packet_side_data_get(a->coded_side_data, a->nb_coded_side_data, type);
    const AVPacketSideData *y =
        av_packet_side_data_get(b->coded_side_data, b->nb_coded_side_data, type);

    return x && y ? x->size == y->size && !memcmp(x->data, y->data, x->size) : x == y;
}

/* What keeps the file that is open from going to the decoders of the first, or NULL. */
static const char *find_difference(const LFVInput *in)
{
    const AVCodecParameters *a = in->info.par, *b = in->demuxer.stream->codecpar;

    if (a->width != b->width || a->height != b->height || a->format != b->format ||
        !has_the_same_side_data(a, b, AV_PKT_DATA_FRAME_CROPPING))
        return "size or format";
    if (a->codec_id != b->codec_id || a->codec_tag != b->codec_tag ||
        a->extradata_size != b->extradata_size ||
        (a->extradata_size && memcmp(a->extradata, b->extradata, a->extradata_size) != 0))
        return "codec or encoder settings";
    if (!has_the_same_side_data(a, b, AV_PKT_DATA_DISPLAYMATRIX))
        return "rotation";
    if (!in->options->rate.num && av_cmp_q(in->info.time_base, in->demuxer.stream->time_base))
        return "frame rate or time base";
    return NULL;
}

static int join_next_file(LFVInput *in, LFVError *err)
{
    const char *name, *difference;
    int ret = find_next_file(in, err);

    if (ret < 0)
        return ret;
    name = av_basename(in->list.files[in->next_file].name);
    in->base = in->end;
    in->demuxer.is_follower = 1;
    if ((ret = open_next_file(in)) < 0)
        return lfv_fail(err, ret == AVERROR_EOF ? EIO : -ret, "'%s' cannot be opened", name);
    if ((difference = find_difference(in)))
        return lfv_fail(err, EINVAL, "'%s' differs from the first file in its %s", name,
                        difference);
    return 0;
}

static int passes_over(const LFVInput *in, int ret, const LFVError *err)
{
    if (ret >= 0 || ret == AVERROR_EOF || ret == AVERROR(ENOMEM) || !in->options->ignore_errors ||
        in->reports_loss || in->was_signalled || atomic_load(&in->interrupted))
        return 0;
    av_log(in->log, AV_LOG_WARNING, "%s. The rest of that file is left out.\n", err->text);
    return 1;
}

static int read_from_pictures(LFVInput *in, AVPacket *packet, LFVError *err)
{
    int ret;

    while (passes_over(in, ret = read_picture(in, packet, err), err))
        av_packet_unref(packet);
    return ret;
}

static int read_from_videos(LFVInput *in, AVPacket *packet, LFVError *err)
{
    int ret;

    while ((ret = ff_lfv_demuxer_read(&in->demuxer, packet, err)) == AVERROR_EOF ||
           passes_over(in, ret, err)) {
        av_packet_unref(packet);
        if ((ret = join_next_file(in, err)) < 0)
            return passes_over(in, ret, err) ? AVERROR_EOF : ret;
    }
    if (ret < 0)
        return ret;
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts = av_sat_add64(packet->pts, in->base);
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts = av_sat_add64(packet->dts, in->base);
    if (!(packet->flags & AV_PKT_FLAG_DISCARD))
        in->end = FFMAX(in->end,
                        av_sat_add64(FFMAX(packet->pts, packet->dts), FFMAX(packet->duration, 1)));
    return 0;
}

static int is_past_duration(const LFVInput *in, const AVPacket *packet)
{
    const LFVInputOptions *o = in->options;

    return o->duration && !o->rate.num &&
           packet->dts > av_rescale_q(o->start + o->duration + REORDER_TIME, AV_TIME_BASE_Q,
                                      in->info.time_base);
}

int ff_lfv_input_read(LFVInput *in, AVPacket *packet, LFVError *err)
{
    const enum AVCodecID codec = in->info.par->codec_id;
    const int ret = (in->info.is_pictures ? read_from_pictures : read_from_videos)(in, packet, err);

    if (in->was_signalled || is_past_duration(in, packet))
        return AVERROR_EOF;
    if (ret < 0 || (codec != AV_CODEC_ID_PGM && codec != AV_CODEC_ID_PPM))
        return ret;
    return ff_lfv_keep_netpbm_levels(packet);
}
