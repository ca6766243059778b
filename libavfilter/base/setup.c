/*
 * A filter's set-up and teardown.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"

#include "vision/base/timing.h"
#include "cuda/runtime/device.h"
#include "batch_size.h"
#include "filter.h"

#include "config.h"
#if CONFIG_CUDA
#include "libavutil/hwcontext_cuda_internal.h"
#endif

/* Enough that the GPU has work while a result is delivered. */
#define AUTOMATIC_DEPTH 4

typedef struct Slices {
    LFVSlice *slice;
    LFVTask *task;
    const void *arg;
} Slices;

static int run_slice(AVFilterContext *ctx, void *arg, int index, int count)
{
    const Slices *slices = arg;

    slices->slice(slices->task, slices->arg, index, count);
    return 0;
}

static void execute(void *ctx, LFVSlice *slice, LFVTask *task, const void *arg, int count)
{
    ff_filter_execute(ctx, run_slice, &(Slices){ slice, task, arg }, NULL, count);
}

av_cold int ff_lfv_preinit_sync(AVFilterContext *ctx)
{
    ff_framesync_preinit(&((LFVContext *)ctx->priv)->sync);
    return 0;
}

void *ff_lfv_child_next(void *priv, void *previous)
{
    return previous ? NULL : &((LFVContext *)priv)->sync;
}

av_cold int ff_lfv_init(AVFilterContext *ctx, const LFVFilter *filter, size_t size, int cuda)
{
    LFVContext *s = ctx->priv;

    s->filter = filter;
    s->size = size;
    s->cuda = cuda;
    if (s->timed && !(s->setup.timing = av_mallocz(sizeof(LFVTiming))))
        return AVERROR(ENOMEM);
    return filter->init ? filter->init(ctx) : 0;
}

av_cold void ff_lfv_uninit(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;
    const LFVTiming *timing = s->setup.timing;

    ff_lfv_ring_uninit(ctx);
    ff_framesync_uninit(&s->sync);
    if (s->filter && s->filter->uninit)
        s->filter->uninit(ctx);
    lfv_task_free(&s->task);
    lfv_task_free(&s->margins);
    lfv_device_free(&s->device);
    av_buffer_unref(&s->device_ref);
    if (timing && timing->count)
        av_log(ctx, AV_LOG_INFO,
               "%s time a frame, over %" PRIu64
               " frames: median %.1f us, 99.9th percentile %.1f us, worst %.1f us\n",
               s->cuda ? "GPU" : "CPU", timing->count, lfv_timing_quantile(timing, 0.5),
               lfv_timing_quantile(timing, 0.999), timing->worst);
    av_freep(&s->setup.timing);
}

int ff_lfv_attach_device(AVFilterContext *ctx, LFVDevice **device, const AVBufferRef *device_ref)
{
#if CONFIG_CUDA
    const AVCUDADeviceContext *cuda = ((const AVHWDeviceContext *)device_ref->data)->hwctx;
    LFVError err;

    return ff_lfv_report(ctx, lfv_device_attach(device, cuda->cuda_ctx, cuda->stream, &err), &err);
#else
    return AVERROR(ENOSYS);
#endif
}

static int take_device(AVFilterContext *ctx, const AVHWFramesContext *frames)
{
    LFVContext *s = ctx->priv;
    int ret = av_buffer_replace(&s->device_ref, frames->device_ref);

    return ret < 0 ? ret : ff_lfv_attach_device(ctx, &s->device, s->device_ref);
}

static int check_device(AVFilterContext *ctx, const AVHWFramesContext *frames)
{
    const LFVContext *s = ctx->priv;

    if (frames->device_ref->data == s->device_ref->data)
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "The inputs are on different CUDA devices or contexts. Make one with -init_hw_device "
           "cuda, or use upload_cuda: each hwupload_cuda makes its own.\n");
    return AVERROR(EINVAL);
}

static int check_kind_of_frame(AVFilterContext *ctx, AVFilterLink *inlink)
{
    const LFVContext *s = ctx->priv;
    const char *name = ctx->filter->name;

    if (!s->cuda && inlink->format == AV_PIX_FMT_CUDA)
        av_log(ctx, AV_LOG_ERROR,
               "The input is CUDA frames. Use %s_cuda, or put download_cuda before this filter.\n",
               name);
    else if (s->cuda &&
             (inlink->format != AV_PIX_FMT_CUDA || !ff_filter_link(inlink)->hw_frames_ctx))
        av_log(
            ctx, AV_LOG_ERROR,
            "The input is %s. Put upload_cuda before this filter, read the file with decode_cuda, "
            "or use the software twin, %.*s. -hwaccel cuda needs -hwaccel_output_format cuda, and "
            "gives software frames where NVDEC refuses a stream.\n",
            inlink->format == AV_PIX_FMT_CUDA ? "CUDA frames without a frames context"
                                              : "software frames",
            (int)(strlen(name) - strlen("_cuda")), name);
    else
        return 0;
    return AVERROR(EINVAL);
}

static int describe_input(AVFilterContext *ctx, int input, const AVHWFramesContext *frames)
{
    LFVSpec *spec = &((LFVContext *)ctx->priv)->setup.in[input];
    const AVFilterLink *inlink = ctx->inputs[input];

    spec->w = inlink->w;
    spec->h = inlink->h;
    spec->color = ff_lfv_color(inlink, NULL);
    return ff_lfv_set_format(ctx, input, frames ? frames->sw_format : inlink->format);
}

