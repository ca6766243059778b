/*
 * download_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"

#include "transfer/transfer.h"

/* Pinned memory cannot be swapped, so where later filters hold more frames, the rest is plain. */
#define MAX_PINNED_FRAMES 32
/* Software filters count on the padding that av_frame_get_buffer() gives. */
#define ROW_ALIGNMENT    64
#define HEIGHT_ALIGNMENT 32

/** What a pool of host frames needs. Its frames may outlive the filter. */
typedef struct Allocator {
    AVBufferRef *device_ref;
    LFVDevice *device;
    int pinned;
    LFVError error;
} Allocator;

typedef struct DownloadContext {
    LFVOriginContext origin;
    AVBufferPool *pool;
    int buffer_size;
    Allocator *allocator; ///< the pool's
} DownloadContext;

static const AVOption download_cuda_options[] = { LFV_DEVICE_OPTION, { NULL } };

AVFILTER_DEFINE_CLASS(download_cuda);

static void free_buffer(void *allocator, uint8_t *memory)
{
    lfv_pinned_free(((Allocator *)allocator)->device, memory);
}

static AVBufferRef *alloc_buffer(void *allocator, size_t size)
{
    Allocator *a = allocator;
    AVBufferRef *buffer;
    uint8_t *memory;

    a->error = (LFVError){ "Out of memory" };
    if (a->pinned == MAX_PINNED_FRAMES)
        return av_buffer_alloc(size);
    if (lfv_pinned_alloc(a->device, &memory, size, &a->error) < 0)
        return NULL;
    if (!(buffer = av_buffer_create(memory, size, free_buffer, a, 0)))
        free_buffer(a, memory);
    a->pinned += !!buffer;
    return buffer;
}

static void free_allocator(void *allocator)
{
    Allocator *a = allocator;

    lfv_device_free(&a->device);
    av_buffer_unref(&a->device_ref);
    av_free(a);
}

static int fit_pool(AVFilterContext *ctx, AVBufferRef *device_ref, int size)
{
    DownloadContext *s = ctx->priv;
    Allocator *a;
    int ret;

    if (s->pool && s->buffer_size == size && s->allocator->device_ref->data == device_ref->data)
        return 0;
    av_buffer_pool_uninit(&s->pool);
    if (!(a = av_mallocz(sizeof(*a))))
        return AVERROR(ENOMEM);
    if ((ret = av_buffer_replace(&a->device_ref, device_ref)) >= 0 &&
        (ret = ff_lfv_attach_device(ctx, &a->device, device_ref)) >= 0)
        s->pool = av_buffer_pool_init2(size, a, alloc_buffer, free_allocator);
    if (!s->pool) {
        free_allocator(a);
        return ret < 0 ? ret : AVERROR(ENOMEM);
    }
    s->allocator = a;
    s->buffer_size = size;
    return 0;
}

/* Gives a buffer to a frame whose format and size are set. */
static int get_buffer(AVFilterContext *ctx, AVFrame *out, AVBufferRef *device_ref)
{
    DownloadContext *s = ctx->priv;
    const int h = FFALIGN(out->height, HEIGHT_ALIGNMENT);
    const int size = av_image_get_buffer_size(out->format, out->width, h, ROW_ALIGNMENT);
    int ret = size < 0 ? size : fit_pool(ctx, device_ref, size + ROW_ALIGNMENT);

    if (ret < 0)
        return ret;
    if (!(out->buf[0] = av_buffer_pool_get(s->pool)))
        return ff_lfv_report(ctx, AVERROR(ENOMEM), &s->allocator->error);
    return av_image_fill_arrays(out->data, out->linesize, out->buf[0]->data, out->format,
                                out->width, h, ROW_ALIGNMENT);
}

