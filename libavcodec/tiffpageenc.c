/*
 * The encoder tiffpage: an uncompressed TIFF file with the levels of a frame. FFmpeg's own encoder
 * takes no float, and has 10 to 14 bits scaled to 16.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/imgutils.h"
#include "libavutil/mem.h"

#include "libavcodec/avcodec.h"
#include "libavcodec/codec_internal.h"
#include "libavcodec/encode.h"
#include "assumed_time.h"
#include "tiff_directory.h"

/* The muxer must not write down a frame interval that was only assumed. */
static int pass_on_metadata(AVPacket *packet, const AVFrame *frame)
{
    uint8_t *packed;
    size_t size;
    int ret;

    if (!av_dict_get(frame->metadata, LFV_ASSUMED_TIME_KEY, NULL, 0))
        return 0;
    if (!(packed = av_packet_pack_dictionary(frame->metadata, &size)))
        return AVERROR(ENOMEM);
    if ((ret = av_packet_add_side_data(packet, AV_PKT_DATA_STRINGS_METADATA, packed, size)) < 0)
        av_free(packed);
    return ret;
}

static int encode_frame(AVCodecContext *avctx, AVPacket *packet, const AVFrame *frame,
                        int *got_packet)
{
    const LFVTiffPicture picture = { avctx->pix_fmt, avctx->width, avctx->height };
    const int size = av_image_get_buffer_size(picture.pix_fmt, picture.w, picture.h, 1);
    int ret = size;

    if (ret < 0 ||
        (ret = ff_get_encode_buffer(avctx, packet, LFV_TIFF_HEAD_SIZE + (int64_t)size, 0)) < 0 ||
        (ret = av_image_copy_to_buffer(packet->data + LFV_TIFF_HEAD_SIZE, size,
                                       (const uint8_t *const *)frame->data, frame->linesize,
                                       picture.pix_fmt, picture.w, picture.h, 1)) < 0)
        return ret;
    ff_lfv_tiff_put_head(packet->data, &picture, "", 0);
    *got_packet = 1;
    return pass_on_metadata(packet, frame);
}

static const enum AVPixelFormat formats[] = {
    AV_PIX_FMT_RGB24,    AV_PIX_FMT_RGB48LE,  AV_PIX_FMT_RGBA,      AV_PIX_FMT_RGBA64LE,
    AV_PIX_FMT_GRAY8,    AV_PIX_FMT_GRAY9LE,  AV_PIX_FMT_GRAY10LE,  AV_PIX_FMT_GRAY12LE,
    AV_PIX_FMT_GRAY14LE, AV_PIX_FMT_GRAY16LE, AV_PIX_FMT_GRAYF32LE, AV_PIX_FMT_NONE,
};

const FFCodec ff_tiffpage_encoder = {
    .p.name = "tiffpage",
    CODEC_LONG_NAME("TIFF image, with the levels of the frame"),
    .p.type = AVMEDIA_TYPE_VIDEO,
    .p.id = AV_CODEC_ID_TIFF,
    .p.capabilities = AV_CODEC_CAP_DR1 | AV_CODEC_CAP_ENCODER_REORDERED_OPAQUE,
#ifdef CODEC_PIXFMTS_ARRAY
    CODEC_PIXFMTS_ARRAY(formats),
#else
    .p.pix_fmts = formats,
#endif
    FF_CODEC_ENCODE_CB(encode_frame),
};
