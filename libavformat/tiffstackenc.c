/*
 * The muxer tiffstack: a page for each frame, described as ImageJ describes its own stacks.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/imgutils.h"
#include "libavutil/internal.h"
#include "libavutil/opt.h"

#include "libavcodec/lavfi-vision/assumed_time.h"
#include "libavcodec/lavfi-vision/tiff_directory.h"
#include "libavformat/avformat.h"
#include "libavformat/mux.h"

/* Rounded timestamps differ by less than this, and a lost frame by more. */
#define MOST_JITTER 1.25

typedef struct TiffStackMuxContext {
    const AVClass *class;
    int update;

    LFVTiffPicture picture;
    int size; ///< of a picture
    int64_t nb_pages;
    int64_t first_pts, last_pts, shortest_step, longest_step;
    int was_untimed; ///< the frames come from a file that stated no rate
} TiffStackMuxContext;

static int init(AVFormatContext *ctx)
{
    TiffStackMuxContext *s = ctx->priv_data;
    const AVCodecParameters *par = ctx->streams[0]->codecpar;

    s->picture = (LFVTiffPicture){ par->format, par->width, par->height };
    s->size = av_image_get_buffer_size(par->format, par->width, par->height, 1);
    s->shortest_step = INT64_MAX;
    if (ctx->pb->seekable & AVIO_SEEKABLE_NORMAL)
        return FFMIN(s->size, 0);
    av_log(ctx, AV_LOG_ERROR, "A TIFF stack cannot be written to a pipe. Name a file.\n");
    return AVERROR(EINVAL);
}

static int is_evenly_timed(const TiffStackMuxContext *s)
{
    return s->nb_pages < 2 || (double)s->longest_step <= MOST_JITTER * (double)s->shortest_step;
}

/* In seconds, or 0 if there is no true one. */
static double frame_interval(const AVFormatContext *ctx)
{
    const TiffStackMuxContext *s = ctx->priv_data;
    double interval;

    if (s->nb_pages < 2 || !is_evenly_timed(s))
        return 0;
    interval = (double)(s->last_pts - s->first_pts) / (double)(s->nb_pages - 1) *
               av_q2d(ctx->streams[0]->time_base);
    return s->was_untimed && fabs(interval * LFV_ASSUMED_RATE - 1) < 1e-6 ? 0 : interval;
}

static int write_head(AVFormatContext *ctx, uint32_t second_directory)
{
    const TiffStackMuxContext *s = ctx->priv_data;
    const double interval = frame_interval(ctx);
    char description[LFV_TIFF_DESCRIPTION_SIZE] = "";
    uint8_t head[LFV_TIFF_HEAD_SIZE];
    const int64_t ret = avio_seek(ctx->pb, 0, SEEK_SET);

    if (ret < 0)
        return (int)ret;
    if (s->nb_pages > 1)
        snprintf(description, sizeof(description),
                 "ImageJ=1.11a\nimages=%" PRId64 "\nframes=%" PRId64 "\n", s->nb_pages,
                 s->nb_pages);
    /* As two whole numbers, so that no locale can put a comma between them. */
    if (interval > 0 && interval < INT_MAX)
        av_strlcatf(description, sizeof(description), "finterval=%d.%015" PRId64 "\n",
                    (int)interval,
                    FFMIN((int64_t)llround(fmod(interval, 1) * 1e15), INT64_C(999999999999999)));
    ff_lfv_tiff_put_head(head, &s->picture, description, second_directory);
    avio_write(ctx->pb, head, sizeof(head));
    return 0;
}

static int64_t picture_offset(const TiffStackMuxContext *s, int64_t page)
{
    return LFV_TIFF_HEAD_SIZE + page * s->size;
}

