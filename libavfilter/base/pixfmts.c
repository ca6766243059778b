/*
 * Which pixel formats the lavfi-vision filters take.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "config.h"
#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"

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

/* Only its name tells the pattern of a Bayer format. */
static void describe_mosaic(LFVFormat *fmt, const AVPixFmtDescriptor *desc)
{
    static const char *const names[] = { [LFV_MOSAIC_RGGB] = "bayer_rggb",
                                         [LFV_MOSAIC_GRBG] = "bayer_grbg",
                                         [LFV_MOSAIC_GBRG] = "bayer_gbrg",
                                         [LFV_MOSAIC_BGGR] = "bayer_bggr" };

    *fmt = lfv_planar_format(av_get_bits_per_pixel(desc), 1, 1);
    fmt->name = desc->name;
    fmt->swapped = fmt->bytes > 1 && !!(desc->flags & AV_PIX_FMT_FLAG_BE) != HAVE_BIGENDIAN;
    for (int mosaic = LFV_MOSAIC_RGGB; mosaic <= LFV_MOSAIC_BGGR; mosaic++)
        if (av_strstart(desc->name, names[mosaic], NULL))
            fmt->mosaic = mosaic;
}

int ff_lfv_describe_format(LFVFormat *fmt, enum AVPixelFormat pix_fmt, int more)
{
    const uint64_t foreign = AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BITSTREAM |
                             AV_PIX_FMT_FLAG_XYZ | AV_PIX_FMT_FLAG_FLOAT;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pix_fmt);
    int depth = desc->comp[0].depth, count = desc->nb_components;
    int integer = depth > 8 ? LFV_U16 : LFV_U8;
    const int gray_only = more & LFV_ONLY_FOR_GRAY;

    if (desc->flags & AV_PIX_FMT_FLAG_BAYER) {
        describe_mosaic(fmt, desc);
        return fmt->mosaic && more & LFV_MOSAICS;
    }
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
