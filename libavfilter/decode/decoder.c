/*
 * One decoder, in software or on NVDEC, and the thread that feeds it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdatomic.h>

#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"

#include "base/host.h"
#include "cuts.h"
#include "decode.h"

typedef struct Decoder {
    const LFVDecodeSetup *setup;
    LFVQueue *queue;
    int seat;
    int on_gpu;
    atomic_int has_fallen_back; ///< NVDEC has refused, and software is decoding in its place
    /* A stream may begin with frames that refer to what was never recorded. */
    int is_lenient;
    int nb_batched; ///< frames since the last release
    int nb_held;    ///< the latest frames, which may yet prove damaged
    LFVError error;

    AVCodecContext *codec;
    LFVStoredReader stored;
    LFVStockChain upright;
    LFVUploader uploader;
    LFVTask *nvdec_copy;
} Decoder;

/* NVDEC decodes JPEG, and on some GPUs 4:2:2 video, into surfaces that have less chroma. */
static int keeps_chroma(const AVBufferRef *frames, enum AVPixelFormat decoded)
{
    const AVPixFmtDescriptor *whole = av_pix_fmt_desc_get(decoded);
    const AVPixFmtDescriptor *kept =
        av_pix_fmt_desc_get(ff_lfv_inner_format(AV_PIX_FMT_CUDA, frames));

    return whole->nb_components < 3 || (kept->log2_chroma_w <= whole->log2_chroma_w &&
                                        kept->log2_chroma_h <= whole->log2_chroma_h);
}

static int nvdec_takes(AVCodecContext *codec)
{
    const Decoder *d = codec->opaque;
    const AVCodecParameters *par = d->setup->stream->par;
    /* The driver takes long to answer, and has been asked about the stream's first pictures. */
    const int is_known = codec->sw_pix_fmt == par->format && codec->width == par->width &&
                         codec->height == par->height;
    AVBufferRef *frames = NULL;
    const int takes =
        (is_known || ff_lfv_nvdec_engines(d->setup, d->uploader.staging.device, codec->sw_pix_fmt,
                                          codec->coded_width, codec->coded_height)) &&
        avcodec_get_hw_frames_parameters(codec, codec->hw_device_ctx, AV_PIX_FMT_CUDA, &frames) >=
            0 &&
        keeps_chroma(frames, codec->sw_pix_fmt);

    av_buffer_unref(&frames);
    return takes;
}

/* Where no NVDEC session can be made, libavcodec asks again without that format. */
static enum AVPixelFormat choose_format(AVCodecContext *codec, const enum AVPixelFormat *offered)
{
    Decoder *d = codec->opaque;

    for (; *offered != AV_PIX_FMT_NONE; offered++)
        if (*offered == AV_PIX_FMT_CUDA && nvdec_takes(codec))
            return AV_PIX_FMT_CUDA;
    d->has_fallen_back = 1;
    return d->setup->choice == LFV_DECODER_GPU ? AV_PIX_FMT_NONE : codec->sw_pix_fmt;
}

/* A frame may leave its decoder after that has gone on to pictures of another format. */
static int note_format(AVCodecContext *codec, AVFrame *frame, int flags)
{
    frame->opaque = (void *)av_pix_fmt_desc_get(codec->sw_pix_fmt);
    return avcodec_default_get_buffer2(codec, frame, flags);
}

/* The format that the software decoder gives, or would give. */
static enum AVPixelFormat decoded_format(const AVFrame *frame)
{
    return frame->hw_frames_ctx ? av_pix_fmt_desc_get_id(frame->opaque) : frame->format;
}

/*
 * These decoders say nothing of damage unless they are told to stop at it. Others mark the frame,
 * and if told so would also stop at what harms no picture, such as an unknown tag.
 */
static int hides_damage(enum AVCodecID id)
{
    return id == AV_CODEC_ID_FFV1 || id == AV_CODEC_ID_HEVC || id == AV_CODEC_ID_MJPEG ||
           id == AV_CODEC_ID_PNG;
}

