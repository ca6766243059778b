/*
 * The demuxer tiffstack: a raw frame for each page of a TIFF file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <sys/stat.h>

#include "libavutil/avstring.h"
#include "libavutil/imgutils.h"
#include "libavutil/internal.h"
#include "libavutil/opt.h"

#include "libavformat/avformat.h"
#include "libavformat/demux.h"
#include "libavformat/internal.h"
#include "tiff_page.h"

typedef struct TiffStackContext {
    const AVClass *class;
    AVRational framerate;
    int loop;
    int only_page;

    TIFF *tiff;
    LFVTiffPage first;
    int size;         ///< of a frame
    int64_t promised; ///< pages, by the first one's description
    int64_t position; ///< of the pictures, if they lie end to end behind one directory; else 0
    int64_t page;     ///< the next to be read
    int64_t pts;
    int error; ///< stays, since a page that follows it would get the wrong number
} TiffStackContext;

static tmsize_t read_bytes(thandle_t pb, void *data, tmsize_t size)
{
    const int ret = avio_read(pb, data, (int)FFMIN(size, INT_MAX));

    return FFMAX(ret, 0);
}

static toff_t seek_to(thandle_t pb, toff_t offset, int whence)
{
    return avio_seek(pb, (int64_t)offset, whence);
}

static toff_t size_of(thandle_t pb)
{
    return avio_size(pb);
}

static int leave_open(thandle_t pb)
{
    return 0;
}

static int log_error(TIFF *tiff, void *log, const char *module, const char *format, va_list args)
{
    char text[256];

    vsnprintf(text, sizeof(text), format, args);
    if (log)
        av_log(log, AV_LOG_ERROR, "libtiff: %s.\n", text);
    return 1;
}

/* libtiff's warnings are of tags that it does not know, which every microscope has. */
static TIFF *open_tiff(AVIOContext *pb, void *log)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFF *tiff;

    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, log_error, log);
    TIFFOpenOptionsSetWarningHandlerExtR(options, log_error, NULL);
    tiff = TIFFClientOpenExt("input", "rm", pb, read_bytes, read_bytes, seek_to, leave_open,
                             size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

/* A single picture for the eye, in colour or of under 8 bits, is left to FFmpeg's own decoder. */
static int is_for_measuring(TIFF *tiff)
{
    const LFVTiffPage page = ff_lfv_tiff_describe(tiff);
    const int is_gray =
        page.samples == 1 && page.bits >= 8 && page.photometric <= PHOTOMETRIC_MINISBLACK;
    uint8_t *dng_version;

    return !TIFFGetField(tiff, TIFFTAG_DNGVERSION, &dng_version) &&
           (is_gray || !TIFFLastDirectory(tiff) || TIFFIsBigTIFF(tiff) ||
            ff_lfv_tiff_promised_pages(tiff, &page) > 1);
}

/* The first directory may be at the end of the file, far beyond the bytes that a probe is given. */
static int probe(const AVProbeData *data)
{
    const char *protocol =
        data->filename && *data->filename ? avio_find_protocol_name(data->filename) : NULL;
    AVIOContext *pb = NULL;
    TIFF *tiff = NULL;
    struct stat info;
    int score = 0;

    if ((memcmp(data->buf, "II", 2) != 0 && memcmp(data->buf, "MM", 2) != 0) || !protocol ||
        strcmp(protocol, "file") != 0)
        return 0;
    if (!stat(data->filename + (av_strstart(data->filename, "file:", NULL) ? 5 : 0), &info) &&
        S_ISREG(info.st_mode) && avio_open(&pb, data->filename, AVIO_FLAG_READ) >= 0 &&
        (tiff = open_tiff(pb, NULL))) {
        score = is_for_measuring(tiff) ? AVPROBE_SCORE_MAX : 0;
        TIFFClose(tiff);
    }
    avio_closep(&pb);
    return score;
}

static int read_header(AVFormatContext *ctx)
{
    TiffStackContext *s = ctx->priv_data;
    AVStream *stream = avformat_new_stream(ctx, NULL);
    uint16_t compression = 0;

    if (!stream)
        return AVERROR(ENOMEM);
    if (!(s->tiff = open_tiff(ctx->pb, ctx)))
        return AVERROR_INVALIDDATA;
    s->first = ff_lfv_tiff_describe(s->tiff);
    if (s->first.refusal) {
        av_log(ctx, AV_LOG_ERROR,
               "The file has %s. Save it as unsigned gray or RGB of 8 to 16 bits.\n",
               s->first.refusal);
        return AVERROR(EINVAL);
    }
    if ((s->size =
             av_image_get_buffer_size(s->first.pix_fmt, (int)s->first.w, (int)s->first.h, 1)) < 0)
        return s->size;
    s->promised = ff_lfv_tiff_promised_pages(s->tiff, &s->first);
    TIFFGetFieldDefaulted(s->tiff, TIFFTAG_COMPRESSION, &compression);
    if (s->promised > 1 && TIFFLastDirectory(s->tiff) && compression == COMPRESSION_NONE &&
        !TIFFIsTiled(s->tiff) && s->first.bits % 8 == 0 &&
        (s->first.samples == 1 || s->first.planar_config == PLANARCONFIG_CONTIG))
        s->position = (int64_t)TIFFGetStrileOffset(s->tiff, 0);
    stream->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    stream->codecpar->codec_id = AV_CODEC_ID_RAWVIDEO;
    stream->codecpar->format = s->first.pix_fmt;
    stream->codecpar->width = (int)s->first.w;
    stream->codecpar->height = (int)s->first.h;
    stream->avg_frame_rate = stream->r_frame_rate = s->framerate;
    avpriv_set_pts_info(stream, 64, s->framerate.den, s->framerate.num);
    return 0;
}

static int is_thumbnail(TIFF *tiff)
{
    uint32_t type = 0;

    return TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &type) && type & FILETYPE_REDUCEDIMAGE;
}

