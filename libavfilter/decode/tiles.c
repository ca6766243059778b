/*
 * Joins an AVIF or HEIC picture whose tiles are streams of their own, into one raw frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavcodec/avcodec.h"
#include "libavutil/imgutils.h"

#include "demuxer.h"

/* FFmpeg 7.1 does not say how such a picture is turned. */
#if LIBAVFORMAT_VERSION_MAJOR > 61

static int decode_tile(AVFrame *tile, const AVCodecParameters *par, const AVPacket *packet)
{
    const AVCodec *kind = avcodec_find_decoder(par->codec_id);
    AVCodecContext *codec = avcodec_alloc_context3(kind);
    int ret = !kind    ? AVERROR_DECODER_NOT_FOUND
              : !codec ? AVERROR(ENOMEM)
                       : avcodec_parameters_to_context(codec, par);

    if (ret >= 0)
        codec->err_recognition = AV_EF_EXPLODE;
    if (ret >= 0 && (ret = avcodec_open2(codec, kind, NULL)) >= 0 &&
        (ret = avcodec_send_packet(codec, packet)) >= 0 &&
        (ret = avcodec_send_packet(codec, NULL)) >= 0)
        ret = avcodec_receive_frame(codec, tile);
    avcodec_free_context(&codec);
    return ret == AVERROR_EOF || tile->decode_error_flags ? AVERROR_INVALIDDATA : ret;
}

/* Makes a view of a rectangle, which must lie within the frame. */
static int view(AVFrame *part, const AVFrame *frame, int x, int y, int w, int h)
{
    int ret;

    av_frame_unref(part);
    if (x < 0 || y < 0 || w > frame->width - x || h > frame->height - y)
        return AVERROR_INVALIDDATA;
    if ((ret = av_frame_ref(part, frame)) < 0)
        return ret;
    part->crop_left = x;
    part->crop_top = y;
    part->crop_right = frame->width - x - w;
    part->crop_bottom = frame->height - y - h;
    return av_frame_apply_cropping(part, AV_FRAME_CROP_UNALIGNED);
}

typedef struct Joiner {
    const AVStreamGroup *group;
    AVFrame *canvas, *tile, *part;
    int64_t area; ///< that tiles have covered
} Joiner;

static int paste(Joiner *j, int x, int y)
{
    const AVStreamGroupTileGrid *grid = j->group->params.tile_grid;
    int ret;

    if (!j->canvas->buf[0]) {
        j->canvas->format = j->tile->format;
        j->canvas->width = grid->coded_width;
        j->canvas->height = grid->coded_height;
        j->canvas->colorspace = j->tile->colorspace;
        j->canvas->color_range = j->tile->color_range;
        j->canvas->chroma_location = j->tile->chroma_location;
        if ((ret = av_frame_get_buffer(j->canvas, 0)) < 0)
            return ret;
        for (int i = 0; i < AV_NUM_DATA_POINTERS && j->canvas->buf[i]; i++)
            memset(j->canvas->buf[i]->data, 0, j->canvas->buf[i]->size);
    }
    j->area += (int64_t)j->tile->width * j->tile->height;
    ret = view(j->part, j->canvas, x, y, j->tile->width, j->tile->height);
    return ret < 0 ? ret : av_frame_copy(j->part, j->tile);
}

static int paste_tiles(Joiner *j, AVFormatContext *format, AVPacket *packet)
{
    const AVStreamGroupTileGrid *grid = j->group->params.tile_grid;
    int ret;

    while ((ret = av_read_frame(format, packet)) >= 0) {
        for (unsigned i = 0; ret >= 0 && i < grid->nb_tiles; i++) {
            const AVStream *stream = j->group->streams[grid->offsets[i].idx];

            if (stream->index == packet->stream_index &&
                (ret = decode_tile(j->tile, stream->codecpar, packet)) >= 0)
                ret = paste(j, grid->offsets[i].horizontal, grid->offsets[i].vertical);
        }
        av_packet_unref(packet);
        if (ret < 0)
            return ret;
    }
    if (ret != AVERROR_EOF)
        return ret;
    return j->area && j->area == (int64_t)grid->coded_width * grid->coded_height
               ? view(j->part, j->canvas, grid->horizontal_offset, grid->vertical_offset,
                      grid->width, grid->height)
               : AVERROR_INVALIDDATA;
}

/* The first tile's stream comes to stand for the whole picture. */
static int describe_picture(AVCodecParameters *par, const Joiner *j)
{
    const AVStreamGroupTileGrid *grid = j->group->params.tile_grid;
    const AVCodecParameters whole = {
        .codec_type = AVMEDIA_TYPE_VIDEO,
        .codec_id = AV_CODEC_ID_RAWVIDEO,
        .format = j->part->format,
        .width = j->part->width,
        .height = j->part->height,
        .color_range = j->part->color_range,
        .color_space = j->part->colorspace,
        .color_primaries = par->color_primaries,
        .color_trc = par->color_trc,
        .chroma_location = j->part->chroma_location,
        .sample_aspect_ratio = par->sample_aspect_ratio,
        .framerate = par->framerate,
        .coded_side_data = grid->coded_side_data,
        .nb_coded_side_data = grid->nb_coded_side_data,
    };

    return avcodec_parameters_copy(par, &whole);
}

static int pack_picture(AVPacket *packet, const AVFrame *frame)
{
    int ret = av_image_get_buffer_size(frame->format, frame->width, frame->height, 1);

    if (ret < 0 || (ret = av_new_packet(packet, ret)) < 0)
        return ret;
    packet->pts = packet->dts = 0;
    packet->duration = 1;
    packet->flags = AV_PKT_FLAG_KEY;
    return av_image_copy_to_buffer(packet->data, packet->size, (const uint8_t *const *)frame->data,
                                   frame->linesize, frame->format, frame->width, frame->height, 1);
}

int ff_lfv_join_tiles(LFVDemuxer *d, const AVStreamGroup *group)
{
    Joiner j = { group, av_frame_alloc(), av_frame_alloc(), av_frame_alloc() };
    int ret = (d->joined = av_packet_alloc()) && j.canvas && j.tile && j.part
                  ? paste_tiles(&j, d->format, d->joined)
                  : AVERROR(ENOMEM);

    if (ret >= 0 && (ret = pack_picture(d->joined, j.part)) >= 0) {
        d->stream = group->streams[0];
        ret = describe_picture(d->stream->codecpar, &j);
    }
    if (ret < 0)
        av_log(d->log, AV_LOG_ERROR, "The tiles of '%s' cannot be joined: %s.\n", d->format->url,
               av_err2str(ret));
    av_frame_free(&j.canvas);
    av_frame_free(&j.tile);
    av_frame_free(&j.part);
    return ret;
}

#else

int ff_lfv_join_tiles(LFVDemuxer *d, const AVStreamGroup *group)
{
    av_log(d->log, AV_LOG_ERROR, "'%s' is a picture in tiles, which needs FFmpeg 8.1 or later.\n",
           d->format->url);
    return AVERROR_PATCHWELCOME;
}

#endif
