/*
 * Refuses the graphs that an FFmpeg without the series of patches would get wrong.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"

#include "host.h"
#include "roles.h"

int ff_lfv_lacks_patch(void *log, const char *patch, const char *need, const char *alternative)
{
    av_log(log, AV_LOG_ERROR,
           "%s needs a patch that this FFmpeg lacks: %s of lavfi-vision. Apply it and graft again, "
           "or else %s.\n",
           need, patch, alternative);
    return AVERROR(ENOSYS);
}

static const AVHWFramesContext *cuda_pool(AVFilterLink *link)
{
    const AVBufferRef *pool = ff_filter_link(link)->hw_frames_ctx;

    return link->type == AVMEDIA_TYPE_VIDEO && link->format == AV_PIX_FMT_CUDA && pool
               ? (const void *)pool->data
               : NULL;
}

static int check_other(AVFilterContext *ctx, const AVFilterContext *other)
{
    AVFilterLink *in = other->inputs[0];
    const AVHWFramesContext *pool = cuda_pool(in);
    const int uploads = !pool && cuda_pool(other->outputs[0]);
    const int is_padded = pool && (pool->width > in->w || pool->height > in->h);
    const int has_half_a_chroma_row =
        pool && in->h & 1 && av_pix_fmt_desc_get(pool->sw_format)->log2_chroma_h;
    const int may_be_flipped = pool && ff_lfv_find_role(ctx->graph, LFV_FLIPS_Y);
    const struct {
        unsigned role;
        int applies;
        const char *patch, *alternative;
    } faults[] = {
        /* What an upload is given, and whether it has failed, cannot be seen from here. */
        { LFV_STOCK_UPLOAD, uploads, LFV_MISSING_CUDA_TRANSFER_ERRORS, "use upload_cuda" },
        { LFV_STOCK_UPLOAD, uploads, LFV_MISSING_CUDA_TRANSFER_SIZE, "use upload_cuda" },
        { LFV_STOCK_UPLOAD, uploads, LFV_MISSING_CUDA_FORMATS, "use upload_cuda" },
        { LFV_STOCK_UPLOAD, uploads && in->h & 1, LFV_MISSING_CUDA_ODD_YUV420P, "use upload_cuda" },
        { LFV_STOCK_DOWNLOAD, has_half_a_chroma_row, LFV_MISSING_CUDA_TRANSFER_SIZE,
          "use download_cuda" },
        { LFV_STOCK_DOWNLOAD, may_be_flipped, LFV_MISSING_CUDA_TRANSFER_FLIPPED,
          "use download_cuda" },
        { LFV_CROPS, pool && !ff_lfv_base_of(other), LFV_MISSING_CUDA_CROP, "use crop_cuda" },
        { LFV_FLIPS_Y, !!pool, LFV_MISSING_CUDA_VFLIP, "flip the software frames" },
        { LFV_SHIFTS_HALF_A_PIXEL, !!pool, LFV_MISSING_CUDA_HALF_PIXEL, "use a software filter" },
        { LFV_GIVES_POOL_SIZE, is_padded, LFV_MISSING_CUDA_FRAME_SIZE, "use a software filter" },
    };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(faults); i++)
        if (faults[i].patch && faults[i].applies && ff_lfv_has_role(other, faults[i].role))
            return ff_lfv_lacks_patch(ctx, faults[i].patch, other->filter->name,
                                      faults[i].alternative);
    return 0;
}

int ff_lfv_check_host(AVFilterContext *ctx)
{
    int ret = 0;

    if (!LFV_PATCHES_MISSING || ff_filter_link(ctx->outputs[0])->frame_count_in)
        return 0;
    for (unsigned i = 0; ret >= 0 && i < ctx->graph->nb_filters; i++)
        if (ctx->graph->filters[i]->nb_inputs && ctx->graph->filters[i]->nb_outputs)
            ret = check_other(ctx, ctx->graph->filters[i]);
    return ret;
}

int ff_lfv_check_host_cropping(AVFilterContext *ctx, const AVFrame *frame)
{
    const char *patch = LFV_MISSING_CUDA_SCALE_CROPPING;

    if (patch && (frame->crop_left | frame->crop_right | frame->crop_top | frame->crop_bottom) &&
        ff_lfv_find_role(ctx->graph, LFV_KEEPS_CROP_FIELDS))
        return ff_lfv_lacks_patch(ctx, patch, "scale_cuda on frames with crop fields",
                                  "resize with warp_cuda");
    return 0;
}
