/*
 * register and register_cuda
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "vision/register/average.h"
#include "base/gray_copy.h"
#include "base/pictures.h"
#include "results/measure.h"

typedef struct RegisterContext {
    LFVMeasureContext measure;
    LFVRegisterParams params;
    char *file;
    int samples;

    LFVAverage average;  ///< of the file
    LFVSpec averaged;    ///< the pictures that it is for
    LFVGrayPlane sample; ///< the last that was read
    int nb_samples;
} RegisterContext;

// clang-format off
#define OWN(x)    offsetof(RegisterContext, x)
#define OFFSET(x) OWN(params.x)
static const AVOption register_options[] = {
    { "file", "the reference: a picture, or a video whose frames are aligned and averaged", OWN(file), AV_OPT_TYPE_STRING, { .str = NULL }, 0, 0, LFV_FIXED },
    LFV_REGISTER_OPTIONS(LFV_AVOPTION)
    { "samples", "frames to take from that video", OWN(samples), AV_OPT_TYPE_INT, { .i64 = 25 }, 1, LFV_MAX_AVERAGED, LFV_FIXED },
    LFV_ROWS_OPTIONS,
    { NULL }
};
// clang-format on

static av_cold int init(AVFilterContext *ctx)
{
    const int ret = ff_lfv_measure_init(ctx);

    ((LFVContext *)ctx->priv)->more_formats = 0;
    return ret;
}

static int add_sample(void *opaque, const LFVFormat *fmt, const LFVImage *image, int most)
{
    AVFilterContext *ctx = opaque;
    RegisterContext *s = ctx->priv;
    const int ret = ff_lfv_copy_gray(&s->sample, fmt, image);
    LFVError err;

    s->nb_samples = most;
    return ret < 0 ? ret : ff_lfv_report(ctx, lfv_average_add(&s->average, &s->sample, &err), &err);
}

/* The second round aligns the samples with the mean of the first, which has less noise. */
static int read_file(AVFilterContext *ctx, const LFVSpec *in)
{
    RegisterContext *s = ctx->priv;
    const LFVPictureRequest request = { .option = "file",
                                        .filename = s->file,
                                        .count = s->samples,
                                        .like = in,
                                        .take = add_sample,
                                        .opaque = ctx };
    int ret = 0;

    lfv_average_free(&s->average);
    s->average = (LFVAverage){ s->params, s->measure.base.setup.threads };
    s->averaged = (LFVSpec){ 0 };
    for (int round = 0; ret >= 0 && round < (s->nb_samples > 1 ? 2 : 1); round++) {
        ret = ff_lfv_read_pictures(ctx, &request);
        av_log(ctx, AV_LOG_VERBOSE, "%d frames of '%s' were aligned.\n", s->average.count, s->file);
        lfv_average_end_round(&s->average);
    }
    av_freep(&s->sample.levels);
    if (ret < 0)
        return ret;
    if (!s->average.params.reference.levels) {
        av_log(ctx, AV_LOG_ERROR, "file: '%s' is flat. A reference must have contrast.\n", s->file);
        return AVERROR(EINVAL);
    }
    s->averaged = *in;
    s->params.reference = s->average.params.reference;
    s->params.fraction_bits = s->average.params.fraction_bits;
    return 0;
}

/* No option can change by a command, so priv is the filter's own. */
static int complete(AVFilterContext *ctx, void *priv, const LFVSpec *in)
{
    const RegisterContext *s = priv;
    const int ret = ff_lfv_measure_check(ctx, priv, in);

    if (!s->file)
        ff_lfv_warn_if_set(ctx, "samples", "without file");
    return ret < 0 || !s->file || ff_lfv_has_same_pictures(&s->averaged, in) ? ret
                                                                             : read_file(ctx, in);
}

static int has_reference(const RegisterContext *s)
{
    return !!((const LFVRegisterPlan *)s->measure.base.task->plan)->cells;
}

/* Without a file, it is the first frame of the series that has contrast in the region. */
static int take_reference(AVFilterContext *ctx, const AVFrame *in, const LFVImage *picture)
{
    RegisterContext *s = ctx->priv;
    LFVGrayPlane *taken;
    int ret;

    if (has_reference(s))
        return 0;
    if (s->file) {
        av_log(ctx, AV_LOG_ERROR, "file: '%s' has no contrast in the region.\n", s->file);
        return AVERROR(EINVAL);
    }
    if ((ret = ff_lfv_measure_begin(ctx, in)) < 0)
        return ret;
    taken = &s->measure.series->taken;
    if (!taken->levels && (ret = ff_lfv_copy_input_gray(ctx, taken, picture)) < 0)
        return ret;
    s->params.reference = *taken;
    if (!lfv_plane_is_flat(taken) && (ret = ff_lfv_plan_anew(ctx)) < 0)
        return ret;
    if (!has_reference(s)) {
        av_freep(&taken->levels);
        s->params.reference = *taken;
    }
    return 0;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    lfv_average_free(&((RegisterContext *)ctx->priv)->average);
    ff_lfv_measure_uninit(ctx);
}

static const LFVFilter register_filter = {
    .op = &lfv_op_register,
    .params = OWN(params),
    .init = init,
    .uninit = uninit,
    .complete = complete,
    .look = take_reference,
    .deliver = ff_lfv_measure_deliver,
    .finish = ff_lfv_measure_finish,
};

LFV_DEFINE_PAIR(register, "Move each frame back onto a reference, and measure how it had moved",
                RegisterContext);