static int is_from_tiffpage(const TiffStackMuxContext *s, const AVPacket *packet)
{
    uint8_t head[LFV_TIFF_HEAD_SIZE];

    ff_lfv_tiff_put_head(head, &s->picture, "", 0);
    return packet->size == picture_offset(s, 1) && !memcmp(packet->data, head, sizeof(head));
}

/* The head counts each page as it comes, so that a run that is killed leaves a whole stack. */
static int write_packet(AVFormatContext *ctx, AVPacket *packet)
{
    TiffStackMuxContext *s = ctx->priv_data;
    int64_t ret;

    if (!is_from_tiffpage(s, packet)) {
        av_log(ctx, AV_LOG_ERROR,
               "A TIFF stack takes frames of one size from the encoder tiffpage. For another "
               "encoder, add -f image2.\n");
        return AVERROR(EINVAL);
    }
    if (s->update)
        s->nb_pages = 0;
    if (s->nb_pages) {
        s->shortest_step = FFMIN(s->shortest_step, packet->pts - s->last_pts);
        s->longest_step = FFMAX(s->longest_step, packet->pts - s->last_pts);
    } else {
        s->first_pts = packet->pts;
    }
    s->last_pts = packet->pts;
    s->was_untimed |= !!av_packet_get_side_data(packet, AV_PKT_DATA_STRINGS_METADATA, NULL);
    if ((ret = avio_seek(ctx->pb, picture_offset(s, s->nb_pages++), SEEK_SET)) < 0)
        return (int)ret;
    avio_write(ctx->pb, packet->data + LFV_TIFF_HEAD_SIZE, s->size);
    return write_head(ctx, 0);
}

static int write_trailer(AVFormatContext *ctx)
{
    const TiffStackMuxContext *s = ctx->priv_data;
    const int64_t start = FFALIGN(picture_offset(s, s->nb_pages), 2);
    int64_t ret;

    if (!is_evenly_timed(s))
        av_log(ctx, AV_LOG_WARNING,
               "The frames are not evenly timed, so the stack states no frame interval.\n");
    /* Past 4 GB a stack has its first directory alone, as ImageJ's own have. */
    if (s->nb_pages < 2 || start + s->nb_pages * LFV_TIFF_DIRECTORY_SIZE > UINT32_MAX)
        return 0;
    if ((ret = avio_seek(ctx->pb, start, SEEK_SET)) < 0)
        return (int)ret;
    for (int64_t page = 1; page < s->nb_pages; page++) {
        uint8_t directory[LFV_TIFF_DIRECTORY_SIZE];

        ff_lfv_tiff_put_directory(directory, &s->picture, picture_offset(s, page),
                                  page + 1 < s->nb_pages ? start + page * sizeof(directory) : 0);
        avio_write(ctx->pb, directory, sizeof(directory));
    }
    return write_head(ctx, start);
}

// clang-format off
static const AVOption options[] = {
    { "update", "keep only the last frame", offsetof(TiffStackMuxContext, update), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, AV_OPT_FLAG_ENCODING_PARAM },
    { NULL }
};
// clang-format on

static const AVClass tiffstack_muxer_class = {
    .class_name = "tiffstack muxer",
    .item_name = av_default_item_name,
    .option = options,
    .version = LIBAVUTIL_VERSION_INT,
};

const FFOutputFormat ff_tiffstack_muxer = {
    .p.name = "tiffstack",
    .p.long_name = NULL_IF_CONFIG_SMALL("TIFF stack"),
    .p.extensions = "tif,tiff",
    .p.video_codec = AV_CODEC_ID_TIFF,
    .p.flags = AVFMT_VARIABLE_FPS,
    .p.priv_class = &tiffstack_muxer_class,
    .priv_data_size = sizeof(TiffStackMuxContext),
    .flags_internal = FF_OFMT_FLAG_MAX_ONE_OF_EACH | FF_OFMT_FLAG_ONLY_DEFAULT_CODECS,
    .init = init,
    .write_packet = write_packet,
    .write_trailer = write_trailer,
};
