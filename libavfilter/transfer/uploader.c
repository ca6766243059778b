/*
 * Turns software frames into CUDA frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdatomic.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"

#include "transfer.h"

/* Waking a thread for less would take longer than the copy. */
#define BYTES_A_THREAD (256 << 10)
/*
 * One band of a picture crosses the bus while the threads copy the next. Bands are few, as each
 * takes a call of the driver, and those that overlap wait for each other.
 */
#define BAND_BYTES (1 << 20)
#define MAX_BANDS  8
/* One that the host fills, one on the bus, and one that waits for it. */
#define RING_SLOTS 3
/* No format has more rows of luma to one of chroma. */
#define ROW_GROUP 4

int ff_lfv_uploader_init(LFVUploader *up)
{
    LFVError err;
    int ret = ff_lfv_attach_device(up->ctx, &up->staging.device, up->ctx->hw_device_ctx);

    up->staging.nb_slots = up->batch ? up->batch : RING_SLOTS;
    up->staging.caller_waits = !!up->batch;
    if (ret < 0 || !up->batch)
        return ret;
    return ff_lfv_report(up->ctx, lfv_side_stream_open(&up->side, up->staging.device, &err), &err);
}

static void drop_spare_frames(LFVUploader *up)
{
    while (up->nb_spare)
        av_frame_free(&up->spare[--up->nb_spare]);
}

void ff_lfv_uploader_uninit(LFVUploader *up)
{
    LFVDevice *device = up->staging.device;

    drop_spare_frames(up);
    lfv_staging_uninit(&up->staging);
    lfv_side_stream_close(&up->side);
    lfv_device_free(&device);
    ff_lfv_stock_uninit(&up->conversion);
}

static int take_spare_frame(LFVUploader *up, AVBufferRef *pool, AVFrame **out)
{
    LFVError err;
    int ret = 0;

    av_assert0(up->nb_unfinished < up->batch);
    if (up->nb_spare && up->spare[0]->hw_frames_ctx->data != pool->data)
        drop_spare_frames(up);
    if (!up->nb_spare) {
        while (ret >= 0 && up->nb_spare < up->batch)
            ret = ff_lfv_pool_frame(up->ctx, pool, &up->spare[up->nb_spare++]);
        if (ret < 0 ||
            (ret = ff_lfv_report(up->ctx, lfv_side_stream_begin(&up->side, &err), &err)) < 0) {
            drop_spare_frames(up);
            return ret;
        }
    }
    *out = up->spare[--up->nb_spare];
    up->nb_unfinished++;
    return 0;
}

int ff_lfv_uploader_frame(LFVUploader *up, AVFrame **out, enum AVPixelFormat pix_fmt,
                          const AVFrame *like)
{
    AVBufferRef *pool = NULL;
    int ret = ff_lfv_pools_find(up->pools, up->ctx, &pool, pix_fmt, like->width, like->height);

    if (ret >= 0)
        ret = up->batch ? take_spare_frame(up, pool, out) : ff_lfv_pool_frame(up->ctx, pool, out);
    av_buffer_unref(&pool);
    if (ret < 0)
        return ret;
    (*out)->width = like->width;
    (*out)->height = like->height;
    return av_frame_copy_props(*out, like);
}

int ff_lfv_uploader_finish(LFVUploader *up)
{
    LFVError err;
    const int ret = up->nb_unfinished ? lfv_side_stream_end(&up->side, &err) : 0;

    if (ret >= 0)
        up->nb_unfinished = 0;
    return ff_lfv_report(up->ctx, ret, &err);
}

static int convert(LFVUploader *up, AVFrame *frame, enum AVPixelFormat held)
{
    char filters[64];

    if (frame->format == held)
        return 0;
    if (av_strstart(av_get_pix_fmt_name(frame->format), "yuvj", NULL)) {
        frame->format = held;
        frame->color_range = AVCOL_RANGE_JPEG;
        return 0;
    }
    snprintf(filters, sizeof(filters), "format=%s", av_get_pix_fmt_name(held));
    return ff_lfv_stock_filter(&up->conversion, frame, filters);
}

/** A picture on its way from pageable memory, through the staging ring, to the GPU. */
typedef struct Copy {
    const LFVUploader *up;
    LFVFormat fmt;
    LFVImage src, staged, dst;
    int nb_bands, nb_pieces; ///< a band has a piece for each thread
    atomic_int next_piece, nb_copied[MAX_BANDS];
    atomic_int status;
} Copy;

