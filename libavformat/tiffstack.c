/*
 * The demuxer tiffstack: a raw frame for each chosen page of a TIFF file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <sys/stat.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/file_open.h"
#include "libavutil/imgutils.h"
#include "libavutil/internal.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "libavutil/parseutils.h"

#include "libavcodec/lavfi-vision/assumed_time.h"
#include "libavcodec/lavfi-vision/stored_picture.h"
#include "libavformat/avformat.h"
#include "libavformat/demux.h"
#include "libavformat/internal.h"
#include "tiff_cursor.h"
#include "tiff_layout.h"

typedef struct TiffStackContext {
    const AVClass *class;
    char *framerate;
    int loop;
    int only_page;
    int points; ///< to the pictures that are stored plainly, and does not read them
    LFVTiffChoice choice;

    AVIOContext *copy;  ///< of an input that cannot seek
    AVIOContext *other; ///< another file of the same recording, if the cursor is in that
    const char *other_name;
    LFVTiffCursor cursor;
    LFVTiffLayout layout;
    LFVTiffSelection selection;

    LFVTiffPage first;
    int size;          ///< of a frame
    int is_contiguous; ///< the pictures lie end to end behind one directory
    int is_untimed;
    int64_t frame; ///< the next to be read
    int64_t pts;
    int error; ///< stays, since a page that follows it would get the wrong number
} TiffStackContext;

/* The first directory may be at the end of the file, far beyond the bytes that a probe is given. */
static int is_camera_raw(const char *filename)
{
    const char *protocol = filename && *filename ? avio_find_protocol_name(filename) : NULL;
    LFVTiffCursor cursor = { 0 };
    AVIOContext *pb = NULL;
    struct stat info;
    int is_raw;

    if (!protocol || strcmp(protocol, "file") != 0)
        return 0;
    is_raw = !stat(filename + (av_strstart(filename, "file:", NULL) ? 5 : 0), &info) &&
             S_ISREG(info.st_mode) && avio_open(&pb, filename, AVIO_FLAG_READ) >= 0 &&
             ff_lfv_tiff_cursor_open(&cursor, NULL, pb, 1) >= 0 &&
             ff_lfv_tiff_is_camera_raw(&cursor.file);
    ff_lfv_tiff_cursor_close(&cursor);
    avio_closep(&pb);
    return is_raw;
}

static int probe(const AVProbeData *data)
{
    const unsigned order = AV_RL16(data->buf);
    const unsigned version = order == TIFF_BIGENDIAN      ? AV_RB16(data->buf + 2)
                             : order == TIFF_LITTLEENDIAN ? AV_RL16(data->buf + 2)
                                                          : 0;

    return (version == TIFF_VERSION_CLASSIC || version == TIFF_VERSION_BIG) &&
                   !is_camera_raw(data->filename)
               ? AVPROBE_SCORE_MAX
               : 0;
}

/* The parts of a TIFF file are in any order, so a pipe is first saved to a file without a name. */
static int copy_input(AVFormatContext *ctx)
{
    TiffStackContext *s = ctx->priv_data;
    AVIOContext *out = NULL;
    uint8_t bytes[1 << 16];
    char *name = NULL;
    int ret = avpriv_tempfile("tiffstack", &name, 0, ctx), closed;

    if (ret < 0)
        return ret;
    close(ret);
    if ((ret = avio_open(&out, name, AVIO_FLAG_WRITE)) >= 0)
        ret = avio_open(&s->copy, name, AVIO_FLAG_READ);
    unlink(name);
    av_free(name);
    while (ret >= 0 && !out->error && (ret = avio_read(ctx->pb, bytes, sizeof(bytes))) > 0)
        avio_write(out, bytes, ret);
    closed = avio_closep(&out);
    if ((ret = ret < 0 && ret != AVERROR_EOF ? ret : closed) < 0)
        av_log(ctx, AV_LOG_ERROR, "The pipe cannot be saved to a temporary file: %s.\n",
               av_err2str(ret));
    return ret;
}

