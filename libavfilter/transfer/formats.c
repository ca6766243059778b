/*
 * The formats inside CUDA frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"

#include "transfer.h"

static int is_held_as_it_is(enum AVPixelFormat pix_fmt)
{
    LFVFormat fmt;

    /* The range of a yuvj format goes into the frame's tag. */
    if (!ff_lfv_describe_format(&fmt, pix_fmt, 0) || !lfv_cuda_takes(&fmt) ||
        av_strstart(fmt.name, "yuvj", NULL))
        return 0;
    return fmt.rgb ? fmt.plane->component[3] >= LFV_A
                   : fmt.nb_planes == 1 || fmt.plane[1].component[0] == LFV_U;
}

/* Whether a format has a plane for each component of another, at the same depth and size. */
static int is_planar_form(const AVPixFmtDescriptor *desc, const AVPixFmtDescriptor *of)
{
    const uint64_t kind = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_XYZ;
    const int last = desc->nb_components - 1;

    return desc->nb_components == of->nb_components && desc->comp[last].plane == last &&
           !desc->comp->shift && desc->comp->depth == FFMAX(of->comp->depth, 8) &&
           !((desc->flags ^ of->flags) & kind) && desc->log2_chroma_w == of->log2_chroma_w &&
           desc->log2_chroma_h == of->log2_chroma_h;
}

/* In software, a mosaic would reach convert through such filters too. */
static int leads_to_convert(const AVFilterContext *ctx)
{
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        const AVFilterContext *next = ctx->outputs[i]->dst;
        const LFVContext *ours = ff_lfv_base_of(next);
        const int passes_on = ff_lfv_has_role(next, LFV_PASSES_CHANGES) ||
                              next->filter->flags & AVFILTER_FLAG_METADATA_ONLY;

        if (ours ? ours->more_formats & LFV_MOSAICS
                 : passes_on && next->nb_inputs == 1 && leads_to_convert(next))
            return 1;
    }
    return 0;
}

void ff_lfv_look_ahead(const AVFilterContext *origin)
{
    ((LFVOriginContext *)origin->priv)->feeds_convert = leads_to_convert(origin);
}

/* Only some filters take it, but no format that all take could hold it. */
static enum AVPixelFormat hold_deep_rgb(enum AVPixelFormat pix_fmt)
{
    LFVFormat fmt;

    if (!ff_lfv_describe_format(&fmt, pix_fmt, 0) || !fmt.rgb)
        return AV_PIX_FMT_NONE;
    return fmt.swapped ? av_pix_fmt_swap_endianness(pix_fmt) : pix_fmt;
}

enum AVPixelFormat ff_lfv_held_format(const AVFilterContext *origin, enum AVPixelFormat pix_fmt)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pix_fmt);
    const int alpha = !!(desc->flags & AV_PIX_FMT_FLAG_ALPHA);

    if (is_held_as_it_is(pix_fmt))
        return pix_fmt;
    /* Only convert_cuda takes a mosaic. For any other filter, one of 8 bits becomes RGB here. */
    if (desc->flags & AV_PIX_FMT_FLAG_BAYER &&
        (av_get_bits_per_pixel(desc) > 8 ||
         ((const LFVOriginContext *)origin->priv)->feeds_convert))
        return pix_fmt;
    /* Gray with alpha has no other home than RGB. */
    if (desc->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL) || desc->nb_components == 2)
        return desc->comp->depth > 8 ? hold_deep_rgb(pix_fmt)
               : alpha               ? AV_PIX_FMT_BGRA
                                     : AV_PIX_FMT_BGR0;
    for (const AVPixFmtDescriptor *d = NULL; desc->nb_components && (d = av_pix_fmt_desc_next(d));)
        if (d->nb_components && is_planar_form(d, desc) &&
            is_held_as_it_is(av_pix_fmt_desc_get_id(d)))
            return av_pix_fmt_desc_get_id(d);
    return AV_PIX_FMT_NONE;
}

int ff_lfv_require_held_format(AVFilterContext *origin, enum AVPixelFormat pix_fmt)
{
    const enum AVPixelFormat held = ff_lfv_held_format(origin, pix_fmt);

    if (held != AV_PIX_FMT_NONE)
        return held;
    av_log(
        origin, AV_LOG_ERROR,
        "No CUDA frame holds the pixel format %s without loss. Convert it in software first, as in "
        "decode=FILE,format=gray16,upload_cuda.\n",
        av_get_pix_fmt_name(pix_fmt));
    return AVERROR(EINVAL);
}

/* Of several formats, libavfilter takes the nearest to that of the filter's input. */
static int foresee_choice(const AVFilterContext *src, const AVFilterFormats *offered)
{
    int best = offered->formats[0], input;

    if (offered->nb_formats == 1 || !src->nb_inputs || src->inputs[0]->type != AVMEDIA_TYPE_VIDEO)
        return best;
    if ((input = ff_lfv_foresee_format(src->inputs[0])) < 0)
        return input;
    for (unsigned i = 1; i < offered->nb_formats; i++)
        best = av_find_best_pix_fmt_of_2(best, offered->formats[i], input,
                                         !(av_pix_fmt_desc_get(input)->nb_components % 2), NULL);
    return best;
}

/* buffersrc tells of its frames context only by configuring its link. */
static int foresee_buffer(AVFilterLink *link)
{
    AVBufferRef **pool = &ff_filter_link(link)->hw_frames_ctx;
    int ret = link->srcpad->config_props(link);

    if (ret >= 0)
        ret = *pool ? ((const AVHWFramesContext *)(*pool)->data)->sw_format : AVERROR(EINVAL);
    av_buffer_unref(pool);
    return ret;
}

int ff_lfv_foresee_format(AVFilterLink *link)
{
    AVFilterContext *src = link->src;
    const AVFilterFormats *offered = link->incfg.formats;
    const LFVContext *ours = ff_lfv_base_of(src);
    enum AVPixelFormat named;
    int input;

    if (!offered)
        return AVERROR(EAGAIN);
    if (offered->formats[0] != AV_PIX_FMT_CUDA || offered->nb_formats > 1)
        return foresee_choice(src, offered);
    if (ff_lfv_has_role(src, LFV_DECODES_TO_GPU))
        return ((const LFVOriginContext *)src->priv)->sw_format;
    if (!src->nb_inputs)
        return ff_lfv_has_role(src, LFV_TAKES_FROM_APPLICATION) ? foresee_buffer(link)
                                                                : AVERROR(ENOSYS);
    if (ours && ours->writes_numbers)
        return AV_PIX_FMT_GRAY16;
    if (ff_lfv_has_role(src, LFV_NAMES_FORMAT) &&
        av_opt_get_pixel_fmt(src->priv, "format", 0, &named) >= 0 && named != AV_PIX_FMT_NONE)
        return named;
    input = ff_lfv_foresee_format(src->inputs[0]);
    return input < 0 || !ff_lfv_has_role(src, LFV_UPLOADS) ? input
                                                           : ff_lfv_require_held_format(src, input);
}
