/*
 * Walks through a filter graph.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "vision/threshold/selection.h"
#include "filter.h"
#include "host.h"

static const char *remedy(const AVFilterContext *ctx)
{
    if (ctx->inputs[0]->format == AV_PIX_FMT_CUDA)
        return "Use download_cuda, and then scale";
    if (ff_lfv_has_role(ctx, LFV_FIXES_FORMAT))
        return "Put scale before it, or for an encoder at the end of the graph";
    return "Put scale before it";
}

static int announce(void *log, AVFilterContext *ctx, int new_format)
{
    const int may_feed_encoder = ff_lfv_has_role(ctx, LFV_FIXES_FORMAT);
    const char *patch = may_feed_encoder ? LFV_MISSING_FFMPEG_CHANGED_FRAMES
                        : ff_lfv_has_role(ctx, LFV_READS_BY_LINK)
                            ? LFV_MISSING_SHOWINFO_CHANGED_FRAMES
                            : NULL;
    LFVContext *ours = ff_lfv_base_of(ctx);
    int ret = 0;

    if (ff_lfv_has_role(ctx, LFV_ABSORBS_CHANGES))
        return 0;
    if (ours) {
        ours->input_changes = 1;
    } else if (!ff_lfv_has_role(ctx, LFV_PASSES_CHANGES) && (new_format || !may_feed_encoder)) {
        av_log(log, AV_LOG_ERROR,
               "The %s changes in mid-stream, and %s cannot adapt to that. %s.\n",
               new_format ? "format" : "size", ctx->filter->name, remedy(ctx));
        return AVERROR(EINVAL);
    } else if (patch) {
        return ff_lfv_lacks_patch(log, patch, "A change of size or format in mid-stream",
                                  "put scale before the encoder and before showinfo");
    }
    for (unsigned i = 0; ret >= 0 && i < ctx->nb_outputs; i++)
        ret = announce(log, ctx->outputs[i]->dst, new_format);
    return ret;
}

int64_t ff_lfv_option_of(const AVFilterContext *ctx, const char *name)
{
    int64_t value = 0;

    if (ctx->filter->priv_class)
        av_opt_get_int(ctx->priv, name, 0, &value);
    return value;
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
    const int ret = ff_lfv_check_host(outlink->src);

    if (ret < 0 || (!new_format && frame->width == outlink->w && frame->height == outlink->h))
        return ret;
    return announce(outlink->src, outlink->dst, new_format);
}

/* NULL before a source, and while the graph is being freed. */
static AVFilterContext *filter_before(const AVFilterContext *ctx)
{
    return ctx->nb_inputs && ctx->inputs[0] ? ctx->inputs[0]->src : NULL;
}

static int has_number_for_threshold(AVFilterContext *ctx)
{
    uint8_t *text = NULL;
    int has_number;

    if (!ff_lfv_base_of(ctx))
        return 0;
    /* The defaults of canny follow the depth. */
    if (av_opt_get(ctx->priv, "threshold", 0, &text) < 0)
        return !av_opt_is_set_to_default_by_name(ctx->priv, "low", 0) ||
               !av_opt_is_set_to_default_by_name(ctx->priv, "high", 0);
    has_number = *text && lfv_threshold_method((const char *)text) == LFV_THRESHOLD_FIXED;
    av_free(text);
    return has_number;
}

int ff_lfv_check_levels(AVFilterContext *ctx, LFVLevels *known, LFVLevels now)
{
    const int has_changed =
        known->depth && (known->depth != now.depth || known->range != now.range);

    for (AVFilterContext *user = ctx; has_changed && user; user = filter_before(user)) {
        if (!has_number_for_threshold(user))
            continue;
        av_log(ctx, AV_LOG_ERROR,
               "The format changes in mid-stream, from a depth of %d bits in %s range to %d in %s "
               "range, so the threshold of %s would stand for a different brightness. Put "
               "convert=gray16:range=full before it, and give the threshold in those levels.\n",
               known->depth, av_color_range_name(known->range), now.depth,
               av_color_range_name(now.range), user->filter->name);
        return AVERROR(EINVAL);
    }
    *known = now;
    return 0;
}