static int open_beside(AVFormatContext *ctx, AVIOContext **pb, const char *name)
{
    const int folder = (int)(av_basename(ctx->url) - ctx->url);
    char *url = av_asprintf("%s%.*s%s", folder ? "" : "file:", folder, ctx->url, name);
    const int ret = url ? ctx->io_open(ctx, pb, url, AVIO_FLAG_READ, NULL) : AVERROR(ENOMEM);

    if (ret < 0)
        av_log(ctx, AV_LOG_ERROR,
               "A part of the recording is in '%s', which cannot be opened: %s. position=all gives "
               "the pages of this file alone.\n",
               name, av_err2str(ret));
    av_free(url);
    return ret;
}

/* Puts the cursor in another file of the recording, or without a name in the one that was opened.
 */
static int open_part(AVFormatContext *ctx, const char *name, int counts_thumbnails)
{
    TiffStackContext *s = ctx->priv_data;
    AVIOContext *own = s->copy ? s->copy : ctx->pb;
    int ret;

    ff_lfv_tiff_cursor_close(&s->cursor);
    ff_format_io_close(ctx, &s->other);
    s->other_name = name;
    if (name && (ret = open_beside(ctx, &s->other, name)) < 0)
        return ret;
    return ff_lfv_tiff_cursor_open(&s->cursor, ctx, name ? s->other : own, counts_thumbnails);
}

/* OME may keep the description of a recording in its first file, or in an XML file beside it. */
static int read_layout_from(AVFormatContext *ctx, const char *name)
{
    TiffStackContext *s = ctx->priv_data;
    LFVTiffCursor cursor = { 0 };
    AVIOContext *pb = NULL;
    AVBPrint xml;
    int ret = open_beside(ctx, &pb, name);

    av_bprint_init(&xml, 0, INT_MAX);
    if (ret >= 0 && av_match_ext(name, "ome,xml")) {
        if ((ret = avio_read_to_bprint(pb, &xml, INT_MAX)) >= 0)
            ret = ff_lfv_tiff_read_ome(ctx, &s->layout, xml.str, s->choice.position);
    } else if (ret >= 0 && (ret = ff_lfv_tiff_cursor_open(&cursor, ctx, pb, 1)) >= 0) {
        ret = ff_lfv_tiff_read_layout(&s->layout, &cursor.file, s->choice.position);
        av_bprintf(&s->layout.files, "%s/", name);
    }
    for (int i = 0; ret >= 0 && i < s->layout.nb_runs; i++)
        if (!s->layout.runs[i].file && !(s->layout.runs[i].file = av_strdup(name)))
            ret = AVERROR(ENOMEM);
    av_bprint_finalize(&xml, NULL);
    ff_lfv_tiff_cursor_close(&cursor);
    ff_format_io_close(ctx, &pb);
    return ret;
}

static int read_layout(AVFormatContext *ctx)
{
    TiffStackContext *s = ctx->priv_data;
    char *elsewhere = NULL;
    int ret = open_part(ctx, NULL, 0);

    /* A file that has nothing but thumbnails is read for those. */
    if (ret >= 0 && (ret = ff_lfv_tiff_cursor_go(&s->cursor, 0)) == AVERROR_EOF)
        ret = open_part(ctx, NULL, 1);
    if (ret < 0 ||
        (ret = ff_lfv_tiff_read_layout(&s->layout, &s->cursor.file, s->choice.position)) < 0 ||
        !s->layout.metadata_file)
        return ret;
    FFSWAP(char *, elsewhere, s->layout.metadata_file);
    ff_lfv_tiff_layout_uninit(&s->layout);
    ff_lfv_tiff_layout_init(&s->layout);
    ret = read_layout_from(ctx, elsewhere);
    av_free(elsewhere);
    return ret;
}

static int go_to(AVFormatContext *ctx, const LFVTiffPlace *place)
{
    TiffStackContext *s = ctx->priv_data;
    int ret = 0;

    /* OME numbers all directories. */
    if (s->layout.nb_runs &&
        (!s->cursor.counts_thumbnails ||
         strcmp(av_x_if_null(place->file, ""), av_x_if_null(s->other_name, "")) != 0))
        ret = open_part(ctx, place->file, 1);
    if (ret >= 0 && s->is_contiguous)
        return place->is_promised ? 0 : AVERROR_EOF;
    if (ret >= 0)
        ret = ff_lfv_tiff_cursor_go(&s->cursor, place->page);
    return ret == AVERROR_EOF && place->is_promised ? AVERROR_INVALIDDATA : ret;
}

