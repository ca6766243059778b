/*
 * In stock FFmpeg no CUDA frame holds gray, so gray is converted before it is uploaded. Commands
 * that count on that must keep working, while our filters must get the levels as they are.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "formats.h"
#include "hooks.h"

#define OURS      1
#define NEEDS_YUV 2

/* ffmpeg gives an encoder's formats to a format filter at the end of the graph. */
static int is_encoder(const AVFilterContext *ctx)
{
    return !strcmp(ctx->filter->name, "format") && ctx->outputs[0] &&
           !ctx->outputs[0]->dst->nb_outputs;
}

static int filters_behind(const AVFilterContext *ctx)
{
    int found = 0;

    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        const AVFilterContext *next = ctx->outputs[i]->dst;

        if (strcmp(next->filter->name, "hwdownload") != 0)
            found |= (ff_lfv_is_ours(next) ? OURS : 0) |
                     (ff_lfv_is_stock_cuda_filter(next) || is_encoder(next) ? NEEDS_YUV : 0) |
                     filters_behind(next);
    }
    return found;
}

void ff_lfv_hook_upload_formats(const AVFilterContext *ctx, AVFilterFormats *formats)
{
    unsigned kept = 0;

    if (!formats || filters_behind(ctx) != NEEDS_YUV)
        return;
    for (unsigned i = 0; i < formats->nb_formats; i++)
        if (av_pix_fmt_desc_get(formats->formats[i])->nb_components != 1)
            formats->formats[kept++] = formats->formats[i];
    formats->nb_formats = kept;
}