static int open_codec(Decoder *d, const LFVPartInfo *part)
{
    const LFVDecodeSetup *setup = d->setup;
    const AVCodecParameters *par = setup->stream->par;
    const AVCodec *kind =
        d->on_gpu ? ff_lfv_nvdec_codec(setup) : avcodec_find_decoder(par->codec_id);
    AVCodecContext *codec;
    int ret;

    if (!kind)
        return lfv_fail(&d->error, -AVERROR_DECODER_NOT_FOUND, "This build has no %s decoder",
                        avcodec_get_name(par->codec_id));
    if (LFV_MISSING_FFV1_DAMAGE && par->codec_id == AV_CODEC_ID_FFV1 &&
        !setup->options->ignore_errors)
        return ff_lfv_lacks_patch(setup->ctx, LFV_MISSING_FFV1_DAMAGE, "Finding damage in FFV1",
                                  "trust the file with ignore_errors=1");
    if (!(codec = d->codec = avcodec_alloc_context3(kind)))
        return AVERROR(ENOMEM);
    if ((ret = avcodec_parameters_to_context(codec, par)) < 0 ||
        (setup->pools && !d->uploader.staging.device &&
         (ret = ff_lfv_uploader_init(&d->uploader)) < 0) ||
        (d->on_gpu &&
         (ret = ff_lfv_device_on_stream(&codec->hw_device_ctx, setup->ctx->hw_device_ctx,
                                        d->uploader.side.stream)) < 0))
        return ret;
    codec->opaque = d;
    codec->pkt_timebase = setup->stream->time_base;
    codec->apply_cropping = 0;
    codec->thread_count = d->on_gpu ? setup->nvdec_threads : setup->threads;
    if (!setup->frame_threads)
        codec->thread_type = FF_THREAD_SLICE;
    if (!setup->options->ignore_errors && hides_damage(par->codec_id))
        codec->err_recognition |= AV_EF_EXPLODE | AV_EF_CRCCHECK;
    if (d->on_gpu) {
        codec->get_format = choose_format;
        codec->get_buffer2 = note_format;
        /* Each surface is copied, and given back, before the next is asked for. */
        codec->hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
    }
    /* Missing references would be logged as errors. Real damage still marks the frames. */
    if (part->lacks_references)
        codec->log_level_offset = AV_LOG_VERBOSE - AV_LOG_ERROR;
    if (part->x264_build >= 0)
        av_opt_set_int(codec->priv_data, "x264_build", part->x264_build, 0);
    if ((ret = avcodec_open2(codec, kind, NULL)) < 0)
        return lfv_fail(&d->error, -ret, "The %s decoder cannot be opened: %s", kind->name,
                        av_err2str(ret));
    return 0;
}

static int meet_damage(Decoder *d, int ret)
{
    if (d->has_fallen_back && d->setup->choice == LFV_DECODER_GPU)
        return lfv_fail(&d->error, ENOSYS, "NVDEC has refused the stream; use decoder=auto");
    if (ret == AVERROR(ENOMEM) || ret == AVERROR_EXTERNAL)
        return lfv_fail(&d->error, -ret, "The decoder has failed: %s", av_err2str(ret));
    if (!d->is_lenient && !d->setup->options->ignore_errors)
        return lfv_fail(&d->error, -ret, "The input is damaged (ignore_errors=1 would go on)");
    av_log(d->setup->ctx, AV_LOG_WARNING, "A frame is damaged or lost.\n");
    return 0;
}

/* A stream without timestamps says how long a frame lasts, which its demuxer can only guess. */
static int set_duration(const Decoder *d, AVFrame *frame)
{
    const AVRational rate = d->codec->framerate;
    const int has_rate = rate.num > 0 && rate.den > 0;

    if (!d->setup->stream->has_timestamps && has_rate)
        frame->duration = av_rescale_q(2 + frame->repeat_pict, av_inv_q(av_add_q(rate, rate)),
                                       d->setup->stream->time_base);
    return d->setup->stream->rate_is_assumed && !has_rate
               ? av_dict_set(&frame->metadata, LFV_ASSUMED_TIME_KEY, "", 0)
               : 0;
}

/* Unless they say otherwise, gray and RGB have the full range. */
static void complete_tags(AVFrame *frame)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const int rgb = !!(desc->flags & AV_PIX_FMT_FLAG_RGB);

    if (frame->hw_frames_ctx || (!rgb && desc->nb_components > 2))
        return;
    if (!frame->color_range && !(desc->flags & AV_PIX_FMT_FLAG_FLOAT))
        frame->color_range = AVCOL_RANGE_JPEG;
    if (rgb && frame->colorspace == AVCOL_SPC_UNSPECIFIED)
        frame->colorspace = AVCOL_SPC_RGB;
}

/* Makes a decoded frame into the one that the graph gets. */
static int finish_frame(Decoder *d, AVFrame **frame)
{
    const LFVDecodeSetup *setup = d->setup;
    int ret;

    complete_tags(*frame);
    if (setup->stream->sample_aspect_ratio.num)
        (*frame)->sample_aspect_ratio = setup->stream->sample_aspect_ratio;
    ff_lfv_add_container_crop(*frame, setup->stream->par);
    if ((ret = set_duration(d, *frame)) < 0 || (ret = ff_lfv_check_crop(setup->ctx, *frame)) < 0)
        return ret;
    if ((*frame)->hw_frames_ctx)
        ret = ff_lfv_nvdec_copy(&d->uploader, &d->nvdec_copy, frame, decoded_format(*frame));
    else
        ret = av_frame_apply_cropping(*frame, AV_FRAME_CROP_UNALIGNED);
    if (ret < 0 ||
        (setup->autorotate && (ret = ff_lfv_turn_upright(&d->upright, &d->uploader, frame)) < 0))
        return ret;
    (*frame)->opaque = NULL;
    return setup->pools && !(*frame)->hw_frames_ctx ? ff_lfv_upload(&d->uploader, frame) : 0;
}

