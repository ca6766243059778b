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
#include "framesync.h"
#include "graph.h"
#include "options.h"
#include "pixfmts.h"

/* How soon libavfilter is to come back to a filter. Its requests have 100, and its frames 300. */
#define LFV_READY_SOON    100
#define LFV_READY_AT_LAST 10

/** What a pair does. Every hook is optional. */
typedef struct LFVFilter {
    const LFVOp *op;
    size_t params; ///< where the operation's parameters are in the private context
    int (*init)(AVFilterContext *ctx);
    void (*uninit)(AVFilterContext *ctx);
    /** Gives the one output lists of its own; else it shares formats and tags with the inputs. */
    int (*query_output)(const AVFilterContext *ctx, AVFilterFormatsConfig *out);
    /** Checks and completes the options in priv, which may be a trial, for a task with these
     * inputs. */
    int (*complete)(AVFilterContext *ctx, void *priv, const LFVSpec *in);
    /** Sees each picture that is not disabled, before its job. It may make the task anew. */
    int (*look)(AVFilterContext *ctx, const AVFrame *in, const LFVImage *picture);
    /**
     * In place of a job in a batch. It leaves a frame for each output in out, and sees disabled
     * frames too. The base frees in.
     */
    int (*process)(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out);
    /**
     * Makes the filter a measurement, which passes on the frames that it gets, or its task's
     * output. It is called for each in order, with no result for a disabled one. At teardown the
     * links may be gone.
     */
    int (*deliver)(AVFilterContext *ctx, AVFrame *frame, const LFVResult *result);
    /** For a measurement, when no more frames will come. Unlike uninit, it can fail the run. */
    int (*finish)(AVFilterContext *ctx);
} LFVFilter;

/** Jobs that have yet to be submitted. It is empty whenever activate() returns. */
typedef struct LFVBatch {
    int count;
    LFVJob job[LFV_MAX_BATCH];
    AVFrame *in[LFV_MAX_BATCH];
    AVFrame *out[LFV_MAX_BATCH][LFV_MAX_OUTPUTS];
} LFVBatch;

/** The start of each filter's private context. */
typedef struct LFVContext {
    const AVClass *class;
    int timed;
    int async_depth;

    const LFVFilter *filter;
    size_t size; ///< of the whole private context
    int cuda;
    /* A filter's init() sets these three. */
    int more_formats;         ///< a mask of the LFVMoreFormats that it takes
    int writes_numbers;       ///< its output is gray16; see lfv_task_output_numbers()
    int keeps_display_aspect; ///< by changing the sample aspect ratio with the size

    enum AVPixelFormat pix_fmt[LFV_MAX_INPUTS];         ///< inside CUDA frames too
    int has_waited;                                     ///< for a round of format negotiation
    const AVFilterLink *unguarded_from[LFV_MAX_INPUTS]; ///< see levels.c
    int input_changes; ///< a change of format or size has been announced
    LFVLevels levels;  ///< of the first input's last frame
    LFVSetup setup;
    AVBufferRef *device_ref;
    struct LFVDevice *device;
    LFVTask *task;
    LFVTask *margins;   ///< converts whole frames, where crop fields hide part of them
    FFFrameSync sync;   ///< matches the frames of several inputs
    int64_t second_pts; ///< of the second input's frame that was last measured
    int64_t second_repeats;

    LFVBatch batch;
    int batch_size;   ///< the most that the graph and the frames allow; 0 until it is needed
    size_t nb_waited; ///< the frames that were waiting when the filter last let others go first

    AVRational time_base;            ///< of the frames that are delivered
    AVFrame *held[LFV_MAX_SLOTS];    ///< the frame of each job in flight, by its slot
    AVFrame *sources[LFV_MAX_SLOTS]; ///< what was measured, if that is another
    int late_error;                  ///< met during a command, and so left for the frame loop
} LFVContext;

/** Logs the message if ret is an error, and returns ret. */
static inline int ff_lfv_report(AVFilterContext *ctx, int ret, const LFVError *err)
{
    if (ret < 0)
        av_log(ctx, AV_LOG_ERROR, "%s.\n", err->text);
    return ret;
}

/* Each of these files calls only those above it. */

/* levels.c */

/**
 * For a measurement: returns AVERROR(EAGAIN) until all filters before it have their lists. The
 * first call keeps the other branches of those filters from choosing for this one.
 */
int ff_lfv_wait_for_paths(const AVFilterContext *ctx);

/** Then settles the path to an input, and sets those of its own lists that must not be left open.
 */
int ff_lfv_fix_levels(AVFilterLink *link, AVFilterFormatsConfig *own);

/** For any other software filter: the same for the formats alone, if the source is Bayer. */
int ff_lfv_keep_depth_of_bayer(AVFilterLink *link, AVFilterFormatsConfig *own);

/* negotiate.c */

int ff_lfv_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **in,
                         AVFilterFormatsConfig **out);

