/*
 * Walks through a filter graph.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"

#include "filter.h"

/* After these, frames are as the link says again, or have left the graph. */
static const char absorb_changes[] = "scale,buffersink,nullsink";

/* These pass on whatever frames they get. */
static const char pass_changes[] = "upload_cuda,download_cuda,copymarks,null,split,trim,fps,"
                                   "framestep,setpts,settb,setsar,setparams,metadata,sidedata,"
                                   "sendcmd,realtime,showinfo";

static const char *remedy(const AVFilterContext *ctx)
{
    if (ctx->inputs[0]->format == AV_PIX_FMT_CUDA)
        return "Use download_cuda, and then scale";
    /* ffmpeg puts one before each encoder. */
    if (!strcmp(ctx->filter->name, "format"))
        return "Put scale before it, or for an encoder at the end of the graph";
    return "Put scale before it";
}

static int announce(void *log, AVFilterContext *ctx, int new_format)
{
    const char *name = ctx->filter->name;
    int ret = 0;

    if (av_match_name(name, absorb_changes))
        return 0;
    if (LFV_INTERNAL_FLAGS(ctx->filter) & LFV_FLAG_HAS_BASE) {
        ((LFVContext *)ctx->priv)->input_changes = 1;
    } else if (!av_match_name(name, pass_changes) && (new_format || strcmp(name, "format") != 0)) {
        av_log(log, AV_LOG_ERROR, "The %s changes in mid-stream, and %s cannot follow that. %s.\n",
               new_format ? "format" : "size", name, remedy(ctx));
        return AVERROR(EINVAL);
    }
    for (unsigned i = 0; ret >= 0 && i < ctx->nb_outputs; i++)
        ret = announce(log, ctx->outputs[i]->dst, new_format);
    return ret;
}

enum AVPixelFormat ff_lfv_inner_format(enum AVPixelFormat format, const AVBufferRef *pool)
{
    return pool ? ((const AVHWFramesContext *)pool->data)->sw_format : format;
}

int ff_lfv_announce_changes(AVFilterLink *outlink, const AVFrame *frame)
{
    const int new_format =
        ff_lfv_inner_format(frame->format, frame->hw_frames_ctx) !=
        ff_lfv_inner_format(outlink->format, ff_filter_link(outlink)->hw_frames_ctx);

    if (!new_format && frame->width == outlink->w && frame->height == outlink->h)
        return 0;
    return announce(outlink->src, outlink->dst, new_format);
}

int ff_lfv_comes_from_decoded_files(const AVFilterContext *ctx)
{
    if (!ctx->nb_inputs)
        return !strcmp(ctx->filter->name, "decode_cuda") &&
               !((const LFVOriginContext *)ctx->priv)->is_live;
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        if (!ff_lfv_comes_from_decoded_files(ctx->inputs[i]->src))
            return 0;
    return 1;
}
