/*
 * The base of every lavfi-vision filter pair. It owns formats, pools, crop fields, the timeline,
 * commands and errors, so that a filter is its options and little else.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_FILTER_H
#define LFV_FILTER_BASE_FILTER_H

#include "libavutil/internal.h"

#include "vision/base/result.h"
#include "vision/base/task.h"
#include "compat.h"
#include "options.h"
#include "pixfmts.h"

/** What a pair does. Every hook is optional. */
typedef struct LFVFilter {
    const LFVOp *op;
    size_t params; ///< where the operation's parameters are in the private context
    int (*init)(AVFilterContext *ctx);
    void (*uninit)(AVFilterContext *ctx);
    /** Checks and completes the options in priv before a task is planned; priv may be a trial. */
    int (*complete)(AVFilterContext *ctx, void *priv);
    /**
     * In place of ff_lfv_transform(). It leaves a frame for each output in out, and sees disabled
     * frames too. The base frees in.
     */
    int (*process)(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out);
    /**
     * Makes the filter a measurement, which passes on the frames that it gets. It is called for
     * each in order, with no result for a disabled one. At teardown the links may be gone.
     */
    int (*deliver)(AVFilterContext *ctx, AVFrame *frame, const LFVResult *result);
} LFVFilter;

/** The start of each filter's private context. */
typedef struct LFVContext {
    const AVClass *class;
    int timed;

    const LFVFilter *filter;
    size_t size; ///< of the whole private context
    int cuda;
    enum AVPixelFormat pix_fmt; ///< inside CUDA frames too
    LFVSetup setup;
    AVBufferRef *device_ref;
    struct LFVDevice *device;
    LFVTask *task;

    AVRational time_base;         ///< of the first input
    AVFrame *held[LFV_MAX_DEPTH]; ///< the frame of each job in flight, by its slot
    int late_error;               ///< met during a command, and so left for the frame loop
} LFVContext;

/** Logs the message if ret is an error, and returns ret. */
static inline int ff_lfv_report(AVFilterContext *ctx, int ret, const LFVError *err)
{
    if (ret < 0)
        av_log(ctx, AV_LOG_ERROR, "%s.\n", err->text);
    return ret;
}

/* Each of these files calls only those above it. */

/* pool.c */

/** Gives a CUDA output, whose size is set, a pool of this format. */
int ff_lfv_pool_create(AVFilterLink *outlink, const LFVFormat *fmt);

/** A frame from the pool of a CUDA output. The caller frees it even on failure. */
int ff_lfv_pool_frame(AVFilterLink *outlink, AVFrame **out);

/* ring.c */

/** Takes a frame to be measured, and sends on the oldest if that fills the ring. */
int ff_lfv_ring_push(AVFilterContext *ctx, AVFrame *frame, const LFVJob *job);

/** Sends on all frames in flight. */
int ff_lfv_ring_drain(AVFilterContext *ctx);

/** Drops them, with their results. */
void ff_lfv_ring_discard(AVFilterContext *ctx);

/** Drops them, but delivers their results: ffmpeg frees a graph without ending its input. */
void ff_lfv_ring_uninit(AVFilterContext *ctx);

/* plan.c */

/** Makes the task fit a picture of this size, if it does not already. */
int ff_lfv_plan(AVFilterContext *ctx, int w, int h);

/** Plans from the options in priv. The running task, with nothing in flight, gives way only to one
 * that is complete. */
int ff_lfv_replan(AVFilterContext *ctx, void *priv, int w, int h);

/* frames.c */

/** The picture of a frame: what its crop fields leave. */
LFVImage ff_lfv_picture(const LFVFormat *fmt, const AVFrame *frame);

/** Runs the task into a new frame for each output, with the properties of in. */
int ff_lfv_run(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out);

/** Passes the frame to each output as it is. */
int ff_lfv_bypass(AVFilterContext *ctx, const AVFrame *in, AVFrame **out);

/** The one or the other, as the timeline says. */
int ff_lfv_transform(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out);

/* activate.c */

int ff_lfv_activate(AVFilterContext *ctx);

/* command.c */

int ff_lfv_process_command(AVFilterContext *ctx, const char *name, const char *value,
                           char *response, int response_size, int flags);

/* setup.c */

int ff_lfv_init(AVFilterContext *ctx, const LFVFilter *filter, size_t size, int cuda);
void ff_lfv_uninit(AVFilterContext *ctx);

extern const AVFilterPad ff_lfv_inputs[1], ff_lfv_outputs[1];

// clang-format off
/** Options may go unnamed, so one that is added to a released filter goes after this one. */
#define LFV_TIMING_OPTION \
    { "timing", "log the time a frame at the end", offsetof(LFVContext, timed), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_FIXED }

#define LFV_ONE_OUTPUT      FILTER_OUTPUTS(ff_lfv_outputs)
#define LFV_SEVERAL_OUTPUTS .nb_outputs = 0

#define LFV_DEFINE_FILTER(id, text, Context, table, behaviour, outputs, more_flags, is_cuda) \
    AVFILTER_DEFINE_CLASS_EXT(id, #id, table);                                   \
    static av_cold int id##_init(AVFilterContext *ctx)                           \
    {                                                                            \
        return ff_lfv_init(ctx, &(behaviour), sizeof(Context), is_cuda);         \
    }                                                                            \
    const LFVFilterEntry ff_vf_##id = {                                          \
        LFV_PUBLIC(name)        = #id,                                           \
        LFV_PUBLIC(description) = NULL_IF_CONFIG_SMALL(text),                    \
        LFV_PUBLIC(priv_class)  = &id##_class,                                   \
        LFV_PUBLIC(flags)       = AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | (more_flags), \
        .priv_size       = sizeof(Context),                                      \
        .init            = id##_init,                                            \
        .uninit          = ff_lfv_uninit,                                        \
        .activate        = ff_lfv_activate,                                      \
        .process_command = ff_lfv_process_command,                               \
        .flags_internal  = FF_FILTER_FLAG_HWFRAME_AWARE,                         \
        FILTER_INPUTS(ff_lfv_inputs),                                            \
        outputs,                                                                 \
        FILTER_QUERY_FUNC2(ff_lfv_query_formats),                                \
    }

/** Defines NAME and NAME_cuda from NAME_options and NAME_filter. */
#define LFV_DEFINE_PAIR_EXT(id, text, Context, outputs, flags)                                       \
    LFV_DEFINE_FILTER(id, text ".", Context, id##_options, id##_filter, LFV_##outputs,               \
                      (flags) | AVFILTER_FLAG_SLICE_THREADS, 0);                                     \
    LFV_DEFINE_FILTER(id##_cuda, text ", using CUDA.", Context, id##_options, id##_filter, LFV_##outputs, flags, 1)

#define LFV_DEFINE_PAIR(id, text, Context) LFV_DEFINE_PAIR_EXT(id, text, Context, ONE_OUTPUT, 0)
// clang-format on

#endif /* LFV_FILTER_BASE_FILTER_H */
