/*
 * Refuses the graphs that an FFmpeg without the series of patches would get wrong.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/opt.h"
#include "libavutil/pixdesc.h"

#include "graph.h"
#include "host.h"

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

/* The blur of unsharp adds a bit to its sums for each tap after the first, in either direction. */
static int unsharp_bits(const AVFilterContext *unsharp)
{
    return (int)FFMAX(ff_lfv_option_of(unsharp, "lx") + ff_lfv_option_of(unsharp, "ly"),
                      ff_lfv_option_of(unsharp, "cx") + ff_lfv_option_of(unsharp, "cy")) -
           2;
}

/* The modes that blend_cuda has too, and which take a product. */
static int multiplies(const AVFilterContext *blend)
{
    static const char *const modes[] = { "multiply", "screen", "divide" };
    static const char *const options[] = { "all_mode", "c0_mode", "c1_mode", "c2_mode", "c3_mode" };
    int found = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(modes); i++)
        for (size_t k = 0; k < FF_ARRAY_ELEMS(options); k++)
            found |= ff_lfv_option_of(blend, options[k]) ==
                     av_opt_find(blend->priv, modes[i], "mode", 0, 0)->default_val.i64;
    return found;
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
    const int is_unsharp = ff_lfv_has_role(other, LFV_UNSHARP),
              is_blend = ff_lfv_has_role(other, LFV_BLENDS);
    const int depth = is_unsharp || is_blend ? av_pix_fmt_desc_get(in->format)->comp->depth : 0;
    const struct {
        uint64_t role;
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
        { LFV_UNSHARP, is_unsharp && depth + unsharp_bits(other) > 32, LFV_MISSING_UNSHARP_OVERFLOW,
          "use a smaller size" },
        { LFV_UNSHARP, is_unsharp && in->h < ff_lfv_option_of(other, "ly") / 2 * 4,
          LFV_MISSING_UNSHARP_FEW_ROWS, "use a smaller size" },
        { LFV_UNSHARP, depth > 8, LFV_MISSING_UNSHARP_DEEP_AMOUNT, "use unsharp_cuda" },
        { LFV_BLENDS, is_blend && depth == 16 && multiplies(other), LFV_MISSING_BLEND_OVERFLOW,
          "use blend_cuda" },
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