static int next_directory(AVFormatContext *ctx)
{
    const TiffStackContext *s = ctx->priv_data;
    LFVTiffPage page;

    do {
        if (TIFFLastDirectory(s->tiff))
            return s->page < s->promised ? AVERROR_INVALIDDATA : AVERROR_EOF;
        if (!TIFFReadDirectory(s->tiff))
            return AVERROR_INVALIDDATA;
    } while (is_thumbnail(s->tiff));
    page = ff_lfv_tiff_describe(s->tiff);
    if (!page.refusal && page.w == s->first.w && page.h == s->first.h &&
        page.pix_fmt == s->first.pix_fmt)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "Page %" PRId64 " has another size or depth than the first.\n",
           s->page + 1);
    return AVERROR(EINVAL);
}

static int read_without_directory(AVFormatContext *ctx, uint8_t *data)
{
    const TiffStackContext *s = ctx->priv_data;

    if (s->page == s->promised)
        return AVERROR_EOF;
    if (avio_seek(ctx->pb, s->position + s->page * s->size, SEEK_SET) < 0 ||
        avio_read(ctx->pb, data, s->size) != s->size)
        return AVERROR_INVALIDDATA;
    if (TIFFIsByteSwapped(s->tiff) && s->first.bits == 16)
        TIFFSwabArrayOfShort((uint16_t *)data, s->size / 2);
    if (TIFFIsByteSwapped(s->tiff) && s->first.bits == 32)
        TIFFSwabArrayOfLong((uint32_t *)data, s->size / 4);
    return 0;
}

static int read_page(AVFormatContext *ctx, uint8_t *data)
{
    TiffStackContext *s = ctx->priv_data;
    int ret = s->only_page && s->page == s->only_page ? AVERROR_EOF : 0;

    for (int more = 1; ret >= 0 && more; more = s->page < s->only_page) {
        if (s->position)
            ret = read_without_directory(ctx, data);
        else if (!s->page || (ret = next_directory(ctx)) >= 0)
            ret = ff_lfv_tiff_read(s->tiff, &s->first, data);
        s->page += ret >= 0;
    }
    if (ret == AVERROR_INVALIDDATA)
        av_log(ctx, AV_LOG_ERROR, "The file is truncated or damaged at page %" PRId64 ".\n",
               s->page + 1);
    return ret;
}

/* Goes back to the first page, from which the caller reads on to the time that it wants. */
static int read_seek(AVFormatContext *ctx, int stream, int64_t time, int flags)
{
    TiffStackContext *s = ctx->priv_data;

    s->page = s->pts = 0;
    return TIFFSetDirectory(s->tiff, 0) ? 0 : AVERROR_INVALIDDATA;
}

static int read_packet(AVFormatContext *ctx, AVPacket *packet)
{
    TiffStackContext *s = ctx->priv_data;
    int ret = s->error < 0 ? s->error : av_new_packet(packet, s->size);

    if (ret >= 0 && (ret = read_page(ctx, packet->data)) == AVERROR_EOF && s->loop &&
        TIFFSetDirectory(s->tiff, 0)) {
        s->page = 0;
        ret = read_page(ctx, packet->data);
    }
    s->error = ret == AVERROR_EOF ? 0 : ret;
    packet->pts = packet->dts = s->pts++;
    packet->duration = 1;
    packet->flags |= AV_PKT_FLAG_KEY;
    return ret;
}

static int read_close(AVFormatContext *ctx)
{
    const TiffStackContext *s = ctx->priv_data;

    if (s->tiff)
        TIFFClose(s->tiff);
    return 0;
}

// clang-format off
#define OFFSET(x) offsetof(TiffStackContext, x)
static const AVOption options[] = {
    { "framerate", "pages a second",                        OFFSET(framerate), AV_OPT_TYPE_VIDEO_RATE, { .str = "25" }, 0, INT_MAX, AV_OPT_FLAG_DECODING_PARAM },
    { "loop",      "start again after the last page",       OFFSET(loop),      AV_OPT_TYPE_BOOL,       { .i64 = 0 },    0, 1,       AV_OPT_FLAG_DECODING_PARAM },
    { "page",      "give only this page, from 1 (0: all)",  OFFSET(only_page), AV_OPT_TYPE_INT,        { .i64 = 0 },    0, INT_MAX, AV_OPT_FLAG_DECODING_PARAM },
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
