/*
 * Tells our filters from FFmpeg's.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"

#include "hooks.h"
#include "lavfi-vision/names.h" /* written by the graft */

int ff_lfv_is_ours(const AVFilterContext *ctx)
{
    return av_match_name(ctx->filter->name, LFV_FILTER_NAMES);
}

int ff_lfv_is_stock_cuda_filter(const AVFilterContext *ctx)
{
    const char *suffix = strrchr(ctx->filter->name, '_');

    return suffix && av_match_name(suffix, "_cuda,_npp") && !ff_lfv_is_ours(ctx);
}