static int64_t frame_bytes(const Decoder *d, const AVFrame *frame)
{
    const enum AVPixelFormat decoded = decoded_format(frame);
    const enum AVPixelFormat pix_fmt =
        d->setup->pools ? ff_lfv_held_format(d->setup->ctx, decoded) : decoded;
    /* The rows of a CUDA frame are far more padded than those of a decoder. */
    const int alignment = !d->setup->pools ? 128 : pix_fmt == AV_PIX_FMT_YUV420P ? 1024 : 512;

    return FFMAX(
        av_image_get_buffer_size(pix_fmt, frame->width, FFALIGN(frame->height, 32), alignment), 0);
}

/* Lets the graph have the frames so far, but for those that are held. */
static int release(Decoder *d)
{
    int ret = ff_lfv_uploader_finish(&d->uploader);

    d->nb_batched = 0;
    if (ret >= 0)
        ff_lfv_queue_release(d->queue, d->seat, d->nb_held);
    return ret;
}

/* Takes the frame. */
static int deliver(Decoder *d, AVFrame *frame)
{
    /* A B-frame is drawn from a frame that comes out later, and only then shows its damage. */
    const int hold = frame->pict_type == AV_PICTURE_TYPE_B && !d->setup->stream->live;
    int ret = 0;

    d->is_lenient = 0;
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
        ret = meet_damage(d, AVERROR_INVALIDDATA);
    if (ret < 0 || (ret = ff_lfv_queue_reserve(d->queue, d->seat, frame_bytes(d, frame))) < 0 ||
        (ret = finish_frame(d, &frame)) < 0) {
        av_frame_free(&frame);
        return ret;
    }
    if ((ret = ff_lfv_queue_put_frame(d->queue, d->seat, frame)) < 0)
        return ret;
    d->nb_held = hold ? d->nb_held + 1 : 0;
    return ++d->nb_batched < d->setup->batch ? 0 : release(d);
}

/* Without a packet, it drains the decoder. */
static int decode(Decoder *d, const AVPacket *packet)
{
    int ret = avcodec_send_packet(d->codec, packet);

    if (ret < 0)
        ret = meet_damage(d, ret);
    while (ret >= 0) {
        AVFrame *frame = av_frame_alloc();

        if ((ret = frame ? avcodec_receive_frame(d->codec, frame) : AVERROR(ENOMEM)) >= 0) {
            ret = deliver(d, frame);
            continue;
        }
        av_frame_free(&frame);
        if (ret == AVERROR(EAGAIN) || ret == AVERROR_EOF)
            return 0;
        ret = meet_damage(d, ret);
    }
    return ret;
}

static int decode_part(Decoder *d, const LFVPartInfo *part)
{
    AVPacket *packet;
    int ret, released;

    /* The threads of a decoder take their level of logging only as they start. */
    if (d->codec && part->lacks_references && !d->codec->log_level_offset)
        avcodec_free_context(&d->codec);
    ret = d->codec ? 0 : open_codec(d, part);
    d->is_lenient = part->is_first && !ff_lfv_is_intra_only(d->setup->stream->par);
    while (ret >= 0 && (ret = ff_lfv_queue_get_packet(d->queue, d->seat, &packet)) >= 0) {
        if (d->codec->codec_id == AV_CODEC_ID_RAWVIDEO)
            ret = ff_lfv_stored_read(&d->stored, d->setup->pools ? &d->uploader.staging : NULL,
                                     packet, &d->error);
        if (ret >= 0)
            ret = decode(d, packet);
        av_packet_free(&packet);
    }
    if (ret == AVERROR_EOF && (ret = decode(d, NULL)) >= 0) {
        avcodec_flush_buffers(d->codec);
        d->nb_held = 0;
    }
    released = release(d);
    return ret < 0 ? ret : released;
}

void ff_lfv_decode_parts(const LFVDecodeSetup *setup, LFVQueue *queue, int seat)
{
    Decoder d = { setup, queue, seat, .on_gpu = seat < setup->limits.nb_on_gpu,
                  .uploader = { .ctx = setup->ctx, .pools = setup->pools, .batch = setup->batch } };
    LFVPartInfo part;
    int ret = 0;

    while (ret >= 0 && ff_lfv_queue_take_part(queue, seat, &part) >= 0) {
        d.error.text[0] = 0;
        if ((ret = decode_part(&d, &part)) < 0 && !d.error.text[0])
            lfv_fail(&d.error, 0, "Decoding cannot go on: %s", av_err2str(ret));
        ff_lfv_queue_finish_part(queue, seat, ret, &d.error, ret < 0 || d.has_fallen_back);
    }
    avcodec_free_context(&d.codec);
    ff_lfv_stored_uninit(&d.stored);
    ff_lfv_stock_uninit(&d.upright);
    lfv_task_free(&d.nvdec_copy);
    ff_lfv_uploader_uninit(&d.uploader);
}
