/*
 * Keeps what comes after a measurement from changing it. A scaler before the filter may give any
 * format and range, and libavfilter would have it give those of the encoder. So the filter waits
 * until the lists before it are merged, and then insists on what is nearest to the source.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/pixdesc.h"

#include "filter.h"
#include "video.h"

#define LIST_AT(link, offset) (*(AVFilterFormats *const *)((const char *)&(link)->incfg + (offset)))
#define FORMATS               offsetof(AVFilterFormatsConfig, formats)

/* The nearest link before this one whose list leaves no choice, or else the source's. */
static const AVFilterLink *origin(const AVFilterLink *link, size_t offset, int *is_converted)
{
    for (; link->src->nb_inputs && link->src->inputs[0]->type == AVMEDIA_TYPE_VIDEO;
         link = link->src->inputs[0]) {
        if (LIST_AT(link, offset)->nb_formats == 1 || !LIST_AT(link->src->inputs[0], offset))
            break;
        *is_converted |= ff_lfv_has_role(link->src, LFV_CONVERTS);
    }
    return link;
}

/* Returns AV_PIX_FMT_NONE where the choice is not ours. */
static enum AVPixelFormat choose_format(const AVFilterLink *link, int *is_converted)
{
    const LFVContext *s = link->dst->priv;
    const AVFilterFormats *offered = link->incfg.formats,
                          *sources = LIST_AT(origin(link, FORMATS, is_converted), FORMATS);
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(sources->formats[0]);
    enum AVPixelFormat like = sources->formats[0], best = AV_PIX_FMT_NONE;
    LFVFormat fmt;

    if (desc->flags & AV_PIX_FMT_FLAG_HWACCEL || (sources->nb_formats > 1 && !*is_converted))
        return AV_PIX_FMT_NONE;
    /* libavutil takes the depth of a Bayer format to be a half or a quarter of what it is. */
    if (desc->flags & AV_PIX_FMT_FLAG_BAYER)
        like = av_get_bits_per_pixel(desc) > 8 ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    for (const AVPixFmtDescriptor *d = NULL; (d = av_pix_fmt_desc_next(d));) {
        const enum AVPixelFormat pix_fmt = av_pix_fmt_desc_get_id(d);

        /* Where one format alone is offered, a scaler is inserted if need be. */
        if (ff_lfv_describe_format(&fmt, pix_fmt, s->gray_only) &&
            (offered->nb_formats == 1 || ff_lfv_list_has(offered, pix_fmt)) &&
            (!fmt.palette || offered->nb_formats == 1) && (best != like || pix_fmt == like))
            best = pix_fmt == like ? like
                                   : av_find_best_pix_fmt_of_2(best, pix_fmt, like,
                                                               !(desc->nb_components % 2), NULL);
    }
    *is_converted |= !ff_lfv_list_has(offered, best);
    return best;
}

static int choose_tag(const AVFilterLink *link, size_t offset, int is_converted)
{
    const int tag = LIST_AT(origin(link, offset, &is_converted), offset)->formats[0];

    if (!is_converted)
        return -1;
    return ff_lfv_list_has(LIST_AT(link, offset), tag) ? tag : LIST_AT(link, offset)->formats[0];
}

int ff_lfv_wait_for_lists(const AVFilterContext *ctx)
{
    const AVFilterFormatsConfig *before = &ctx->inputs[0]->incfg;
    LFVContext *s = ctx->priv;

    return s->has_waited++ && before->formats && before->color_ranges && before->color_spaces
               ? 0
               : AVERROR(EAGAIN);
}

int ff_lfv_fix_levels(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                      AVFilterFormatsConfig **out)
{
    const AVFilterLink *link = ctx->inputs[0];
    int is_converted = 0, pix_fmt, range, matrix, ret = 0;

    if ((pix_fmt = choose_format(link, &is_converted)) == AV_PIX_FMT_NONE)
        return 0;
    if ((ret = ff_set_common_formats2(ctx, in, out, ff_make_formats_list_singleton(pix_fmt))) < 0 ||
        !ff_fmt_is_regular_yuv(pix_fmt))
        return ret;
    range = choose_tag(link, offsetof(AVFilterFormatsConfig, color_ranges), is_converted);
    matrix = choose_tag(link, offsetof(AVFilterFormatsConfig, color_spaces), is_converted);
    /* A range that is not stated is limited. */
    if (range >= 0)
        ret = ff_set_common_color_ranges_from_list2(
            ctx, in, out, (const int[]){ range, range ? -1 : AVCOL_RANGE_MPEG, -1 });
    if (ret >= 0 && matrix >= 0)
        ret = ff_set_common_color_spaces2(ctx, in, out, ff_make_formats_list_singleton(matrix));
    return ret;
}