/* Positions may differ in size and depth, so the first page of the chosen one is described. */
static int describe_first_page(AVFormatContext *ctx)
{
    TiffStackContext *s = ctx->priv_data;
    const LFVTiffRun *run = s->layout.runs;
    const LFVTiffFile *file = &s->cursor.file;
    int ret = run ? go_to(ctx, &(LFVTiffPlace){ run->file, run->page, .is_promised = 1 }) : 0;

    if (ret < 0)
        return ret;
    if (ff_lfv_tiff_is_camera_raw(file)) {
        av_log(ctx, AV_LOG_ERROR, "This is a raw photograph. Read it as the format tiff_pipe.\n");
        return AVERROR(EINVAL);
    }
    if ((ret = ff_lfv_tiff_describe(file, &s->first)) < 0)
        return ret;
    s->is_contiguous = !run && s->layout.promised > 1 && TIFFLastDirectory(file->tiff) &&
                       ff_lfv_tiff_can_be_contiguous(file, &s->first);
    s->size = av_image_get_buffer_size(s->first.pix_fmt, (int)s->first.w, (int)s->first.h, 1);
    return FFMIN(s->size, 0);
}

static int choose_rate(AVFormatContext *ctx, AVRational *rate)
{
    TiffStackContext *s = ctx->priv_data;
    const double interval = s->selection.interval;

    if (s->framerate) {
        const int ret = av_parse_video_rate(rate, s->framerate);

        if (ret < 0)
            av_log(ctx, AV_LOG_ERROR,
                   "framerate: '%s' is not a frame rate. Give a number such as 25 or 30000/1001.\n",
                   s->framerate);
        return ret;
    }
    /* An interval of 0.03333333 stands for 30 frames a second. */
    *rate = av_inv_q(av_d2q(interval, UINT16_MAX));
    if (!(fabs(av_q2d(*rate) * interval - 1) < 1e-6))
        *rate = av_inv_q(av_d2q(interval, INT_MAX));
    if ((s->is_untimed = !rate->num || !rate->den))
        *rate = (AVRational){ LFV_ASSUMED_RATE, 1 };
    return 0;
}

static int add_stream(AVFormatContext *ctx)
{
    const TiffStackContext *s = ctx->priv_data;
    const LFVTiffLayout *layout = &s->layout;
    AVStream *stream = avformat_new_stream(ctx, NULL);
    const int ret = stream ? choose_rate(ctx, &stream->r_frame_rate) : AVERROR(ENOMEM);

    if (ret < 0)
        return ret;
    stream->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    stream->codecpar->codec_id = AV_CODEC_ID_RAWVIDEO;
    stream->codecpar->format = s->first.pix_fmt;
    stream->codecpar->width = (int)s->first.w;
    stream->codecpar->height = (int)s->first.h;
    stream->avg_frame_rate = stream->r_frame_rate;
    avpriv_set_pts_info(stream, 64, stream->r_frame_rate.den, stream->r_frame_rate.num);
    if (layout->files.len)
        return av_dict_set(&ctx->metadata, "other_files", layout->files.str, 0);
    if (layout->promised == 1 && s->first.channels == 1 && TIFFLastDirectory(s->cursor.file.tiff))
        stream->nb_frames = 1;
    return 0;
}

static int read_header(AVFormatContext *ctx)
{
    TiffStackContext *s = ctx->priv_data;
    int ret;

    if (s->only_page)
        s->choice = (LFVTiffChoice){ LFV_ALL, LFV_ALL, LFV_ALL };
    ff_lfv_tiff_layout_init(&s->layout);
    if ((!(ctx->pb->seekable & AVIO_SEEKABLE_NORMAL) && (ret = copy_input(ctx)) < 0) ||
        (ret = read_layout(ctx)) < 0 || (ret = describe_first_page(ctx)) < 0 ||
        (ret = ff_lfv_tiff_select(ctx, &s->selection, &s->layout, &s->choice, s->first.channels)) <
            0)
        return ret;
    return add_stream(ctx);
}

