/*
 * What the filters share that bring frames to the GPU, or back.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_TRANSFER_TRANSFER_H
#define LFV_FILTER_TRANSFER_TRANSFER_H

#include "libavutil/thread.h"

#include "cuda/runtime/side_stream.h"
#include "cuda/runtime/transfer.h"
#include "base/filter.h"

/* device.c */

// clang-format off
#define LFV_DEVICE_OPTION \
    { "device", "index of the GPU (-1: the graph's, else the first)", offsetof(LFVOriginContext, device_index), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, INT_MAX, LFV_FIXED }
// clang-format on

/** Sets ctx->hw_device_ctx. Filters of one graph that name the same GPU get the same context. */
int ff_lfv_open_device(AVFilterContext *ctx);

/** Makes a device context with the CUDA context of another, and this stream. */
int ff_lfv_device_on_stream(AVBufferRef **device, const AVBufferRef *other, void *stream);

/* formats.c */

/** For a filter that makes CUDA frames, when its formats are queried: notes what it feeds. */
void ff_lfv_look_ahead(const AVFilterContext *origin);

/** The format in which that filter's frames hold this one without loss, or AV_PIX_FMT_NONE. */
enum AVPixelFormat ff_lfv_held_format(const AVFilterContext *origin, enum AVPixelFormat pix_fmt);

/** The same, but where there is none it logs the remedy and returns an error. */
int ff_lfv_require_held_format(AVFilterContext *origin, enum AVPixelFormat pix_fmt);

/**
 * Foresees the format inside the CUDA frames of a link, which libavfilter does not negotiate.
 * Returns it, or AVERROR(EAGAIN) while a filter before the link has not declared its formats.
 */
int ff_lfv_foresee_format(AVFilterLink *link);

/* stock.c */

/** A chain of FFmpeg's own filters that each give one frame for one. It starts as zeros. */
typedef struct LFVStockChain {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    char *description;
} LFVStockChain;

/** Filters a software frame in place. The chain is rebuilt when the filters or the input change. */
int ff_lfv_stock_filter(LFVStockChain *chain, AVFrame *frame, const char *filters);
void ff_lfv_stock_uninit(LFVStockChain *chain);

/* slabs.c */

/* Such a pool grows by this share of its frames at a time, and by no more than so many bytes. */
#define LFV_SLAB_SHARE 16
#define LFV_MAX_SLAB   (128 << 20)

/** Replaces *pool by one on the filter's device that is quick to grow. */
int ff_lfv_slab_pool_alloc(AVFilterContext *ctx, AVBufferRef **pool, enum AVPixelFormat pix_fmt,
                           int w, int h);

/* pools.c */

/** The CUDA frames of one filter, for any number of threads. */
typedef struct LFVFramePools {
    AVMutex lock;
    AVBufferRef *pool[2]; ///< the first that was needed, and the latest other one
} LFVFramePools;

int ff_lfv_pools_init(LFVFramePools *pools);
void ff_lfv_pools_uninit(LFVFramePools *pools);

/** A pool for such pictures, on the filter's device. */
int ff_lfv_pools_find(LFVFramePools *pools, AVFilterContext *ctx, AVBufferRef **pool,
                      enum AVPixelFormat pix_fmt, int w, int h);

/* uploader.c */

#define LFV_MAX_UPLOADS LFV_STAGING_SLOTS

/**
 * One thread's way to the GPU. On the graph's thread it uses the graph's stream. On any other it
 * has a side stream, and joins the two once for a batch of frames, since threads contend for the
 * driver.
 */
typedef struct LFVUploader {
    AVFilterContext *ctx;
    LFVFramePools *pools;
    int threads; ///< on the graph's thread: how many of its threads may copy
    int batch;   ///< on any other: frames in a batch

    LFVSideStream side;
    AVFrame *spare[LFV_MAX_UPLOADS]; ///< frames that the graph's stream is known to be done with
    int nb_spare;
    int nb_unfinished; ///< frames that the side stream may still be writing
    LFVStaging staging;
    LFVStockChain conversion;
} LFVUploader;

/** For an uploader of which ctx, pools, and threads or batch are set. */
int ff_lfv_uploader_init(LFVUploader *up);
void ff_lfv_uploader_uninit(LFVUploader *up);

/**
 * A CUDA frame with the size and properties of like, for the uploader's device to write. The caller
 * frees it even on failure.
 */
int ff_lfv_uploader_frame(LFVUploader *up, AVFrame **out, enum AVPixelFormat pix_fmt,
                          const AVFrame *like);

/** Sleeps until the graph may have all frames so far. It is due after each batch. */
int ff_lfv_uploader_finish(LFVUploader *up);

/** Replaces a software frame by a CUDA frame. One that lies in the staging ring is not copied. */
int ff_lfv_upload(LFVUploader *up, AVFrame **frame);

#endif /* LFV_FILTER_TRANSFER_TRANSFER_H */
