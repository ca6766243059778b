/*
 * Launches a conversion: one kernel if it only moves samples, and else a copy of the planes that
 * stay and a kernel for each other one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "args.h"
#include "cuda/runtime/planes.h"
#include "mosaic.h"
#include "vision/convert/convert.h"

typedef struct State {
    LFV_KERNEL(LFVConvertArgs) general;
    LFV_KERNEL(LFVConvertArgs) to_rgb;                  ///< NULL unless it suits the formats
    LFV_KERNEL(LFVRepackArgs) repack;                   ///< the same
    LFV_KERNEL(LFVConvertArgs) recolor[LFV_MAX_PLANES]; ///< the same, for each plane
} State;

/* Whether each pixel of a plane is made from the one at its place in one plane of the input. */
static int is_recolored(const LFVConvertPlane *terms)
{
    int is = terms->nb_sources > 0;

    for (const LFVConvertSource *s = terms->source; s < terms->source + terms->nb_sources; s++)
        is &= s->plane == terms->source->plane && s->x.taps == 1 && s->y.taps == 1 &&
              !(s->x.log2_up | s->x.log2_down | s->x.first | s->y.log2_up | s->y.log2_down |
                s->y.first);
    return is;
}

static void prepare(LFVTask *task, void *state)
{
    const LFVConvertPlan *plan = task->plan;
    const LFVFormat *in = &task->in->fmt;
    State *s = state;

    if (in->mosaic) {
        lfv_cuda_hand_over(task, &lfv_mosaic_launcher);
        return;
    }
    lfv_cuda_take_batches(task);
    if (plan->repacks && plan->copied + 1 != 1u << task->out->fmt.nb_planes && !in->rgb) {
        LFV_FIND_KERNEL(task, s->repack, LFVRepackArgs, repack, "repack_%s", lfv_type_name(in));
        return;
    }
    LFV_FIND_KERNEL(task, s->general, LFVConvertArgs, convert, "convert_%s", lfv_type_name(in));
    if (plan->is_yuv420_to_rgb)
        LFV_FIND_KERNEL(task, s->to_rgb, LFVConvertArgs, yuv420_to_rgb, "yuv420_to_rgb_%s_%s",
                        lfv_type_name(in), in->nb_planes == 2 ? "semiplanar" : "planar");
    /* As a child task it is prepared before its parent can refuse the format. */
    for (int p = 0; lfv_cuda_takes(in) && p < task->out->fmt.nb_planes; p++)
        if (!(plan->copied >> p & 1) && is_recolored(&plan->plane[p]))
            LFV_FIND_KERNEL(task, s->recolor[p], LFVConvertArgs, recolor, "recolor_%s_%d",
                            lfv_type_name(in), in->plane[plan->plane[p].source->plane].channels);
}

static LFVConvertArgs describe_plane(const LFVTask *task, const LFVJob *job, int plane)
{
    const LFVFormat *in = &task->in->fmt, *out = &task->out->fmt;
    const LFVExtent e = lfv_extent(out, plane, task->out->w, task->out->h);
    LFVConvertArgs args = {
        .terms = ((const LFVConvertPlan *)task->plan)->plane[plane],
        .dst = (uintptr_t)job->dst->data[plane],
        .dst_pitch = (int32_t)job->dst->pitch[plane],
        .w = e.w,
        .h = e.h,
        .in_max_value = lfv_max_value(in),
        .in_shift = in->shift,
        .max_value = lfv_max_value(out),
        .shift = out->shift,
        .bytes = out->bytes,
        .channels = out->plane[plane].channels,
        .batch = lfv_cuda(task)->batch,
    };

    for (int i = 0; i < args.terms.nb_sources; i++) {
        const LFVConvertSource *source = &args.terms.source[i];

        args.source[i] = (LFVKernelChannel){
            .at = (uintptr_t)(job->src->data[source->plane] + source->channel * in->bytes),
            .pitch = (int32_t)job->src->pitch[source->plane],
            .step = in->plane[source->plane].channels * in->bytes,
        };
    }
    return args;
}

/* A crop can leave a picture at any address. */
static int is_aligned_for_to_rgb(const LFVConvertArgs *args)
{
    const LFVKernelChannel *luma = &args->source[0], *chroma = &args->source[1];

    return !((args->dst | args->dst_pitch) % 16 ||
             (luma->at | luma->pitch) & (LFV_TO_RGB_SIDE * luma->step - 1) ||
             (chroma->at | chroma->pitch) & (chroma->step - 1));
}