static int add_side_data(const TiffStackContext *s, const LFVTiffPage *page, AVPacket *packet)
{
    char number[24];
    const size_t length = snprintf(number, sizeof(number), "%" PRId64, s->pts) + 1;
    int32_t matrix[9];
    uint8_t *data;

    if (ff_lfv_tiff_display_matrix(page, matrix)) {
        if (!(data = av_packet_new_side_data(packet, AV_PKT_DATA_DISPLAYMATRIX, sizeof(matrix))))
            return AVERROR(ENOMEM);
        memcpy(data, matrix, sizeof(matrix));
    }
    if (!s->is_untimed)
        return 0;
    if (!(data = av_packet_new_side_data(packet, AV_PKT_DATA_STRINGS_METADATA,
                                         sizeof(LFV_ASSUMED_TIME_KEY) + length)))
        return AVERROR(ENOMEM);
    memcpy(data, LFV_ASSUMED_TIME_KEY, sizeof(LFV_ASSUMED_TIME_KEY));
    memcpy(data + sizeof(LFV_ASSUMED_TIME_KEY), number, length);
    return 0;
}

static int read_samples(AVFormatContext *ctx, const LFVTiffPage *page, const LFVTiffPlace *place,
                        AVPacket *packet)
{
    TiffStackContext *s = ctx->priv_data;
    LFVTiffFile *file = &s->cursor.file;
    const int later = s->is_contiguous ? (int)place->page : 0;
    const uint64_t offset =
        s->points && !s->copy && !s->other ? ff_lfv_tiff_plain_offset(file, page, later) : 0;
    uint8_t *data[4];
    int linesize[4], ret;

    if (offset)
        return ff_lfv_point_to_picture(
            packet, ctx->url,
            (LFVStoredPicture){ (int64_t)offset, s->size,
                                TIFFIsByteSwapped(file->tiff) && page->bits > 8 ? page->bits / 8
                                                                                : 0 });
    if ((ret = av_new_packet(packet, s->size)) < 0 ||
        (ret = av_image_fill_arrays(data, linesize, packet->data, page->pix_fmt, (int)page->w,
                                    (int)page->h, 1)) < 0)
        return ret;
    return ff_lfv_tiff_read(file, page, later, place->channel, data, linesize);
}

static int read_picture(AVFormatContext *ctx, const LFVTiffPlace *place, AVPacket *packet)
{
    TiffStackContext *s = ctx->priv_data;
    LFVTiffPage page;
    int ret = ff_lfv_tiff_describe(&s->cursor.file, &page);

    if (ret < 0)
        return ret;
    if (page.w != s->first.w || page.h != s->first.h || page.pix_fmt != s->first.pix_fmt ||
        page.channels != s->first.channels) {
        av_log(ctx, AV_LOG_ERROR, "Page %" PRId64 " has another size or depth than the first.\n",
               place->page + 1);
        return AVERROR(EINVAL);
    }
    ret = read_samples(ctx, &page, place, packet);
    return ret < 0 ? ret : add_side_data(s, &page, packet);
}

static int read_frame(AVFormatContext *ctx, AVPacket *packet)
{
    TiffStackContext *s = ctx->priv_data;
    LFVTiffPlace place;
    int ret;

    if (s->only_page && s->frame)
        return AVERROR_EOF;
    ret = ff_lfv_tiff_locate(ctx, &place, &s->layout, &s->selection,
                             s->only_page ? s->only_page - 1 : s->frame);
    if (ret >= 0 && (ret = go_to(ctx, &place)) >= 0)
        ret = read_picture(ctx, &place, packet);
    if (ret == AVERROR_INVALIDDATA)
        av_log(ctx, AV_LOG_ERROR, "'%s' is truncated or damaged at page %" PRId64 ".\n",
               place.file ? place.file : ctx->url, place.page + 1);
    s->frame += ret >= 0;
    return ret;
}