/* A link may be configured again, and then the filter starts over. */
static int start_over(AVFilterContext *ctx)
{
    LFVContext *s = ctx->priv;
    int ret = ff_lfv_ring_drain(ctx);

    lfv_task_free(&s->task);
    lfv_task_free(&s->margins);
    lfv_device_free(&s->device);
    av_buffer_unref(&s->device_ref);
    s->time_base = ctx->inputs[0]->time_base;
    s->batch_size = 0;
    /* A task that remembers frames could not be made anew when the first batch comes. */
    s->setup.batch =
        s->filter->op->remembers_frames && ff_lfv_takes_batches(ctx) ? LFV_MAX_BATCH : 0;
    s->setup.depth = s->async_depth;
    if (!s->async_depth && s->cuda && !ff_lfv_must_not_delay(ctx))
        s->setup.depth = AUTOMATIC_DEPTH;
    /* framesync frees a second frame, and ends the output, without waiting for a job. */
    if (ctx->nb_inputs > 1)
        s->setup.depth = 1;
    s->setup.threads =
        (LFVThreads){ ctx->thread_type ? ff_filter_get_nb_threads(ctx) : 1, execute, ctx };
    return ret;
}

/* Inputs are configured in order: the first gives the device, and the last makes the task. */
static int config_input(AVFilterLink *inlink)
{
    AVFilterContext *ctx = inlink->dst;
    LFVContext *s = ctx->priv;
    const int input = FF_INLINK_IDX(inlink);
    const AVHWFramesContext *frames;
    int ret;

    if ((ret = check_kind_of_frame(ctx, inlink)) < 0 || (!input && (ret = start_over(ctx)) < 0))
        return ret;
    frames =
        s->cuda ? (const AVHWFramesContext *)ff_filter_link(inlink)->hw_frames_ctx->data : NULL;
    if ((ret = describe_input(ctx, input, frames)) < 0 ||
        (frames && (ret = input ? check_device(ctx, frames) : take_device(ctx, frames)) < 0))
        return ret;
    return input == (int)ctx->nb_inputs - 1 ? ff_lfv_plan(ctx, s->setup.in) : 0;
}

/* Each of three inputs starts a frame, once all have begun, and the last frame of each is repeated.
 */
static int init_sync(AVFilterContext *ctx, FFFrameSync *sync)
{
    int ret;

    if (ctx->nb_inputs == 2)
        return ff_framesync_init_dualinput(sync, ctx);
    if ((ret = ff_framesync_init(sync, ctx, ctx->nb_inputs)) < 0)
        return ret;
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        sync->in[i].time_base = ctx->inputs[i]->time_base;
        sync->in[i].sync = 1;
        sync->in[i].before = EXT_STOP;
        sync->in[i].after = EXT_INFINITY;
    }
    return 0;
}

static int config_sync(AVFilterLink *outlink)
{
    LFVContext *s = outlink->src->priv;
    const int measures = !!s->filter->deliver;
    int ret;

    ff_framesync_uninit(&s->sync);
    if ((ret = init_sync(outlink->src, &s->sync)) < 0)
        return ret;
    s->sync.on_event = measures ? ff_lfv_measure_synced : ff_lfv_filter_synced;
    /* Each frame is measured with the nearest of the second input, whose times may be rounded. */
    if (measures) {
        s->sync.opt_ts_sync_mode = TS_NEAREST;
        s->sync.in[1].before = EXT_INFINITY;
        s->second_pts = INT64_MAX;
    }
    ret = ff_framesync_configure(&s->sync);
    /* Now that it has had its say in the time base, that input must not prolong the output. */
    if (measures)
        s->sync.in[1].sync = 0;
    outlink->time_base = s->time_base = s->sync.time_base;
    return ret;
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    const LFVContext *s = ctx->priv;
    const LFVSpec *spec = &s->task->out[FF_OUTLINK_IDX(outlink)];
    int ret;

    if (ctx->nb_inputs > 1 && (ret = config_sync(outlink)) < 0)
        return ret;
    /* A measurement without an output passes on the frames that it gets. */
    if (!s->task->nb_outputs)
        return av_buffer_replace(&ff_filter_link(outlink)->hw_frames_ctx,
                                 ff_filter_link(ctx->inputs[0])->hw_frames_ctx);
    outlink->w = spec->w;
    outlink->h = spec->h;
    if (s->keeps_display_aspect)
        outlink->sample_aspect_ratio =
            ff_lfv_output_aspect(s->task, ctx->inputs[0]->sample_aspect_ratio);
    return s->cuda ? ff_lfv_pool_create(outlink, &spec->fmt) : 0;
}

const AVFilterPad ff_lfv_one_input[1] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_input },
};

const AVFilterPad ff_lfv_two_inputs[2] = {
    { .name = "first", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_input },
    { .name = "second", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_input },
};

const AVFilterPad ff_lfv_three_inputs[3] = {
    { .name = "first", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_input },
    { .name = "second", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_input },
    { .name = "third", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_input },
};

const AVFilterPad ff_lfv_one_output[1] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

av_cold int ff_lfv_add_second_input(AVFilterContext *ctx)
{
    AVFilterPad pad = ff_lfv_two_inputs[1];

    return ff_append_inpad(ctx, &pad);
}
