/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings the pictures of a file to the levels and the range of the video. */

#include "config_components.h"

#include "pictures.h"

#if CONFIG_DECODE_FILTER || CONFIG_DECODE_CUDA_FILTER

#include "libavutil/mem.h"

#include "vision/convert/colorspace.h"
#include "vision/convert/convert.h"
#include "decode/labels.h"
#include "decode/samples.h"
#include "transfer/transfer.h"

typedef struct Reader {
    AVFilterContext *ctx;
    const LFVPictureRequest *request;
    LFVStockChain stock;
} Reader;

/* Whether convert has made the video's colours from a mosaic. Else FFmpeg's scaler would have. */
static int follows_demosaicing(const AVFilterContext *ctx)
{
    for (; ctx; ctx = ctx->nb_inputs ? ctx->inputs[0]->src : NULL)
        if (ff_lfv_base_of(ctx) && ff_lfv_base_of(ctx)->setup.in->fmt.mosaic)
            return 1;
    return 0;
}

static int describe(Reader *r, LFVSpec *spec, AVFrame *frame)
{
    const int more = !r->request->holds_labels && follows_demosaicing(r->ctx) ? LFV_MOSAICS : 0;
    int ret = 0;

    if (!ff_lfv_describe_format(&spec->fmt, frame->format, more) || lfv_is_float(&spec->fmt)) {
        ret = ff_lfv_stock_filter(&r->stock, frame,
                                  "scale=flags=bitexact+accurate_rnd+full_chroma_int,"
                                  "format=gray|gray16|rgb24|rgb48|yuv422p|yuv444p16");
        ff_lfv_describe_format(&spec->fmt, frame->format, 0);
    }
    spec->w = frame->width;
    spec->h = frame->height;
    spec->color = (LFVColor){ frame->colorspace, frame->color_range, frame->chroma_location };
    return ret;
}

static int convert_and_take(const Reader *r, const LFVSpec *from, const AVFrame *frame, int most)
{
    const LFVSpec *to = r->request->holds_labels ? from : r->request->like;
    /* Chroma is needed only for another matrix. */
    const LFVFormat fmt = !to->fmt.rgb && to->color.matrix == from->color.matrix
                              ? lfv_planar_format(to->fmt.depth, 0, 1)
                              : to->fmt;
    const LFVConvertParams params = {
        .format = &fmt,
        .matrix = to->color.matrix == from->color.matrix || !lfv_is_yuv(&fmt)
                      ? LFV_MATRIX_UNSPECIFIED
                      : to->color.matrix,
        .range = r->request->holds_labels ? LFV_RANGE_FULL : lfv_range_of(to),
    };
    LFVJob job = { .src = { ff_lfv_whole_frame(frame) } };
    uint8_t *memory = av_malloc(lfv_image_layout(job.dst, &fmt, from->w, from->h, NULL));
    LFVTask *task = NULL;
    LFVError err;
    int ret = AVERROR(ENOMEM);

    if (memory)
        ret = ff_lfv_report(
            r->ctx,
            lfv_task_create(&task, &lfv_op_convert, &params, &(LFVSetup){ .in = { *from } }, &err),
            &err);
    if (ret >= 0) {
        lfv_image_layout(job.dst, &fmt, from->w, from->h, memory);
        lfv_task_run(task, &job);
        ret = r->request->take(r->request->opaque, &fmt, job.dst, most);
    }
    lfv_task_free(&task);
    av_free(memory);
    return ret;
}

/* The scaler takes 1 for white, and would cut off all above it. */
static int check_floats(const Reader *r, const AVFrame *frame)
{
    for (ptrdiff_t y = 0; frame->format == AV_PIX_FMT_GRAYF32 && y < frame->height; y++) {
        const float *row = (const float *)(frame->data[0] + y * frame->linesize[0]);

        for (int x = 0; x < frame->width; x++) {
            if (row[x] >= 0 && row[x] <= 1)
                continue;
            av_log(r->ctx, AV_LOG_ERROR,
                   "%s: '%s' has the value %g, but floats must be from 0 to 1. Save it with 8 or "
                   "16 bits.\n",
                   r->request->option, r->request->filename, row[x]);
            return AVERROR(EINVAL);
        }
    }
    return 0;
}

static int take_frame(void *opaque, AVFrame *frame, int most)
{
    Reader *r = opaque;
    const LFVPictureRequest *request = r->request;
    LFVSpec spec;
    int ret;

    if (!request->has_any_size &&
        (frame->width != request->like->w || frame->height != request->like->h)) {
        av_log(r->ctx, AV_LOG_ERROR, "%s: '%s' is %dx%d, but the video here is %dx%d.\n",
               request->option, request->filename, frame->width, frame->height, request->like->w,
               request->like->h);
        return AVERROR(EINVAL);
    }
    if ((ret = request->holds_labels ? ff_lfv_labels_to_gray(r->ctx, request->filename, frame)
                                     : check_floats(r, frame)) < 0)
        return ret;
    return (ret = describe(r, &spec, frame)) < 0 ? ret : convert_and_take(r, &spec, frame, most);
}

int ff_lfv_read_pictures(AVFilterContext *ctx, const LFVPictureRequest *request)
{
    Reader r = { ctx, request };
    const int ret = ff_lfv_sample_video(ctx, request->filename, request->count,
                                        request->holds_labels, take_frame, &r);

    ff_lfv_stock_uninit(&r.stock);
    return ret;
}

#else

int ff_lfv_read_pictures(AVFilterContext *ctx, const LFVPictureRequest *request)
{
    av_log(ctx, AV_LOG_ERROR,
           "%s: this FFmpeg was built without the decode filter, which reads files.\n",
           request->option);
    return AVERROR(ENOSYS);
}

#endif