/* pool.c */

/**
 * Replaces *pool, which may be NULL.
 * @param buffers is taken even on failure; with NULL, each frame is allocated by itself
 */
int ff_lfv_pool_alloc(void *log, AVBufferRef **pool, AVBufferRef *device,
                      enum AVPixelFormat pix_fmt, int w, int h, AVBufferPool *buffers);

/** A frame of the pool's size. The caller frees it even on failure. */
int ff_lfv_pool_frame(void *log, AVBufferRef *pool, AVFrame **out);

/** Gives a CUDA output, whose size is set, a pool of this format. */
int ff_lfv_pool_create(AVFilterLink *outlink, const LFVFormat *fmt);

/** Gives it another pool if such pictures do not fit the one that it has. */
int ff_lfv_pool_refit(AVFilterLink *outlink, const LFVFormat *fmt, int w, int h);

/* ring.c */

/** Submits a measurement's batch, takes its frames, and sends on those that may not stay in flight.
 */
int ff_lfv_ring_push(AVFilterContext *ctx, LFVBatch *batch);

/** Takes a frame that is not to be measured, and sends it on behind those in flight. */
int ff_lfv_ring_pass(AVFilterContext *ctx, AVFrame *frame);

/** Sends on all frames in flight. */
int ff_lfv_ring_drain(AVFilterContext *ctx);

/** For a filter whose output has been closed: drops the frames in flight. */
int ff_lfv_ring_discard(AVFilterContext *ctx);

/** Drops them, but delivers their results: ffmpeg frees a graph without ending its input. */
void ff_lfv_ring_uninit(AVFilterContext *ctx);

/* batch.c */

/** Takes the frame of each output, and sends it on unless ret is an error. */
int ff_lfv_send_outputs(AVFilterContext *ctx, AVFrame **out, int ret);

/** Takes a frame, one for each of the task's outputs, and the job between them. */
void ff_lfv_batch_add(AVFilterContext *ctx, AVFrame *in, AVFrame *const *out, const LFVJob *job);

/** Submits those jobs, and passes their frames to the outputs or to the ring. */
int ff_lfv_batch_submit(AVFilterContext *ctx);

/** Sends on all frames that the filter has: those of the batch, and those in flight. */
int ff_lfv_drain(AVFilterContext *ctx);

/* plan.c */

/** Sets the format of an input, and drops the task, which the next plan makes anew. */
int ff_lfv_set_format(AVFilterContext *ctx, int input, enum AVPixelFormat pix_fmt);

/** Warns, as the first task is planned, if an option is set: "OPTION has no effect WHEN". */
void ff_lfv_warn_if_set(AVFilterContext *ctx, const char *option, const char *when);

/** Makes the task fit these pictures, one for each input, if it does not already. */
int ff_lfv_plan(AVFilterContext *ctx, const LFVSpec *in);

/** Plans from the options in priv. The running task, with nothing in flight, gives way only to one
 * that is complete. */
int ff_lfv_replan(AVFilterContext *ctx, void *priv, const LFVSpec *in);

/** Makes the task anew, after the filter itself has changed its parameters. */
int ff_lfv_plan_anew(AVFilterContext *ctx);

/** Makes the task anew for batches of this size. It may yet take only single jobs. */
int ff_lfv_plan_batches(AVFilterContext *ctx, int size);

/** Makes the task for margins fit whole frames of this size. */
int ff_lfv_plan_margins(AVFilterContext *ctx, int w, int h);

/** The colour tags of a frame, or where it has none those of its link. frame may be NULL. */
LFVColor ff_lfv_color(const AVFilterLink *link, const AVFrame *frame);

/* frames.c */

/** All of a frame, whatever its crop fields say. */
LFVImage ff_lfv_whole_frame(const AVFrame *frame);

/** Fails if the crop fields leave nothing. */
int ff_lfv_check_crop(AVFilterContext *ctx, const AVFrame *frame);

/** The picture of a frame: what its crop fields leave. */
LFVImage ff_lfv_picture(const LFVFormat *fmt, const AVFrame *frame);

/** The sample aspect ratio at which a task's output has the shape of its input. */
AVRational ff_lfv_output_aspect(const LFVTask *task, AVRational input);

/** Gives the job a new frame for each output, with the properties of in. */
int ff_lfv_new_outputs(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out);

/** Runs the task into those. */
int ff_lfv_run(AVFilterContext *ctx, const AVFrame *in, LFVJob *job, AVFrame **out);

/** Passes the frame to each output as it is. An output of numbers gets zeros. */
int ff_lfv_bypass(AVFilterContext *ctx, const AVFrame *in, AVFrame **out);

/* activate.c */

int ff_lfv_activate(AVFilterContext *ctx);

/* These filter, or measure, the frames that framesync has matched. */
int ff_lfv_filter_synced(FFFrameSync *sync);
int ff_lfv_measure_synced(FFFrameSync *sync);

