/*
 * The pools of a filter that makes CUDA frames, whose size or format may change.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"

#include "transfer.h"

int ff_lfv_pools_init(LFVFramePools *pools)
{
    return AVERROR(ff_mutex_init(&pools->lock, NULL));
}

void ff_lfv_pools_uninit(LFVFramePools *pools)
{
    av_buffer_unref(&pools->pool[0]);
    av_buffer_unref(&pools->pool[1]);
    ff_mutex_destroy(&pools->lock);
}

static int pool_suits(const AVBufferRef *pool, enum AVPixelFormat pix_fmt, int w, int h)
{
    const AVHWFramesContext *frames = pool ? (const void *)pool->data : NULL;

    return frames && frames->sw_format == pix_fmt && frames->width == w && frames->height == h;
}

int ff_lfv_pools_find(LFVFramePools *pools, AVFilterContext *ctx, AVBufferRef **pool,
                      enum AVPixelFormat pix_fmt, int w, int h)
{
    AVBufferRef **found;
    int ret = 0;

    /* Encoders find the chroma of a surface from an even height. */
    w = FFALIGN(w, 2);
    h = FFALIGN(h, 2);
    ff_mutex_lock(&pools->lock);
    found = &pools->pool[pools->pool[0] && !pool_suits(pools->pool[0], pix_fmt, w, h)];
    if (!pool_suits(*found, pix_fmt, w, h))
        ret = ff_lfv_slab_pool_alloc(ctx, found, pix_fmt, w, h);
    if (ret >= 0)
        ret = av_buffer_replace(pool, *found);
    ff_mutex_unlock(&pools->lock);
    return ret;
}