/* The rows of a picture that make one of so many equal parts. */
static LFVImage part_of(const Copy *c, const LFVImage *image, int index, int count)
{
    const int groups = LFV_DIV_UP(image->h, ROW_GROUP);
    const int y = ROW_GROUP * lfv_slice_start(groups, index, count);
    const int end = FFMIN(ROW_GROUP * lfv_slice_start(groups, index + 1, count), image->h);

    return lfv_image_crop(&c->fmt, image, 0, y, image->w, end - y);
}

static int send_band(const Copy *c, int band, LFVError *err)
{
    const LFVImage staged = part_of(c, &c->staged, band, c->nb_bands);
    const LFVImage dst = part_of(c, &c->dst, band, c->nb_bands);

    return dst.h > 0 ? lfv_staging_upload(&c->up->staging, &c->fmt, &dst, &staged, err) : 0;
}

/* Pieces go to whichever thread is free, and the one that completes a band sends it. */
static int copy_pieces(AVFilterContext *ctx, void *arg, int index, int count)
{
    Copy *c = arg;
    const int in_band = c->nb_pieces / c->nb_bands;

    for (int piece; (piece = c->next_piece++) < c->nb_pieces;) {
        const LFVImage src = part_of(c, &c->src, piece, c->nb_pieces);
        const LFVImage staged = part_of(c, &c->staged, piece, c->nb_pieces);
        LFVError err;
        int ret;

        for (int p = 0; src.h > 0 && p < c->fmt.nb_planes; p++)
            lfv_stage_plane(&c->fmt, p, &staged, &src);
        if (++c->nb_copied[piece / in_band] == in_band &&
            (ret = ff_lfv_report(ctx, send_band(c, piece / in_band, &err), &err)) < 0)
            c->status = ret;
    }
    return 0;
}

static int stage_and_send(LFVUploader *up, Copy *c)
{
    const size_t size = lfv_image_layout(&c->staged, &c->fmt, c->src.w, c->src.h, NULL);
    const int threads = FFMAX((int)FFMIN(up->threads, size / BYTES_A_THREAD), 1);
    uint8_t *memory;
    LFVError err;
    int ret = ff_lfv_report(up->ctx, lfv_staging_next(&up->staging, &memory, size, &err), &err);

    if (ret < 0)
        return ret;
    lfv_image_layout(&c->staged, &c->fmt, c->src.w, c->src.h, memory);
    c->nb_bands = threads > 1 ? av_clip((int)(size / BAND_BYTES), 1, MAX_BANDS) : 1;
    c->nb_pieces = threads * c->nb_bands;
    if (threads > 1)
        ff_filter_execute(up->ctx, copy_pieces, c, NULL, threads);
    else
        copy_pieces(up->ctx, c, 0, 1);
    return c->status;
}

static int send_picture(LFVUploader *up, const AVFrame *out, const AVFrame *in)
{
    Copy c = { up, .src = ff_lfv_whole_frame(in), .dst = ff_lfv_whole_frame(out) };
    LFVError err;
    int ret;

    ff_lfv_describe_format(&c.fmt, in->format, LFV_MOSAICS);
    if (lfv_staging_holds(&up->staging, c.src.data[0]) && c.src.pitch[0] > 0)
        ret = ff_lfv_report(up->ctx, lfv_staging_upload(&up->staging, &c.fmt, &c.dst, &c.src, &err),
                            &err);
    else
        ret = stage_and_send(up, &c);
    return ret < 0 ? ret : ff_lfv_report(up->ctx, lfv_staging_done(&up->staging, &err), &err);
}

int ff_lfv_upload(LFVUploader *up, AVFrame **frame)
{
    const int held = ff_lfv_require_held_format(up->ctx, (*frame)->format);
    AVFrame *out = NULL;
    int ret = held < 0 ? held : convert(up, *frame, held);

    if (ret >= 0 && (ret = ff_lfv_uploader_frame(up, &out, held, *frame)) >= 0 &&
        (ret = send_picture(up, out, *frame)) >= 0)
        FFSWAP(AVFrame *, out, *frame);
    av_frame_free(&out);
    return ret;
}