static int scales_floats(const AVFilterContext *ctx)
{
    const AVFilterLink *in = ctx->inputs[0], *out = ctx->outputs[0];

    return ff_lfv_has_role(ctx, LFV_CONVERTS) && !ff_lfv_base_of(ctx) &&
           !ff_lfv_has_role(ctx, LFV_KEEPS_FLOATS) &&
           av_pix_fmt_desc_get(in->format)->flags & AV_PIX_FMT_FLAG_FLOAT &&
           (in->w != out->w || in->h != out->h ||
            (in->format != out->format && in->format != av_pix_fmt_swap_endianness(out->format)));
}

static int find_clipping(AVFilterContext *log, const AVFilterContext *ctx)
{
    int ret = 0;

    for (unsigned i = 0; ret >= 0 && i < (ctx == log ? ctx->nb_inputs : FFMIN(ctx->nb_inputs, 1));
         i++) {
        const AVFilterLink *link = ctx->inputs[i];
        const int is_asked_for = ff_lfv_has_role(ctx, LFV_FIXES_FORMAT) &&
                                 link->type == AVMEDIA_TYPE_VIDEO &&
                                 link->format != AV_PIX_FMT_GRAYF32;

        if (is_asked_for || !link->src->nb_inputs || !scales_floats(link->src)) {
            ret = find_clipping(log, link->src);
            continue;
        }
        av_log(
            log, AV_LOG_ERROR,
            "The float picture would be scaled or converted before %s, which cuts off values below "
            "0 and above 1. Put convert=gray16 with a suitable scale first, or format=gray16 if "
            "the values run from 0 to 1.\n",
            ctx->filter->name);
        return AVERROR(EINVAL);
    }
    return ret;
}

int ff_lfv_check_floats_are_kept(AVFilterContext *ctx)
{
    return find_clipping(ctx, ctx);
}

int ff_lfv_is_given_cuda_frames(const AVFilterContext *ctx)
{
    for (; filter_before(ctx); ctx = filter_before(ctx))
        if (ctx->inputs[0]->format != AV_PIX_FMT_CUDA)
            return 0;
    return ff_lfv_has_role(ctx, LFV_TAKES_FROM_APPLICATION);
}

int ff_lfv_must_not_delay(const AVFilterContext *ctx)
{
    if (ff_lfv_has_role(ctx, LFV_DECODES))
        return ((const LFVOriginContext *)ctx->priv)->is_live;
    if (!ctx->nb_inputs)
        return !ff_lfv_has_role(ctx, LFV_GENERATES);
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        if (ff_lfv_must_not_delay(ctx->inputs[i]->src))
            return 1;
    return ff_lfv_has_role(ctx, LFV_NEEDS_LOCKSTEP);
}

int ff_lfv_may_be_cut_short(const AVFilterContext *ctx)
{
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        const AVFilterContext *next = ctx->outputs[i]->dst;

        if (ff_lfv_has_role(next, LFV_ENDS_EARLY) ||
            (next->nb_inputs > 1 && !ff_lfv_has_role(next, LFV_COPIES_MARKS)) ||
            ff_lfv_may_be_cut_short(next))
            return 1;
    }
    return 0;
}

int ff_lfv_check_cuda_is_taken(const AVFilterContext *ctx, int *has_waited)
{
    if (!(*has_waited)++)
        return AVERROR(EAGAIN);
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        const AVFilterLink *link = ctx->outputs[i];

        if (link->outcfg.formats && !ff_lfv_list_has(link->outcfg.formats, AV_PIX_FMT_CUDA)) {
            av_log(link->dst, AV_LOG_ERROR,
                   "This filter, or one after it, needs software frames. Put download_cuda before "
                   "it, or for an encoder at the end of the graph.\n");
            return AVERROR(EINVAL);
        }
    }
    return 0;
}
