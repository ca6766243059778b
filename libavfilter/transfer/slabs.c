/*
 * A pool that may grow to thousands of frames. Allocating and freeing each by itself would hold the
 * driver's lock for a second in all, so a large pool cuts its frames from slabs. A slab is a
 * frame of FFmpeg's own, and lives as long as any frame that was cut from it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"

#include "transfer.h"

/* A frame starts on a row of its slab, which is aligned enough for any texture. */
#define SLAB_WIDTH 4096
/* Of the formats that have one plane, even an FFmpeg without the patches takes this one. */
#define SLAB_FORMAT      AV_PIX_FMT_0RGB32
#define SLAB_PIXEL_BYTES 4

typedef struct Slabs {
    AVBufferRef *singles; ///< a pool of the frames' own format, for slabs of one frame
    size_t size;          ///< of a frame; 0 before the first
    AVFrame *slab;
    int nb_left; ///< in that slab
    int nb_frames;
} Slabs;

static int add_slab(Slabs *s)
{
    AVHWFramesContext *singles = (void *)s->singles->data;
    const int rows = (int)LFV_DIV_UP(s->size, SLAB_WIDTH);
    const int count =
        rows ? FFMIN(s->nb_frames / LFV_SLAB_SHARE, LFV_MAX_SLAB / SLAB_WIDTH / rows) : 0;
    AVBufferRef *pool = NULL;
    int ret = count < 2 ? av_buffer_replace(&pool, s->singles)
                        : ff_lfv_pool_alloc(singles, &pool, singles->device_ref, SLAB_FORMAT,
                                            SLAB_WIDTH / SLAB_PIXEL_BYTES, count * rows, NULL);

    av_frame_unref(s->slab);
    if (ret >= 0 && (ret = av_hwframe_get_buffer(pool, s->slab, 0)) >= 0) {
        s->size = s->size ? s->size : s->slab->buf[0]->size;
        s->nb_left = FFMAX(count, 1);
        s->nb_frames += s->nb_left;
    }
    av_buffer_unref(&pool);
    return ret;
}

static void release_slab(void *slab, uint8_t *data)
{
    av_frame_free((AVFrame **)&slab);
}

static AVBufferRef *cut_frame(void *opaque, size_t unused)
{
    Slabs *s = opaque;
    AVBufferRef *buffer;
    AVFrame *slab;

    if ((!s->nb_left && add_slab(s) < 0) || !(slab = av_frame_clone(s->slab)))
        return NULL;
    buffer = av_buffer_create(slab->buf[0]->data + --s->nb_left * FFALIGN(s->size, SLAB_WIDTH),
                              s->size, release_slab, slab, 0);
    if (!buffer)
        av_frame_free(&slab);
    return buffer;
}

static void free_slabs(void *opaque)
{
    Slabs *s = opaque;

    av_frame_free(&s->slab);
    av_buffer_unref(&s->singles);
    av_free(s);
}

int ff_lfv_slab_pool_alloc(AVFilterContext *ctx, AVBufferRef **pool, enum AVPixelFormat pix_fmt,
                           int w, int h)
{
    Slabs *s = av_mallocz(sizeof(*s));
    AVBufferPool *buffers = s ? av_buffer_pool_init2(0, s, cut_frame, free_slabs) : NULL;
    int ret = AVERROR(ENOMEM);

    if (!buffers) {
        av_free(s);
        return ret;
    }
    if (!(s->slab = av_frame_alloc()) ||
        (ret = ff_lfv_pool_alloc(ctx, &s->singles, ctx->hw_device_ctx, pix_fmt, w, h, NULL)) < 0) {
        av_buffer_pool_uninit(&buffers);
        return ret;
    }
    return ff_lfv_pool_alloc(ctx, pool, ctx->hw_device_ctx, pix_fmt, w, h, buffers);
}
