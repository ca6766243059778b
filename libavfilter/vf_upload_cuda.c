/*
 * upload_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/pixdesc.h"

#include "transfer/transfer.h"

/* More would only contend for the memory bus. */
#define MAX_THREADS 12

typedef struct UploadContext {
    LFVOriginContext origin;
    LFVFramePools pools;
    LFVUploader uploader;
} UploadContext;

static const AVOption upload_cuda_options[] = { LFV_DEVICE_OPTION, { NULL } };

AVFILTER_DEFINE_CLASS(upload_cuda);

static av_cold int init(AVFilterContext *ctx)
{
    UploadContext *s = ctx->priv;
    int ret = ff_lfv_pools_init(&s->pools);

    if (ret >= 0)
        s->uploader = (LFVUploader){ .ctx = ctx, .pools = &s->pools };
    return ret;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    UploadContext *s = ctx->priv;

    ff_lfv_uploader_uninit(&s->uploader);
    if (s->uploader.pools)
        ff_lfv_pools_uninit(&s->pools);
}

/* Every format is let in, lest libavfilter convert one with loss. */
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                         AVFilterFormatsConfig **out)
{
    AVFilterFormats *list = NULL;
    int ret = ff_lfv_check_cuda_is_taken(ctx, &((UploadContext *)ctx->priv)->origin.has_waited);

    ff_lfv_look_ahead(ctx);
    for (const AVPixFmtDescriptor *desc = NULL; ret >= 0 && (desc = av_pix_fmt_desc_next(desc));) {
        const enum AVPixelFormat pix_fmt = av_pix_fmt_desc_get_id(desc);

        if (pix_fmt == AV_PIX_FMT_CUDA || !(desc->flags & AV_PIX_FMT_FLAG_HWACCEL))
            ret = ff_add_format(&list, pix_fmt);
    }
    if (ret < 0 || (ret = ff_formats_ref(list, &in[0]->formats)) < 0)
        return ret;
    return ff_formats_ref(ff_make_formats_list_singleton(AV_PIX_FMT_CUDA), &out[0]->formats);
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    AVFilterLink *inlink = ctx->inputs[0];
    AVBufferRef **pool = &ff_filter_link(outlink)->hw_frames_ctx;
    UploadContext *s = ctx->priv;
    int held, ret;

    if (inlink->format == AV_PIX_FMT_CUDA)
        return av_buffer_replace(pool, ff_filter_link(inlink)->hw_frames_ctx);
    if ((held = ff_lfv_require_held_format(ctx, inlink->format)) < 0)
        return held;
    s->uploader.threads = ctx->thread_type ? FFMIN(ff_filter_get_nb_threads(ctx), MAX_THREADS) : 1;
    ff_lfv_uploader_uninit(&s->uploader);
    if ((ret = ff_lfv_open_device(ctx)) < 0 || (ret = ff_lfv_uploader_init(&s->uploader)) < 0)
        return ret;
    /* Some formats imply their range, and a link of CUDA frames has to be told. */
    outlink->color_range = inlink->color_range;
    return ff_lfv_pools_find(&s->pools, ctx, pool, held, inlink->w, inlink->h);
}

static int filter_frame(AVFilterLink *inlink, AVFrame *frame)
{
    AVFilterContext *ctx = inlink->dst;
    UploadContext *s = ctx->priv;
    int ret = 0;

    if (inlink->format != AV_PIX_FMT_CUDA && (ret = ff_lfv_upload(&s->uploader, &frame)) >= 0)
        ret = ff_lfv_announce_changes(ctx->outputs[0], frame);
    if (ret >= 0)
        return ff_filter_frame(ctx->outputs[0], frame);
    av_frame_free(&frame);
    return ret;
}

static const AVFilterPad upload_inputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .filter_frame = filter_frame },
};

static const AVFilterPad upload_outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

const LFVFilterEntry ff_vf_upload_cuda = {
    LFV_PUBLIC(name) = "upload_cuda",
    LFV_PUBLIC(description) = NULL_IF_CONFIG_SMALL("Copy frames to the GPU, without loss."),
    LFV_PUBLIC(priv_class) = &upload_cuda_class,
    LFV_PUBLIC(flags) = AVFILTER_FLAG_HWDEVICE | AVFILTER_FLAG_SLICE_THREADS,
    .priv_size = sizeof(UploadContext),
    .init = init,
    .uninit = uninit,
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE,
    FILTER_INPUTS(upload_inputs),
    FILTER_OUTPUTS(upload_outputs),
    FILTER_QUERY_FUNC2(query_formats),
};