static int download(AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    const DownloadContext *s = ctx->priv;
    const AVHWFramesContext *frames =
        in->hw_frames_ctx ? (const void *)in->hw_frames_ctx->data : NULL;
    LFVImage src, dst;
    LFVFormat fmt;
    LFVError err;
    int ret;

    if (in->format != AV_PIX_FMT_CUDA || !frames ||
        !ff_lfv_describe_format(&fmt, frames->sw_format, LFV_MOSAICS)) {
        av_log(ctx, AV_LOG_ERROR,
               "A frame has arrived that is not a CUDA frame of a known format.\n");
        return AVERROR(EINVAL);
    }
    if ((ret = ff_lfv_check_crop(ctx, in)) < 0)
        return ret;
    src = ff_lfv_picture(&fmt, in);
    out->format = frames->sw_format;
    out->width = src.w;
    out->height = src.h;
    if ((ret = av_frame_copy_props(out, in)) < 0)
        return ret;
    out->crop_left = out->crop_right = out->crop_top = out->crop_bottom = 0;
    if ((ret = ff_lfv_announce_changes(ctx->outputs[0], out)) < 0 ||
        (ret = get_buffer(ctx, out, frames->device_ref)) < 0)
        return ret;
    dst = ff_lfv_whole_frame(out);
    return ff_lfv_report(ctx, lfv_download(s->allocator->device, &fmt, &dst, &src, &err), &err);
}

static int filter_frame(AVFilterLink *inlink, AVFrame *in)
{
    AVFilterContext *ctx = inlink->dst;
    AVFrame *out = av_frame_alloc();
    int ret = out ? download(ctx, out, in) : AVERROR(ENOMEM);

    av_frame_free(&in);
    if (ret >= 0)
        return ff_filter_frame(ctx->outputs[0], out);
    av_frame_free(&out);
    return ret;
}

static av_cold int init(AVFilterContext *ctx)
{
    if (((const DownloadContext *)ctx->priv)->origin.device_index >= 0)
        av_log(ctx, AV_LOG_WARNING, "device has no effect: each frame says which GPU it is on.\n");
    return 0;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    av_buffer_pool_uninit(&((DownloadContext *)ctx->priv)->pool);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                         AVFilterFormatsConfig **out)
{
    DownloadContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0];
    AVFilterFormats *list;
    int foreseen, ret;

    /* libavfilter asks again once it has merged the lists of the other links. */
    if (!s->origin.has_waited++ || (foreseen = ff_lfv_foresee_format(inlink)) == AVERROR(EAGAIN))
        return AVERROR(EAGAIN);
    if (!ff_lfv_list_has(inlink->incfg.formats, AV_PIX_FMT_CUDA)) {
        av_log(inlink->dst, AV_LOG_ERROR, "The input is software frames already.\n");
        return AVERROR(EINVAL);
    }
    if (foreseen == AVERROR(EINVAL))
        return foreseen;
    list = foreseen >= 0 ? ff_make_formats_list_singleton(foreseen)
                         : ff_all_formats(AVMEDIA_TYPE_VIDEO);
    if ((ret = ff_formats_ref(list, &out[0]->formats)) < 0)
        return ret;
    return ff_formats_ref(ff_make_formats_list_singleton(AV_PIX_FMT_CUDA), &in[0]->formats);
}

static int config_output(AVFilterLink *outlink)
{
    const AVBufferRef *pool = ff_filter_link(outlink->src->inputs[0])->hw_frames_ctx;
    const AVHWFramesContext *frames = pool ? (const void *)pool->data : NULL;

    if (!frames || frames->sw_format == outlink->format)
        return 0;
    av_log(outlink->src, AV_LOG_ERROR,
           "The CUDA frames hold %s, which was not known when the graph was built. Use "
           "hwdownload,format=%s.\n",
           av_get_pix_fmt_name(frames->sw_format), av_get_pix_fmt_name(frames->sw_format));
    return AVERROR(EINVAL);
}

static const AVFilterPad download_inputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .filter_frame = filter_frame },
};

static const AVFilterPad download_outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

const LFVFilterEntry ff_vf_download_cuda = {
    LFV_PUBLIC(name) = "download_cuda",
    LFV_PUBLIC(description) = NULL_IF_CONFIG_SMALL("Copy CUDA frames to host memory."),
    LFV_PUBLIC(priv_class) = &download_cuda_class,
    .priv_size = sizeof(DownloadContext),
    .init = init,
    .uninit = uninit,
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE,
    FILTER_INPUTS(download_inputs),
    FILTER_OUTPUTS(download_outputs),
    FILTER_QUERY_FUNC2(query_formats),
};
