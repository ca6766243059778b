/*
 * The pool of CUDA frames at an output. It is the filter's own: that of the input may be of a fixed
 * size, and a decoder's holds no memory at all.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"

#include "filter.h"

/* The frame that a filter writes, and the one that the next filter still reads. */
#define WARM_FRAMES 2

int ff_lfv_pool_frame(AVFilterLink *outlink, AVFrame **out)
{
    int ret = AVERROR(ENOMEM);

    if ((*out = av_frame_alloc()))
        ret = av_hwframe_get_buffer(ff_filter_link(outlink)->hw_frames_ctx, *out, 0);
    if (ret < 0)
        av_log(outlink->src, AV_LOG_ERROR, "The frame pool has no frame to give: %s.\n",
               av_err2str(ret));
    return ret;
}

/* A pool allocates on first use, which would fall on the first frames. */
static int warm(AVFilterLink *outlink)
{
    AVFrame *held[WARM_FRAMES] = { NULL };
    int ret = 0;

    for (int i = 0; ret >= 0 && i < WARM_FRAMES; i++)
        ret = ff_lfv_pool_frame(outlink, &held[i]);
    for (int i = 0; i < WARM_FRAMES; i++)
        av_frame_free(&held[i]);
    return ret;
}

static void choose_size(AVHWFramesContext *ours, const AVFilterLink *outlink)
{
    AVFilterLink *inlink = outlink->src->inputs[0];
    const AVHWFramesContext *theirs = (const void *)ff_filter_link(inlink)->hw_frames_ctx->data;
    const int resizes = outlink->w != inlink->w || outlink->h != inlink->h;

    /* Whatever frame fits the input's pool may come. */
    ours->width = resizes ? outlink->w : FFMAX(outlink->w, theirs->width);
    ours->height = resizes ? outlink->h : FFMAX(outlink->h, theirs->height);
    if (resizes || ours->sw_format != theirs->sw_format) {
        /* Encoders find the chroma of a surface from an even height. */
        ours->width = FFALIGN(ours->width, 2);
        ours->height = FFALIGN(ours->height, 2);
    }
}

int ff_lfv_pool_create(AVFilterLink *outlink, const LFVFormat *fmt)
{
    const LFVContext *s = outlink->src->priv;
    AVBufferRef **pool = &ff_filter_link(outlink)->hw_frames_ctx;
    AVHWFramesContext *frames;
    int ret;

    av_buffer_unref(pool);
    if (!(*pool = av_hwframe_ctx_alloc(s->device_ref)))
        return AVERROR(ENOMEM);
    frames = (AVHWFramesContext *)(*pool)->data;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = av_get_pix_fmt(fmt->name);
    choose_size(frames, outlink);
    if ((ret = av_hwframe_ctx_init(*pool)) < 0) {
        av_log(outlink->src, AV_LOG_ERROR, "Cannot make a pool of %s CUDA frames: %s.\n", fmt->name,
               av_err2str(ret));
        return ret;
    }
    return warm(outlink);
}
