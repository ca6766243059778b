/*
 * convert and convert_cuda.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/pixdesc.h"

#include "vision/convert/convert.h"
#include "cuda/runtime/device.h"
#include "base/filter.h"

typedef struct ConvertContext {
    LFVContext base;
    enum AVPixelFormat pix_fmt;
    LFVConvertParams params;
    LFVFormat format;
} ConvertContext;

// clang-format off
#define OFFSET(x) offsetof(ConvertContext, params.x)
static const AVOption convert_options[] = {
    { "format", "format of the output (none: the input's)", offsetof(ConvertContext, pix_fmt), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_NONE }, -1, INT_MAX, LFV_FIXED },
    LFV_CONVERT_OPTIONS(LFV_AVOPTION)
    LFV_TIMING_OPTION,
    { NULL }
};
// clang-format on

static av_cold int describe_output(AVFilterContext *ctx)
{
    ConvertContext *s = ctx->priv;

    s->base.more_formats = LFV_MOSAICS;
    if (s->pix_fmt == AV_PIX_FMT_NONE)
        return 0;
    if (!av_pix_fmt_desc_get(s->pix_fmt) || !ff_lfv_describe_format(&s->format, s->pix_fmt, 0) ||
        lfv_is_float(&s->format) || (s->base.cuda && !lfv_cuda_holds(&s->format))) {
        av_log(
            ctx, AV_LOG_ERROR,
            "format: %s is not supported. Use an integer format%s, such as gray, nv12 or bgr0.\n",
            (const char *)av_x_if_null(av_get_pix_fmt_name(s->pix_fmt), "that"),
            s->base.cuda ? " that a CUDA frame can hold" : " with a byte or two for each sample");
        return AVERROR(EINVAL);
    }
    if (s->format.rgb && (s->params.matrix != LFV_MATRIX_UNSPECIFIED || s->params.range))
        av_log(ctx, AV_LOG_WARNING,
               "matrix and range describe the output, and have no effect on RGB. To correct the "
               "tags of the input, put setparams before this filter.\n");
    s->params.format = &s->format;
    return 0;
}

/* Any but RGB's. libavfilter prefers the input's, which is kept without being understood. */
static AVFilterFormats *list_matrices(void)
{
    AVFilterFormats *list = NULL;
    int ret = ff_add_format(&list, AVCOL_SPC_UNSPECIFIED);

    for (int matrix = AVCOL_SPC_BT709; ret >= 0 && matrix < AVCOL_SPC_NB; matrix++)
        if (matrix != AVCOL_SPC_UNSPECIFIED && matrix != AVCOL_SPC_RESERVED)
            ret = ff_add_format(&list, matrix);
    return list;
}

/* The output's tags have lists of their own, so that what follows cannot change the input's. */
static int query_output(const AVFilterContext *ctx, AVFilterFormatsConfig *out)
{
    const ConvertContext *s = ctx->priv;
    const int matrix = s->params.matrix, range = s->params.range;
    int ret = ff_formats_ref(
        matrix != LFV_MATRIX_UNSPECIFIED ? ff_make_formats_list_singleton(matrix) : list_matrices(),
        &out->color_spaces);

    if (ret >= 0)
        ret = ff_formats_ref(range ? ff_make_formats_list_singleton(range) : ff_all_color_ranges(),
                             &out->color_ranges);
    if (ret >= 0 && !out->formats && s->params.format)
        ret = ff_formats_ref(ff_make_formats_list_singleton(s->pix_fmt), &out->formats);
    return ret;
}

/* YUV gets the tags that were negotiated for it, since an encoder may take no others. */
static int follow_link(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    ConvertContext *s = priv;
    const AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    const int from_yuv = lfv_is_yuv(&s->base.setup.in->fmt);

    if (!lfv_is_float(&in->fmt)) {
        ff_lfv_warn_if_set(ctx, "scale", "on a picture of integers");
        ff_lfv_warn_if_set(ctx, "offset", "on a picture of integers");
    }
    if (!lfv_is_yuv(s->params.format ? s->params.format : &s->base.setup.in->fmt))
        return 0;
    if (outlink->colorspace != AVCOL_SPC_UNSPECIFIED &&
        (!from_yuv || outlink->colorspace != inlink->colorspace))
        s->params.matrix = outlink->colorspace;
    if (outlink->color_range != AVCOL_RANGE_UNSPECIFIED)
        s->params.range = outlink->color_range;
    return 0;
}

static const LFVFilter convert_filter = {
    .op = &lfv_op_convert,
    .params = offsetof(ConvertContext, params),
    .init = describe_output,
    .query_output = query_output,
    .complete = follow_link,
};

LFV_DEFINE_PAIR_EXT(convert, "Convert between YUV, RGB and gray, or from Bayer", ConvertContext,
                    ONE_INPUT, ONE_OUTPUT, 0);
