/*
 * Asks the driver about NVDEC and memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "nvdec.h"
#include "driver.h"

static const struct {
    const char *name;
    cudaVideoCodec id;
} codecs[] = {
    { "av1", cudaVideoCodec_AV1 },          { "h264", cudaVideoCodec_H264 },
    { "hevc", cudaVideoCodec_HEVC },        { "mjpeg", cudaVideoCodec_JPEG },
    { "mpeg1video", cudaVideoCodec_MPEG1 }, { "mpeg2video", cudaVideoCodec_MPEG2 },
    { "mpeg4", cudaVideoCodec_MPEG4 },      { "vc1", cudaVideoCodec_VC1 },
    { "vp8", cudaVideoCodec_VP8 },          { "vp9", cudaVideoCodec_VP9 },
    { "wmv3", cudaVideoCodec_VC1 },
};

static int ask(LFVDevice *dev, CUVIDDECODECAPS *caps)
{
    CuvidFunctions *cuvid = NULL;
    LFVError ignored;
    int answered = 0;

    if (cuvid_load_functions(&cuvid, &ignored) < 0)
        return 0;
    if (cuvid->cuvidGetDecoderCaps && lfv_device_enter(dev, &ignored) >= 0) {
        answered = cuvid->cuvidGetDecoderCaps(caps) == CUDA_SUCCESS;
        lfv_device_leave(dev, 0, &ignored);
    }
    cuvid_free_functions(&cuvid);
    return answered;
}

int lfv_nvdec_engines(LFVDevice *dev, const char *codec, const LFVSpec *pictures)
{
    const LFVFormat *fmt = &pictures->fmt;
    const LFVLayout *chroma = &fmt->plane[1];
    const unsigned w = pictures->w, h = pictures->h;
    CUVIDDECODECAPS caps = {
        .eCodecType = cudaVideoCodec_NumCodecs,
        .eChromaFormat = chroma->log2_h   ? cudaVideoChromaFormat_420
                         : chroma->log2_w ? cudaVideoChromaFormat_422
                                          : cudaVideoChromaFormat_444,
        .nBitDepthMinus8 = fmt->depth - 8,
    };

    for (int i = 0; i < LFV_COUNT(codecs); i++)
        if (!strcmp(codec, codecs[i].name))
            caps.eCodecType = codecs[i].id;
    if (caps.eCodecType == cudaVideoCodec_NumCodecs || fmt->rgb || fmt->nb_planes != 3 ||
        !ask(dev, &caps) || !caps.bIsSupported || w < caps.nMinWidth || h < caps.nMinHeight ||
        w > caps.nMaxWidth || h > caps.nMaxHeight || w * h / 256 > caps.nMaxMBCount)
        return 0;
    /* An old driver leaves the count at 0. */
    return LFV_MAX(caps.nNumNVDECs, 1);
}

int lfv_device_free_memory(LFVDevice *dev, size_t *bytes, LFVError *err)
{
    size_t total;
    int ret = lfv_device_enter(dev, err);

    if (ret < 0)
        return ret;
    return lfv_device_leave(dev, LFV_CU_EXTRA(&dev->driver, err, cuMemGetInfo, bytes, &total), err);
}
