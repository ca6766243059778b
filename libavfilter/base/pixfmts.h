/*
 * Which pixel formats the lavfi-vision filters take.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_PIXFMTS_H
#define LFV_FILTER_BASE_PIXFMTS_H

#include "libavutil/pixfmt.h"

#include "vision/base/image.h"
#include "avfilter.h"
#include "compat.h"

/** The formats that only some filters take. */
enum LFVMoreFormats {
    LFV_ONLY_FOR_GRAY = 1, ///< those of which only gray values can be read, such as palettes
    LFV_MOSAICS = 2,
};

/**
 * @param more a mask of LFVMoreFormats
 * @return whether the format can be described
 */
int ff_lfv_describe_format(LFVFormat *fmt, enum AVPixelFormat pix_fmt, int more);

/** With these lists of its own, a link cannot change the tags of the first input. */
static inline int ff_lfv_take_any_tags(AVFilterFormatsConfig *config)
{
    int ret =
        config->color_spaces ? 0 : ff_formats_ref(ff_all_color_spaces(), &config->color_spaces);

    if (ret >= 0 && !config->color_ranges)
        ret = ff_formats_ref(ff_all_color_ranges(), &config->color_ranges);
    return LFV_ANY_ALPHA_MODE(config, ret);
}

/** Whether a list of formats, ranges or matrices has this one. */
int ff_lfv_list_has(const AVFilterFormats *list, int value);

#endif /* LFV_FILTER_BASE_PIXFMTS_H */