/* Restates the arguments by the channels of the input, in whole levels. Returns 0 if a picture is
 * not aligned. */
static int describe_recoloring(LFVConvertArgs *out, const LFVConvertArgs *args, const LFVJob *job)
{
    const LFVConvertPlane *terms = &args->terms;

    *out = *args;
    out->source->at = (uintptr_t)job->src->data[terms->source->plane];
    for (int c = 0; c < args->channels; c++) {
        memset(out->terms.channel[c].gain, 0, sizeof(out->terms.channel[c].gain));
        for (int i = 0; i < terms->nb_sources; i++)
            out->terms.channel[c].gain[terms->source[i].channel] =
                LFV_SOURCE_UNIT * terms->channel[c].gain[i];
    }
    return !((out->source->at | out->source->pitch) &
             (LFV_RECOLOR_PIXELS * out->source->step - 1)) &&
           !((out->dst | out->dst_pitch) & (LFV_RECOLOR_PIXELS * out->bytes * out->channels - 1));
}

static LFVGrid grid_of(const LFVConvertArgs *args, int thread_w, int thread_h)
{
    return (LFVGrid){ .w = LFV_DIV_UP(args->w, LFV_CONVERT_ACROSS * thread_w),
                      .h = LFV_DIV_UP(args->h, LFV_CONVERT_DOWN * thread_h),
                      .threads = LFV_CONVERT_THREADS };
}

static void queue_repack(LFVTask *task, const State *s, const LFVJob *job)
{
    const LFVConvertPlan *plan = task->plan;
    const LFVFormat *in = &task->in->fmt, *out = &task->out->fmt;
    LFVRepackArgs args = { .in_shift = in->shift,
                           .max_value = lfv_max_value(in),
                           .shift = out->shift,
                           .batch = lfv_cuda(task)->batch };
    LFVGrid grid = { .w = LFV_DIV_UP(task->out->w * out->bytes,
                                     LFV_CONVERT_ACROSS * LFV_REPACK_BYTES),
                     .threads = LFV_CONVERT_THREADS };

    for (int p = 0; p < LFV_COUNT(args.plane); p++) {
        const LFVConvertSource *source = plan->plane[p].source;

        args.plane[p].first_row = (int32_t)grid.h;
        if (p >= out->nb_planes)
            continue;
        args.plane[p] = (LFVRepackPlane){
            .src = (uintptr_t)job->src->data[source->plane],
            .dst = (uintptr_t)job->dst->data[p],
            .src_pitch = (int32_t)job->src->pitch[source->plane],
            .dst_pitch = (int32_t)job->dst->pitch[p],
            .w = source->w,
            .h = source->h,
            .channels = in->plane[source->plane].channels,
            .channel = source->channel,
            .first_row = (int32_t)grid.h,
        };
        grid.h += LFV_DIV_UP(source->h, LFV_CONVERT_DOWN * LFV_CONVERT_ROWS);
    }
    LFV_LAUNCH(task, s->repack, args, grid);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVConvertPlan *plan = task->plan;
    const State *s = state;
    int uncopied = 15;

    if (s->repack.function) {
        queue_repack(task, s, job);
        return;
    }
    for (int p = 0; p < task->out->fmt.nb_planes; p++) {
        const LFVConvertArgs args = describe_plane(task, job, p);
        LFVConvertArgs recoloring;

        if (plan->copied >> p & 1) {
            for (int i = 0; i < args.channels; i++)
                uncopied &= ~(1 << task->out->fmt.plane[p].component[i]);
        } else if (s->to_rgb.function && is_aligned_for_to_rgb(&args)) {
            LFV_LAUNCH(task, s->to_rgb, args, grid_of(&args, LFV_TO_RGB_SIDE, LFV_TO_RGB_SIDE));
        } else if (s->recolor[p].function && describe_recoloring(&recoloring, &args, job)) {
            LFV_LAUNCH(task, s->recolor[p], recoloring,
                       grid_of(&args, LFV_RECOLOR_PIXELS, LFV_CONVERT_ROWS));
        } else {
            LFV_LAUNCH(task, s->general, args, grid_of(&args, 1, LFV_CONVERT_ROWS));
        }
    }
    lfv_cuda_copy_others(task, job->dst, job->src, uncopied);
}

const LFVLauncher lfv_launcher_convert = { .state_size = sizeof(State),
                                           .prepare = prepare,
                                           .queue = queue };
