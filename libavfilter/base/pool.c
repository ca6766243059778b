/*
 * The pool of CUDA frames at an output. It is the filter's own: that of the input may be of a fixed
 * size, and a decoder's holds no memory at all.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"

#include "filter.h"
#include "host.h"

/* The frame that a filter writes, and the one that the next filter still reads. */
#define WARM_FRAMES 2

static void free_buffers(AVHWFramesContext *frames)
{
    av_buffer_pool_uninit((AVBufferPool **)&frames->user_opaque);
}

static int init_pool(void *log, AVBufferRef *pool)
{
    const AVHWFramesContext *frames = (const void *)pool->data;
    int ret;

    if (LFV_MISSING_CUDA_ODD_YUV420P && frames->sw_format == AV_PIX_FMT_YUV420P &&
        frames->height & 1)
        return ff_lfv_lacks_patch(log, LFV_MISSING_CUDA_ODD_YUV420P, "yuv420p of odd height",
                                  "use nv12");
    if ((ret = av_hwframe_ctx_init(pool)) >= 0)
        return ret;
    if (LFV_MISSING_CUDA_FORMATS && ret == AVERROR(ENOSYS))
        return ff_lfv_lacks_patch(log, LFV_MISSING_CUDA_FORMATS, "That format in a CUDA frame",
                                  "use the software twins");
    av_log(log, AV_LOG_ERROR, "Cannot make a pool of %s CUDA frames: %s.\n",
           av_get_pix_fmt_name(frames->sw_format), av_err2str(ret));
    return ret;
}

int ff_lfv_pool_alloc(void *log, AVBufferRef **pool, AVBufferRef *device,
                      enum AVPixelFormat pix_fmt, int w, int h, AVBufferPool *buffers)
{
    AVHWFramesContext *frames;
    int ret;

    av_buffer_unref(pool);
    if (!(*pool = av_hwframe_ctx_alloc(device))) {
        av_buffer_pool_uninit(&buffers);
        return AVERROR(ENOMEM);
    }
    frames = (AVHWFramesContext *)(*pool)->data;
    frames->user_opaque = frames->pool = buffers;
    frames->free = free_buffers;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = pix_fmt;
    frames->width = w;
    frames->height = h;
    if ((ret = init_pool(log, *pool)) < 0)
        av_buffer_unref(pool);
    return ret;
}

int ff_lfv_pool_frame(void *log, AVBufferRef *pool, AVFrame **out)
{
    int ret = AVERROR(ENOMEM);

    if ((*out = av_frame_alloc()))
        ret = av_hwframe_get_buffer(pool, *out, 0);
    if (ret < 0)
        av_log(log, AV_LOG_ERROR,
               "Cannot allocate a CUDA frame, so the GPU may be out of memory: %s.\n",
               av_err2str(ret));
    return ret;
}

static int replace_pool(AVFilterLink *outlink, const LFVFormat *fmt, int w, int h)
{
    AVFilterContext *ctx = outlink->src;
    const LFVContext *s = ctx->priv;
    AVBufferRef **pool = &ff_filter_link(outlink)->hw_frames_ctx;
    AVFrame *held[WARM_FRAMES] = { NULL };
    int ret = ff_lfv_pool_alloc(ctx, pool, s->device_ref, av_get_pix_fmt(fmt->name), w, h, NULL);

    /* A pool allocates on first use, which would fall on the first frames. */
    for (int i = 0; ret >= 0 && i < WARM_FRAMES; i++)
        ret = ff_lfv_pool_frame(ctx, *pool, &held[i]);
    for (int i = 0; i < WARM_FRAMES; i++)
        av_frame_free(&held[i]);
    return ret;
}

int ff_lfv_pool_create(AVFilterLink *outlink, const LFVFormat *fmt)
{
    AVFilterLink *inlink = outlink->src->inputs[0];
    const AVHWFramesContext *theirs = (const void *)ff_filter_link(inlink)->hw_frames_ctx->data;
    const int resizes = outlink->w != inlink->w || outlink->h != inlink->h;
    /* Whatever frame fits the input's pool may come. */
    const int w = resizes ? outlink->w : FFMAX(outlink->w, theirs->width);
    const int h = resizes ? outlink->h : FFMAX(outlink->h, theirs->height);
    /* Encoders find the chroma of a surface from an even height. */
    const int multiple = resizes || av_get_pix_fmt(fmt->name) != theirs->sw_format ? 2 : 1;

    return replace_pool(outlink, fmt, FFALIGN(w, multiple), FFALIGN(h, multiple));
}

int ff_lfv_pool_refit(AVFilterLink *outlink, const LFVFormat *fmt, int w, int h)
{
    const AVBufferRef *pool = ff_filter_link(outlink)->hw_frames_ctx;
    const AVHWFramesContext *frames = pool ? (const void *)pool->data : NULL;

    if (frames && frames->width >= w && frames->height >= h &&
        !strcmp(av_get_pix_fmt_name(frames->sw_format), fmt->name))
        return 0;
    return replace_pool(outlink, fmt, FFALIGN(w, 2), FFALIGN(h, 2));
}