/* How many frames a loop has is not known, so the caller reads on from the first to its time. */
static int read_seek(AVFormatContext *ctx, int stream, int64_t time, int flags)
{
    TiffStackContext *s = ctx->priv_data;

    s->frame = s->pts = s->loop ? 0 : av_clip64(time, 0, INT_MAX);
    return 0;
}

static int read_packet(AVFormatContext *ctx, AVPacket *packet)
{
    TiffStackContext *s = ctx->priv_data;
    int ret = s->error < 0 ? s->error : read_frame(ctx, packet);

    if (ret == AVERROR_EOF && s->loop) {
        s->frame = 0;
        ret = read_frame(ctx, packet);
    }
    s->error = ret == AVERROR_EOF ? 0 : ret;
    if (ret < 0)
        return ret;
    packet->pts = packet->dts = s->pts++;
    packet->duration = 1;
    packet->flags |= AV_PKT_FLAG_KEY;
    return 0;
}

static int read_close(AVFormatContext *ctx)
{
    TiffStackContext *s = ctx->priv_data;

    ff_lfv_tiff_cursor_close(&s->cursor);
    ff_lfv_tiff_layout_uninit(&s->layout);
    ff_format_io_close(ctx, &s->other);
    avio_closep(&s->copy);
    return 0;
}

// clang-format off
#define OFFSET(x) offsetof(TiffStackContext, x)
#define FLAGS     AV_OPT_FLAG_DECODING_PARAM
static const AVOption options[] = {
    { "framerate", "frames a second, in place of the file's own", OFFSET(framerate),       AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0,       FLAGS },
    { "loop",      "start again after the last page",             OFFSET(loop),            AV_OPT_TYPE_BOOL,   { .i64 = 0 },    0, 1,       FLAGS },
    { "page",      "give only this page, from 1 (0: all)",        OFFSET(only_page),       AV_OPT_TYPE_INT,    { .i64 = 0 },    0, INT_MAX, FLAGS },
    { "channel",   "the channel of a hyperstack, from 1",         OFFSET(choice.channel),  AV_OPT_TYPE_INT,    { .i64 = LFV_UNCHOSEN }, LFV_ALL, INT_MAX, FLAGS, .unit = "axis" },
    { "slice",     "the slice of a hyperstack, from 1",           OFFSET(choice.slice),    AV_OPT_TYPE_INT,    { .i64 = LFV_UNCHOSEN }, LFV_ALL, INT_MAX, FLAGS, .unit = "axis" },
    { "position",  "the position of a hyperstack, from 1",        OFFSET(choice.position), AV_OPT_TYPE_INT,    { .i64 = LFV_UNCHOSEN }, LFV_ALL, INT_MAX, FLAGS, .unit = "axis" },
    { "points",    "for the decode filter: tell where pictures are stored", OFFSET(points), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, 0 },
    { "untimed",   "the file states no frame rate",               OFFSET(is_untimed),      AV_OPT_TYPE_BOOL,   { .i64 = 0 },    0, 1,       FLAGS | AV_OPT_FLAG_EXPORT | AV_OPT_FLAG_READONLY },
    { "all",       "each in turn",                                0,                       AV_OPT_TYPE_CONST,  { .i64 = LFV_ALL },      0,       0,       FLAGS, .unit = "axis" },
    { NULL }
};
// clang-format on

static const AVClass tiffstack_class = {
    .class_name = "tiffstack",
    .item_name = av_default_item_name,
    .option = options,
    .version = LIBAVUTIL_VERSION_INT,
};

const FFInputFormat ff_tiffstack_demuxer = {
    .p.name = "tiffstack",
    .p.long_name = NULL_IF_CONFIG_SMALL("TIFF stack, by libtiff"),
    .p.priv_class = &tiffstack_class,
    .priv_data_size = sizeof(TiffStackContext),
    .flags_internal = FF_INFMT_FLAG_INIT_CLEANUP,
    .read_probe = probe,
    .read_header = read_header,
    .read_packet = read_packet,
    .read_seek = read_seek,
    .read_close = read_close,
};
