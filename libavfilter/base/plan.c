/*
 * Makes a filter's task from its options.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/runtime/device.h"
#include "filter.h"

/* A NaN from av_opt_set_double() passes libavutil, and a task checks only its own options. */
static int check_ranges(AVFilterContext *ctx, void *priv)
{
    for (const AVOption *o = NULL; (o = av_opt_next(priv, o));) {
        double value;

        if ((o->type == AV_OPT_TYPE_DOUBLE || o->type == AV_OPT_TYPE_INT ||
             o->type == AV_OPT_TYPE_INT64) &&
            av_opt_get_double(priv, o->name, 0, &value) >= 0 &&
            !(value >= o->min && value <= o->max)) {
            av_log(ctx, AV_LOG_ERROR, "%s: not a number from %g to %g.\n", o->name, o->min, o->max);
            return AVERROR(EINVAL);
        }
    }
    return 0;
}

static const char *range_note(const LFVSpec *spec)
{
    if (!lfv_is_yuv(&spec->fmt))
        return "";
    return spec->color.range == LFV_RANGE_FULL ? ", with full range" : ", with limited range";
}

int ff_lfv_set_format(AVFilterContext *ctx, int input, enum AVPixelFormat pix_fmt)
{
    LFVContext *s = ctx->priv;
    const int measures = !!s->filter->deliver;
    LFVFormat fmt;
    const int is_known = ff_lfv_describe_format(
        &fmt, pix_fmt, measures && input ? LFV_ONLY_FOR_GRAY : s->more_formats);
    const int is_supported = is_known && (!s->cuda || lfv_cuda_reads(s->filter->op, &fmt));
    int ret;

    if (!is_supported && s->cuda && fmt.rgb) {
        av_log(ctx, AV_LOG_ERROR,
               "The format %s is not supported. Put convert_cuda=%s before this filter.\n",
               fmt.name, fmt.depth > 8 ? "gray16 or convert_cuda=yuv444p16" : "bgr0");
        return AVERROR(EINVAL);
    }
    if (!is_supported) {
        av_log(ctx, AV_LOG_ERROR,
               "The format %s is not supported. Convert it with format=nv12%s.\n", fmt.name,
               s->cuda ? " before hwupload" : "");
        return AVERROR(EINVAL);
    }
    if (lfv_is_float(&fmt) && !s->filter->op->takes_float && !s->filter->op->for_floats) {
        av_log(ctx, AV_LOG_ERROR,
               "The format %s is not supported. Put convert%s=gray16 before this filter, with a "
               "scale that spreads the values over the levels from 0 to 65535.\n",
               fmt.name, s->cuda ? "_cuda" : "");
        return AVERROR(EINVAL);
    }
    if ((ret = ff_lfv_drain(ctx)) < 0)
        return ret;
    lfv_task_free(&s->task);
    s->pix_fmt[input] = pix_fmt;
    s->setup.in[input].fmt = fmt;
    if (measures && lfv_is_float(&fmt))
        av_log(ctx, AV_LOG_INFO, "Measuring %s%s, in its own units.\n",
               input ? "intensity in " : "", fmt.name);
    else if (measures)
        av_log(ctx, AV_LOG_INFO, "Measuring %s%s, in levels from 0 to %d%s.\n",
               input ? "intensity in " : "", fmt.name, lfv_max_value(&fmt),
               range_note(&s->setup.in[input]));
    return 0;
}

void ff_lfv_warn_if_set(AVFilterContext *ctx, const char *option, const char *when)
{
    if (!((const LFVContext *)ctx->priv)->task &&
        !av_opt_is_set_to_default_by_name(ctx->priv, option, 0))
        av_log(ctx, AV_LOG_WARNING, "%s has no effect %s.\n", option, when);
}

static int fits(const LFVTask *task, const LFVSpec *in)
{
    for (int i = 0; i < task->nb_inputs; i++)
        if (task->in[i].w != in[i].w || task->in[i].h != in[i].h ||
            (task->reads_color && memcmp(&task->in[i].color, &in[i].color, sizeof(in->color)) != 0))
            return 0;
    return 1;
}

static int create_task(AVFilterContext *ctx, LFVTask **task, const void *priv,
                       const LFVSetup *setup)
{
    const LFVContext *s = ctx->priv;
    const LFVOp *op = s->filter->op;
    const void *params = (const uint8_t *)priv + s->filter->params;
    LFVError err;
    int ret = s->cuda ? lfv_cuda_task_create(task, s->device, op, params, setup, &err)
                      : lfv_task_create(task, op, params, setup, &err);

    return ff_lfv_report(ctx, ret, &err);
}

int ff_lfv_replan(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    LFVContext *s = ctx->priv;
    const LFVOp *op = s->filter->op;
    const void *params = (const uint8_t *)priv + s->filter->params;
    LFVSetup setup = s->setup;
    LFVTask *task;
    int ret;

    if ((ret = check_ranges(ctx, priv)) < 0)
        return ret;
    if (s->filter->complete && (ret = s->filter->complete(ctx, priv, in)) < 0)
        return ret;
    if (s->task && fits(s->task, in) && op->replans_in_place)
        return ff_lfv_report(ctx, lfv_task_replan(s->task, params), &s->task->error);
    memcpy(setup.in, in, ctx->nb_inputs * sizeof(*in));
    if ((ret = create_task(ctx, &task, priv, &setup)) < 0)
        return ret;
    lfv_task_free(&s->margins);
    lfv_task_free(&s->task);
    s->task = task;
    return 0;
}

int ff_lfv_plan(AVFilterContext *ctx, const LFVSpec *in)
{
    const LFVTask *task = ((LFVContext *)ctx->priv)->task;
    int ret;

    if (task && fits(task, in))
        return 0;
    return (ret = ff_lfv_drain(ctx)) < 0 ? ret : ff_lfv_replan(ctx, ctx->priv, in);
}

int ff_lfv_plan_anew(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;
    const int ret = ff_lfv_drain(ctx);

    return ret < 0 ? ret : ff_lfv_replan(ctx, s, s->task->in);
}

int ff_lfv_plan_batches(AVFilterContext *ctx, int size)
{
    ((LFVContext *)ctx->priv)->setup.batch = size;
    return ff_lfv_plan_anew(ctx);
}

int ff_lfv_plan_margins(AVFilterContext *ctx, int w, int h)
{
    LFVContext *s = ctx->priv;
    LFVSetup setup = { .in = { s->task->in[0] }, .threads = s->setup.threads };

    setup.in->w = w;
    setup.in->h = h;
    if (s->margins && fits(s->margins, setup.in))
        return 0;
    lfv_task_free(&s->margins);
    return create_task(ctx, &s->margins, s, &setup);
}

LFVColor ff_lfv_color(const AVFilterLink *link, const AVFrame *frame)
{
    const int has_matrix = frame && frame->colorspace != AVCOL_SPC_UNSPECIFIED;
    const int has_range = frame && frame->color_range != AVCOL_RANGE_UNSPECIFIED;

    return (LFVColor){
        .matrix = has_matrix ? frame->colorspace : link->colorspace,
        .range = has_range ? frame->color_range : link->color_range,
        .chroma_location = frame ? frame->chroma_location : AVCHROMA_LOC_UNSPECIFIED,
    };
}
