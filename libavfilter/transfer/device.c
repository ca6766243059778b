/*
 * Chooses the GPU of a filter that makes CUDA frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"

#include "transfer.h"

static int is_cuda(const AVBufferRef *device)
{
    return device && ((const AVHWDeviceContext *)device->data)->type == AV_HWDEVICE_TYPE_CUDA;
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

        if (av_match_name(other->filter->name, "decode_cuda,upload_cuda") && theirs->has_opened &&
            theirs->device_index == s->device_index)
            return av_buffer_replace(&ctx->hw_device_ctx, other->hw_device_ctx);
    }
    av_buffer_unref(&ctx->hw_device_ctx);
    snprintf(name, sizeof(name), "%d", s->device_index);
    ret = av_hwdevice_ctx_create(&ctx->hw_device_ctx, AV_HWDEVICE_TYPE_CUDA, name, NULL, 0);
    if (ret < 0)
        av_log(ctx, AV_LOG_ERROR,
               "Cannot open GPU %s. Without one, use the filters whose names have no _cuda.\n",
               name);
    s->has_opened = ret >= 0;
    return ret;
}
