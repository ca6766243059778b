/*
 * When NVDEC decodes, and what becomes of its frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"

#include "vision/convert/convert.h"
#include "cuda/runtime/nvdec.h"
#include "decode.h"

/* Only where a standard fixes every pixel do all decoders agree. */
static int is_exact(const AVCodecParameters *par, int w, int h)
{
    /* NVDEC gives even sizes, and scales other pictures to fit. */
    if ((w | h) & 1)
        return 0;
    switch (par->codec_id) {
    case AV_CODEC_ID_H264:
        /* Old builds of x264 broke the standard in this profile, and only software knows how. */
        return par->profile != AV_PROFILE_H264_HIGH_444_PREDICTIVE;
    case AV_CODEC_ID_AV1:
    case AV_CODEC_ID_HEVC:
    case AV_CODEC_ID_VP9:
        return 1;
    default:
        return 0;
    }
}

const AVCodec *ff_lfv_nvdec_codec(const LFVDecodeSetup *setup)
{
    const enum AVCodecID id = setup->stream->par->codec_id;
    const AVCodec *codec = avcodec_find_decoder_by_name(avcodec_get_name(id));
    const AVCodecHWConfig *config;

    /* Where software takes another decoder, as for AV1, this one could not fall back to it. */
    if (!codec || (setup->choice == LFV_DECODER_AUTO && codec != avcodec_find_decoder(id)))
        return NULL;
    for (int i = 0; (config = avcodec_get_hw_config(codec, i)); i++)
        if (config->device_type == AV_HWDEVICE_TYPE_CUDA)
            return codec;
    return NULL;
}

int ff_lfv_nvdec_engines(const LFVDecodeSetup *setup, LFVDevice *device, enum AVPixelFormat pix_fmt,
                         int w, int h)
{
    const AVCodecParameters *par = setup->stream->par;
    LFVSpec pictures = { .w = w, .h = h };

    if (setup->choice == LFV_DECODER_CPU || !ff_lfv_nvdec_codec(setup) ||
        (setup->choice == LFV_DECODER_AUTO && !is_exact(par, w, h)) || pix_fmt == AV_PIX_FMT_NONE ||
        !ff_lfv_describe_format(&pictures.fmt, pix_fmt, 0))
        return 0;
    return lfv_nvdec_engines(device, avcodec_get_name(par->codec_id), &pictures);
}

static int fit_task(LFVUploader *up, LFVTask **task, const LFVSpec *in, const LFVFormat *out)
{
    const LFVConvertParams params = { .format = out, .matrix = LFV_MATRIX_UNSPECIFIED };
    const LFVSetup setup = { .in = { *in } };
    const LFVTask *old = *task;
    LFVError err;

    if (old && old->in->w == in->w && old->in->h == in->h && old->out->fmt.name == out->name)
        return 0;
    lfv_task_free(task);
    return ff_lfv_report(
        up->ctx,
        lfv_cuda_task_create(task, up->staging.device, &lfv_op_convert, &params, &setup, &err),
        &err);
}

int ff_lfv_nvdec_copy(LFVUploader *up, LFVTask **task, AVFrame **frame, enum AVPixelFormat pix_fmt)
{
    AVFrame *surface = *frame, *out = NULL;
    const AVHWFramesContext *frames = (const void *)surface->hw_frames_ctx->data;
    const enum AVPixelFormat held = ff_lfv_held_format(up->ctx, pix_fmt);
    LFVSpec in = { .color.matrix = LFV_MATRIX_UNSPECIFIED };
    LFVFormat fmt;
    LFVJob job = { 0 };
    int ret;

    ff_lfv_describe_format(&fmt, held, 0);
    ff_lfv_describe_format(&in.fmt, frames->sw_format, 0);
    /* A level lies in the top bits of a surface's sample, whatever the format is called. */
    in.fmt.depth = fmt.depth;
    in.fmt.shift = 8 * in.fmt.bytes - fmt.depth;
    job.src[0] = ff_lfv_picture(&in.fmt, surface);
    surface->width = in.w = job.src->w;
    surface->height = in.h = job.src->h;
    surface->crop_left = surface->crop_right = surface->crop_top = surface->crop_bottom = 0;
    if ((ret = fit_task(up, task, &in, &fmt)) >= 0 &&
        (ret = ff_lfv_uploader_frame(up, &out, held, surface)) >= 0) {
        job.dst[0] = ff_lfv_whole_frame(out);
        ret = ff_lfv_report(up->ctx, lfv_task_run(*task, &job), &(*task)->error);
    }
    if (ret >= 0)
        FFSWAP(AVFrame *, out, *frame);
    av_frame_free(&out);
    return ret;
}
