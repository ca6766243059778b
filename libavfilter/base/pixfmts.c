/*
 * Which pixel formats the lavfi-vision filters take.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "config.h"
#include "libavutil/pixdesc.h"

#include "filter.h"
#include "pixfmts.h"

static int place_component(LFVFormat *fmt, const AVPixFmtDescriptor *desc, int i)
{
    static const int rgb[] = { LFV_R, LFV_G, LFV_B, LFV_A };
    const AVComponentDescriptor *comp = &desc->comp[i];
    int component = fmt->rgb ? rgb[i] : desc->nb_components == 2 && i ? LFV_A : i;
    int chroma = !fmt->rgb && (component == LFV_U || component == LFV_V);
    LFVLayout *layout = &fmt->plane[comp->plane];
    LFVLayout wanted = { comp->step / fmt->bytes,
                         chroma * desc->log2_chroma_w,
                         chroma * desc->log2_chroma_h,
                         { LFV_PAD, LFV_PAD, LFV_PAD, LFV_PAD } };

    if (!layout->channels)
        *layout = wanted;
    if (comp->depth != fmt->depth || comp->shift != fmt->shift ||
        (comp->step | comp->offset) % fmt->bytes || comp->offset >= comp->step ||
        wanted.channels > 4 || layout->channels != wanted.channels ||
        layout->log2_w != wanted.log2_w)
        return 0;
    layout->component[comp->offset / fmt->bytes] = component;
    fmt->nb_planes = FFMAX(fmt->nb_planes, comp->plane + 1);
    return 1;
}

int ff_lfv_describe_format(LFVFormat *fmt, enum AVPixelFormat pix_fmt, int gray_only)
{
    const uint64_t foreign = AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BITSTREAM |
                             AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_XYZ | AV_PIX_FMT_FLAG_FLOAT;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pix_fmt);
    int depth = desc->comp[0].depth, count = desc->nb_components;
    int integer = depth > 8 ? LFV_U16 : LFV_U8;

    *fmt =
        (LFVFormat){ .name = desc->name,
                     .type = desc->flags & AV_PIX_FMT_FLAG_FLOAT ? LFV_F32 : integer,
                     .bytes = (depth + 7) / 8,
                     .depth = depth,
                     .shift = desc->comp[0].shift,
                     .swapped = depth > 8 && !!(desc->flags & AV_PIX_FMT_FLAG_BE) != HAVE_BIGENDIAN,
                     .rgb = !!(desc->flags & AV_PIX_FMT_FLAG_RGB),
                     .palette = !!(desc->flags & AV_PIX_FMT_FLAG_PAL) };
    if (pix_fmt != AV_PIX_FMT_GRAYF32 && (desc->flags & foreign || depth < 8 || depth > 16 ||
                                          (fmt->shift && depth + fmt->shift != 16)))
        return 0;
    if (fmt->palette && !gray_only)
        return 0;
    /* Packed 4:2:2, as cameras give it, is a plane of luma with something between. */
    if (gray_only && !(desc->flags & AV_PIX_FMT_FLAG_PLANAR) && desc->log2_chroma_w == 1)
        count = 1;
    for (int i = 0; i < count; i++)
        if (!place_component(fmt, desc, i))
            return 0;
    return 1;
}

int ff_lfv_list_has(const AVFilterFormats *list, int value)
{
    for (unsigned i = 0; i < list->nb_formats; i++)
        if (list->formats[i] == value)
            return 1;
    return 0;
}

/*
 * Each twin also lets the other's frames in, and a filter for integers lets float in. They are
 * refused at set-up, where a message can say what to do; negotiation could not.
 */
static AVFilterFormats *list_formats(int gray_only)
{
    AVFilterFormats *list = NULL;
    int ret = ff_add_format(&list, AV_PIX_FMT_CUDA);

    for (const AVPixFmtDescriptor *desc = NULL; ret >= 0 && (desc = av_pix_fmt_desc_next(desc));) {
        enum AVPixelFormat pix_fmt = av_pix_fmt_desc_get_id(desc);
        LFVFormat fmt;

        if (ff_lfv_describe_format(&fmt, pix_fmt, gray_only))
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

int ff_lfv_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                         AVFilterFormatsConfig **out)
{
    const LFVContext *s = ctx->priv;
    const int measures = !!s->filter->deliver, fixes_levels = measures && !s->cuda;
    int ret = fixes_levels ? ff_lfv_wait_for_lists(ctx) : 0;

    if (ret >= 0 && measures && ctx->nb_inputs > 1 && (ret = ff_lfv_take_any_tags(in[1])) >= 0 &&
        !s->cuda)
        ret = ff_formats_ref(list_formats(1), &in[1]->formats);
    for (unsigned i = 0; s->cuda && ret >= 0 && i < ctx->nb_inputs; i++)
        ret = ff_formats_ref(list_formats(s->gray_only), &in[i]->formats);
    for (unsigned i = 0; s->cuda && ret >= 0 && i < ctx->nb_outputs; i++)
        ret = ff_formats_ref(ff_make_formats_list_singleton(AV_PIX_FMT_CUDA), &out[i]->formats);
    if (ret >= 0 && s->writes_numbers)
        ret = offer_numbers(out[0]);
    if (ret >= 0 && s->filter->query_output)
        ret = s->filter->query_output(ctx, out[0]);
    if (ret >= 0 && fixes_levels)
        ret = ff_lfv_fix_levels(ctx, in, out);
    /* Those that have no list yet share one. */
    return ret < 0 ? ret : ff_set_common_formats2(ctx, in, out, list_formats(s->gray_only));
}
