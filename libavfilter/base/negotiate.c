/*
 * The formats and tags that a filter offers when its graph is configured.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/pixdesc.h"

#include "filter.h"

/*
 * Each twin also lets the other's frames in, and a filter for integers lets float in. They are
 * refused at set-up, where a message can say what to do; negotiation could not.
 */
static AVFilterFormats *list_formats(int more)
{
    AVFilterFormats *list = NULL;
    int ret = ff_add_format(&list, AV_PIX_FMT_CUDA);

    for (const AVPixFmtDescriptor *desc = NULL; ret >= 0 && (desc = av_pix_fmt_desc_next(desc));) {
        enum AVPixelFormat pix_fmt = av_pix_fmt_desc_get_id(desc);
        LFVFormat fmt;

        if (ff_lfv_describe_format(&fmt, pix_fmt, more))
            ret = ff_add_format(&list, pix_fmt);
    }
    return list;
}

static int offer_numbers(AVFilterFormatsConfig *out)
{
    int ret = ff_lfv_take_any_tags(out);

    if (ret >= 0 && !out->formats)
        ret = ff_formats_ref(ff_make_formats_list_singleton(AV_PIX_FMT_GRAY16), &out->formats);
    return ret;
}

/* Gives the inputs and outputs that have no lists yet those that the first input has. */
static int share_lists(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                       AVFilterFormatsConfig **out)
{
    const LFVContext *s = ctx->priv;
    int ret = ff_set_common_formats2(
        ctx, in, out, in[0]->formats ? in[0]->formats : list_formats(s->more_formats));

    if (ret >= 0 && in[0]->color_ranges)
        ret = ff_set_common_color_ranges2(ctx, in, out, in[0]->color_ranges);
    if (ret >= 0 && in[0]->color_spaces)
        ret = ff_set_common_color_spaces2(ctx, in, out, in[0]->color_spaces);
    return ret;
}

/* It does not share the format or the tags of the first. */
static int offer_second_input(AVFilterFormatsConfig *in, int is_cuda)
{
    const int ret = ff_lfv_take_any_tags(in);

    return ret < 0 || in->formats || is_cuda
               ? ret
               : ff_formats_ref(list_formats(LFV_ONLY_FOR_GRAY), &in->formats);
}

static int settle_inputs(const AVFilterContext *ctx, AVFilterFormatsConfig **in)
{
    LFVContext *s = ctx->priv;
    int ret;

    if (!s->filter->deliver)
        return s->cuda ? ff_lfv_check_cuda_is_taken(ctx, &s->has_waited)
                       : ff_lfv_keep_depth_of_bayer(ctx->inputs[0], in[0]);
    if ((ret = ff_lfv_wait_for_paths(ctx)) < 0 ||
        (s->cuda && (ret = ff_lfv_check_cuda_is_taken(ctx, &s->has_waited)) < 0))
        return ret;
    for (unsigned i = 0; ret >= 0 && i < ctx->nb_inputs; i++)
        ret = ff_lfv_fix_levels(ctx->inputs[i], in[i]);
    return ret >= 0 && ctx->nb_inputs > 1 ? offer_second_input(in[1], s->cuda) : ret;
}

int ff_lfv_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                         AVFilterFormatsConfig **out)
{
    const LFVContext *s = ctx->priv;
    int ret = settle_inputs(ctx, in);

    for (unsigned i = 0; s->cuda && ret >= 0 && i < ctx->nb_inputs; i++)
        ret = ff_formats_ref(list_formats(s->more_formats), &in[i]->formats);
    for (unsigned i = 0; s->cuda && ret >= 0 && i < ctx->nb_outputs; i++)
        ret = ff_formats_ref(ff_make_formats_list_singleton(AV_PIX_FMT_CUDA), &out[i]->formats);
    if (ret >= 0 && s->writes_numbers)
        ret = offer_numbers(out[0]);
    if (ret >= 0 && s->filter->query_output)
        ret = s->filter->query_output(ctx, out[0]);
    return ret < 0 ? ret : share_lists(ctx, in, out);
}
