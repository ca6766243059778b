/*
 * Chooses the GPU of a filter that makes CUDA frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "config.h"

#include "libavutil/hwcontext.h"
#if CONFIG_CUDA
#include "libavutil/hwcontext_cuda_internal.h"
#endif

#include "transfer.h"

static int is_cuda(const AVBufferRef *device)
{
    return device && ((const AVHWDeviceContext *)device->data)->type == AV_HWDEVICE_TYPE_CUDA;
}

/*
 * Work on the default stream waits for that of all others, and so for the decoders'. This stream
 * still waits for the default one, which some stock filters use. It goes with its context.
 */
static int give_own_stream(AVFilterContext *ctx)
{
#if CONFIG_CUDA
    AVCUDADeviceContext *cuda = ((AVHWDeviceContext *)ctx->hw_device_ctx->data)->hwctx;
    LFVDevice *device = NULL;
    LFVError err;
    void *stream = NULL;
    int ret = ff_lfv_attach_device(ctx, &device, ctx->hw_device_ctx);

    if (ret >= 0)
        ret = ff_lfv_report(ctx, lfv_device_new_stream(device, &stream, &err), &err);
    cuda->stream = stream;
    lfv_device_free(&device);
    return ret;
#else
    return AVERROR(ENOSYS);
#endif
}

int ff_lfv_open_device(AVFilterContext *ctx)
{
    LFVOriginContext *s = ctx->priv;
    char name[16];
    int ret;

    if (s->device_index < 0 && is_cuda(ctx->hw_device_ctx))
        return 0;
    s->device_index = FFMAX(s->device_index, 0);
    for (unsigned i = 0; i < ctx->graph->nb_filters; i++) {
        const AVFilterContext *other = ctx->graph->filters[i];
        const LFVOriginContext *theirs = other->priv;

        if (ff_lfv_has_role(other, LFV_DECODES_TO_GPU | LFV_UPLOADS) && theirs->has_opened &&
            theirs->device_index == s->device_index)
            return av_buffer_replace(&ctx->hw_device_ctx, other->hw_device_ctx);
    }
    av_buffer_unref(&ctx->hw_device_ctx);
    snprintf(name, sizeof(name), "%d", s->device_index);
    ret = av_hwdevice_ctx_create(&ctx->hw_device_ctx, AV_HWDEVICE_TYPE_CUDA, name, NULL, 0);
    if (ret < 0) {
        av_log(ctx, AV_LOG_ERROR,
               "Cannot open GPU %s. Without one, use the filters whose names have no _cuda.\n",
               name);
        return ret;
    }
    s->has_opened = 1;
    return give_own_stream(ctx);
}

int ff_lfv_device_on_stream(AVBufferRef **device, const AVBufferRef *other, void *stream)
{
#if CONFIG_CUDA
    const AVCUDADeviceContext *theirs = ((const AVHWDeviceContext *)other->data)->hwctx;
    AVCUDADeviceContext *ours;

    if (!(*device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)))
        return AVERROR(ENOMEM);
    ours = ((AVHWDeviceContext *)(*device)->data)->hwctx;
    ours->cuda_ctx = theirs->cuda_ctx;
    ours->stream = stream;
    return av_hwdevice_ctx_init(*device);
#else
    return AVERROR(ENOSYS);
#endif
}
