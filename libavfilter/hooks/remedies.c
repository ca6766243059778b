/*
 * Adds the remedy to FFmpeg's messages about CUDA frames, and warns of slips that only it can see.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"

#include "formats.h"
#include "hooks.h"

static int is_only_cuda(const AVFilterFormats *list)
{
    return list && list->nb_formats == 1 && list->formats[0] == AV_PIX_FMT_CUDA;
}

void ff_lfv_hook_cannot_convert(const AVFilterLink *in, const AVFilterLink *out)
{
    const int gives = is_only_cuda(in->incfg.formats), takes = is_only_cuda(out->outcfg.formats);

    if (in->type == AVMEDIA_TYPE_VIDEO && gives != takes)
        av_log(out->dst, AV_LOG_ERROR, "This needs %s frames. Put %s_cuda before it%s.\n",
               takes ? "CUDA" : "software", takes ? "upload" : "download",
               takes || strcmp(out->dst->filter->name, "format") != 0
                   ? ""
                   : ", or for an encoder at the end of the graph");
}

void ff_lfv_hook_cannot_configure(AVFilterContext *ctx)
{
    const char *format = ctx->nb_inputs && ctx->inputs[0]->format == AV_PIX_FMT_CUDA
                             ? ff_lfv_hook_layout(ctx->inputs[0])->name
                             : NULL;

    if (format && ff_lfv_is_stock_cuda_filter(ctx) && strcmp(format, "nv12") != 0)
        av_log(ctx, AV_LOG_ERROR,
               "If this filter does not take %s, put convert_cuda=nv12 before it.\n", format);
}

void ff_lfv_hook_option(void *log, const AVClass *filter, const char *key, const char *value)
{
    if (filter && !strcmp(key, "mode") && av_isdigit(*value) &&
        av_match_name(filter->class_name, "morphology,morphology_cuda"))
        av_log(log, AV_LOG_WARNING,
               "%s: %s is taken as the number of a mode. For a size, write as in open:size=%s.\n",
               filter->class_name, value, value);
}