/* command.c */

int ff_lfv_process_command(AVFilterContext *ctx, const char *name, const char *value,
                           char *response, int response_size, int flags);

/* setup.c */

int ff_lfv_init(AVFilterContext *ctx, const LFVFilter *filter, size_t size, int cuda);
void ff_lfv_uninit(AVFilterContext *ctx);

int ff_lfv_attach_device(AVFilterContext *ctx, struct LFVDevice **device,
                         const AVBufferRef *device_ref);

/** For the init() of a measurement. The input has a format of its own, and is read as gray. */
int ff_lfv_add_second_input(AVFilterContext *ctx);

/* These two give a filter of two inputs the options of framesync. */
int ff_lfv_preinit_sync(AVFilterContext *ctx);
void *ff_lfv_child_next(void *priv, void *previous);

extern const AVFilterPad ff_lfv_one_input[1], ff_lfv_two_inputs[2], ff_lfv_three_inputs[3],
    ff_lfv_one_output[1];

// clang-format off
#define LFV_TIMING_OPTION \
    { "timing", "log the time a frame at the end", offsetof(LFVContext, timed), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, LFV_FIXED }

#define LFV_TIMELINE AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL

#define LFV_CLASS_ONE_INPUT(id, table)  AVFILTER_DEFINE_CLASS_EXT(id, #id, table)
#define LFV_CLASS_TWO_INPUTS(id, table) FRAMESYNC_DEFINE_PURE_CLASS(id, #id, ff_lfv, table)
#define LFV_CLASS_THREE_INPUTS          LFV_CLASS_ONE_INPUT

#define LFV_PADS_ONE_INPUT       FILTER_INPUTS(ff_lfv_one_input)
#define LFV_PADS_TWO_INPUTS      FILTER_INPUTS(ff_lfv_two_inputs), .preinit = ff_lfv_preinit_sync
#define LFV_PADS_THREE_INPUTS    FILTER_INPUTS(ff_lfv_three_inputs)
#define LFV_PADS_ONE_OUTPUT      FILTER_OUTPUTS(ff_lfv_one_output)
#define LFV_PADS_SEVERAL_OUTPUTS .nb_outputs = 0

/* id is the filter's name, and stem is that without _cuda. */
#define LFV_DEFINE_FILTER(id, stem, text, Context, inputs, outputs, filter_flags, is_cuda) \
    LFV_CLASS_##inputs(id, stem##_options);                                      \
    static av_cold int id##_init(AVFilterContext *ctx)                           \
    {                                                                            \
        return ff_lfv_init(ctx, &stem##_filter, sizeof(Context), is_cuda);       \
    }                                                                            \
    const LFVFilterEntry ff_vf_##id = {                                          \
        LFV_PUBLIC(name)        = #id,                                           \
        LFV_PUBLIC(description) = NULL_IF_CONFIG_SMALL(text),                    \
        LFV_PUBLIC(priv_class)  = &id##_class,                                   \
        LFV_PUBLIC(flags)       = (filter_flags),                                \
        .priv_size       = sizeof(Context),                                      \
        .init            = id##_init,                                            \
        .uninit          = ff_lfv_uninit,                                        \
        .activate        = ff_lfv_activate,                                      \
        .process_command = ff_lfv_process_command,                               \
        .flags_internal  = FF_FILTER_FLAG_HWFRAME_AWARE | LFV_FLAG_HAS_BASE,     \
        LFV_PADS_##inputs,                                                       \
        LFV_PADS_##outputs,                                                      \
        FILTER_QUERY_FUNC2(ff_lfv_query_formats),                                \
    }

/**
 * Defines NAME_cuda from NAME_options and NAME_filter. Alone, it is for a filter whose software
 * twin is FFmpeg's own NAME.
 * @param inputs  ONE_INPUT, TWO_INPUTS or THREE_INPUTS
 * @param outputs ONE_OUTPUT, or SEVERAL_OUTPUTS that the filter's init() adds
 */
#define LFV_DEFINE_CUDA(id, text, Context, inputs, outputs, flags) \
    LFV_DEFINE_FILTER(id##_cuda, id, text ", using CUDA.", Context, inputs, outputs, flags, 1)

/** Defines both NAME and NAME_cuda. */
#define LFV_DEFINE_PAIR_EXT(id, text, Context, inputs, outputs, flags)                                       \
    LFV_DEFINE_FILTER(id, id, text ".", Context, inputs, outputs, (flags) | AVFILTER_FLAG_SLICE_THREADS, 0); \
    LFV_DEFINE_CUDA(id, text, Context, inputs, outputs, flags)

#define LFV_DEFINE_PAIR(id, text, Context) \
    LFV_DEFINE_PAIR_EXT(id, text, Context, ONE_INPUT, ONE_OUTPUT, LFV_TIMELINE)
// clang-format on

#endif /* LFV_FILTER_BASE_FILTER_H */
