/*
 * The decoder libtiff: a TIFF file of one page, as in a sequence of pictures. It gives what the
 * demuxer tiffstack gives for the same file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "libavcodec/avcodec.h"
#include "libavcodec/bytestream.h"
#include "libavcodec/codec_internal.h"
#include "libavcodec/decode.h"
#include "libavcodec/thread.h"
#include "tiff_page.h"

static tmsize_t read_bytes(thandle_t bytes, void *data, tmsize_t size)
{
    return bytestream2_get_buffer(bytes, data, (unsigned)FFMIN(size, INT_MAX));
}

static toff_t seek_to(thandle_t bytes, toff_t offset, int whence)
{
    return bytestream2_seek(bytes, (int)FFMIN(offset, INT_MAX), whence);
}

static toff_t size_of(thandle_t bytes)
{
    return bytestream2_size(bytes);
}

static int develop_camera_raw(AVCodecContext *avctx, AVFrame *frame, const AVPacket *packet)
{
    const AVCodec *kind = avcodec_find_decoder_by_name("tiff");
    AVCodecContext *native = avcodec_alloc_context3(kind);
    AVFrame *developed = av_frame_alloc();
    int ret = native && developed ? avcodec_open2(native, kind, NULL) : AVERROR(ENOMEM);

    if (ret >= 0 && (ret = avcodec_send_packet(native, packet)) >= 0 &&
        (ret = avcodec_receive_frame(native, developed)) >= 0 &&
        (ret = ff_set_dimensions(avctx, developed->width, developed->height)) >= 0) {
        avctx->pix_fmt = developed->format;
        if ((ret = ff_thread_get_buffer(avctx, frame, 0)) >= 0 &&
            (ret = av_frame_copy(frame, developed)) >= 0)
            ret = av_frame_copy_props(frame, developed);
    }
    av_frame_free(&developed);
    avcodec_free_context(&native);
    return ret;
}

/* Goes to the one page that is no thumbnail, or to the first if all are. */
static int find_only_page(LFVTiffFile *file)
{
    uint64_t found = TIFFCurrentDirOffset(file->tiff);
    int pages = ff_lfv_tiff_is_thumbnail(file) ? 0 : ff_lfv_tiff_promised_pages(file);

    while (pages < 2 && !TIFFLastDirectory(file->tiff)) {
        if (!TIFFReadDirectory(file->tiff))
            return AVERROR_INVALIDDATA;
        if (!ff_lfv_tiff_is_thumbnail(file)) {
            found = TIFFCurrentDirOffset(file->tiff);
            pages++;
        }
    }
    if (pages > 1) {
        av_log(file->log, AV_LOG_ERROR,
               "A TIFF file has several pages where one picture is expected. Name it by itself, or "
               "read a set of stacks with the decode filter.\n");
        return AVERROR(EINVAL);
    }
    if (found == TIFFCurrentDirOffset(file->tiff))
        return 0;
    ff_lfv_tiff_close(file);
    file->seek(file->source, 0, SEEK_SET);
    return ff_lfv_tiff_open(file, found);
}

static int decode_page(AVCodecContext *avctx, AVFrame *frame, LFVTiffFile *file)
{
    AVFrameSideData *side_data;
    int32_t matrix[9];
    LFVTiffPage page;
    int ret;

    if ((ret = find_only_page(file)) < 0 || (ret = ff_lfv_tiff_describe(file, &page)) < 0)
        return ret;
    if (page.channels > 1) {
        av_log(
            avctx, AV_LOG_ERROR,
            "The page has %d channels. Choose one with the channel option of the decode filter.\n",
            page.channels);
        return AVERROR(EINVAL);
    }
    avctx->pix_fmt = page.pix_fmt;
    if ((ret = ff_set_dimensions(avctx, (int)page.w, (int)page.h)) < 0 ||
        (ret = ff_thread_get_buffer(avctx, frame, 0)) < 0 ||
        (ret = ff_lfv_tiff_read(file, &page, 0, 0, frame->data, frame->linesize)) < 0 ||
        !ff_lfv_tiff_display_matrix(&page, matrix))
        return ret;
    if (!(side_data = av_frame_new_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, sizeof(matrix))))
        return AVERROR(ENOMEM);
    memcpy(side_data->data, matrix, sizeof(matrix));
    return 0;
}

static int decode_frame(AVCodecContext *avctx, AVFrame *frame, int *got_frame, AVPacket *packet)
{
    GetByteContext bytes;
    LFVTiffFile file = { avctx, &bytes, read_bytes, seek_to, size_of };
    int ret;

    bytestream2_init(&bytes, packet->data, packet->size);
    if ((ret = ff_lfv_tiff_open(&file, 0)) >= 0)
        ret = ff_lfv_tiff_is_camera_raw(&file) ? develop_camera_raw(avctx, frame, packet)
                                               : decode_page(avctx, frame, &file);
    ff_lfv_tiff_close(&file);
    *got_frame = ret >= 0;
    return ret < 0 ? ret : packet->size;
}

const FFCodec ff_libtiff_decoder = {
    .p.name = "libtiff",
    CODEC_LONG_NAME("TIFF image, by libtiff"),
    .p.type = AVMEDIA_TYPE_VIDEO,
    .p.id = AV_CODEC_ID_TIFF,
    .p.capabilities = AV_CODEC_CAP_DR1 | AV_CODEC_CAP_FRAME_THREADS,
    .p.wrapper_name = "libtiff",
    FF_CODEC_DECODE_CB(decode_frame),
};
