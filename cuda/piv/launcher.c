/*
 * PIV on the GPU. A pair of frames fills it, so there are no batches.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/correlate/correlator.h"
#include "vision/piv/piv.h"

typedef struct State {
    LFVCudaPyramid pyramid;
    LFVFrameMemory gray[2];     ///< of the frames, in turn
    LFVFrameMemory deformed[2]; ///< the earlier, and the later
    LFVCudaCorrelator correlator[LFV_MAX_PASSES];
    CUdeviceptr scores, taps, is_outside, measured;
    CUdeviceptr flow[2]; ///< of the passes, in turn
    LFVFrameMemory validated;
    LFV_KERNEL(LFVDeformArgs) deform;
    LFV_KERNEL(LFVVectorsArgs) measure, validate;
    uint64_t nb_frames;
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVPivPlan *plan = task->plan;
    const size_t windows = lfv_piv_most_windows(plan);
    const LFVCorrelation *last;
    LFVCudaScores memory;
    State *s = state;

    if (!plan->nb_passes)
        return;
    last = &plan->pass[plan->nb_passes - 1];
    lfv_cuda_pyramid_prepare(task, &s->pyramid, &plan->pyramid);
    for (int i = 0; i < 2; i++) {
        s->gray[i] = lfv_cuda_pyramid_alloc(task, &s->pyramid);
        s->flow[i] = lfv_cuda_alloc(task, windows * sizeof(LFVFlow));
        if (plan->taps)
            s->deformed[i] = lfv_cuda_pyramid_alloc(task, &s->pyramid);
    }
    memory = lfv_cuda_scores_alloc(task, plan->pass, plan->nb_passes);
    for (int k = 0; k < plan->nb_passes; k++)
        lfv_cuda_correlator_prepare(task, &s->correlator[k], &plan->pass[k], memory);
    s->scores = memory.scores.first;
    if (plan->taps)
        s->taps = lfv_cuda_upload(task, plan->taps, LFV_LANCZOS_PHASES * sizeof(*plan->taps));
    s->is_outside = lfv_cuda_upload(task, plan->is_outside, (size_t)last->across * last->down);
    s->measured = lfv_cuda_alloc(task, windows * sizeof(LFVVector));
    s->validated = lfv_cuda_alloc_for_slots(task, windows * sizeof(LFVVector));
    LFV_FIND_KERNEL(task, s->deform, LFVDeformArgs, piv, "deform_pair");
    LFV_FIND_KERNEL(task, s->measure, LFVVectorsArgs, piv, "measure_vectors");
    LFV_FIND_KERNEL(task, s->validate, LFVVectorsArgs, piv, "validate_vectors");
}

static LFVGrayPlane plane_of(const State *s, LFVFrameMemory levels, int level)
{
    return lfv_pyramid_plane(&s->pyramid.layout, (uint16_t *)(uintptr_t)levels.first, level);
}

static void queue_deformation(LFVTask *task, const State *s, const LFVFrameMemory *pair,
                              const LFVVectorsArgs *pass)
{
    const int level = pass->level;
    const LFVDeformArgs args = { { plane_of(s, pair[0], level), plane_of(s, pair[1], level) },
                                 { plane_of(s, s->deformed[0], level),
                                   plane_of(s, s->deformed[1], level) },
                                 pass->forecast,
                                 s->taps,
                                 lfv_max_value(&task->in->fmt),
                                 level };

    LFV_LAUNCH(task, s->deform, args,
               (LFVGrid){ LFV_DIV_UP(args.pictures->w, LFV_DEFORM_W),
                          LFV_DIV_UP(args.pictures->h, LFV_PIV_THREADS / LFV_DEFORM_W),
                          LFV_PIV_THREADS, 0 });
}

static void queue_pass(LFVTask *task, const State *s, const LFVFrameMemory *pair, int number)
{
    const LFVPivPlan *plan = task->plan;
    const LFVCorrelation *c = &plan->pass[number];
    const int is_last = number == plan->nb_passes - 1;
    const LFVVectorsArgs args = {
        .pass = *c,
        .forecast =
            lfv_piv_forecast(plan, number, (const LFVFlow *)(uintptr_t)s->flow[(number + 1) % 2]),
        .level = plan->level[number],
        .lanes = lfv_correlation_places(c) > 64 ? 32 : 4,
        .scores = s->scores,
        .is_outside = is_last ? s->is_outside : 0,
        .measured = s->measured,
        .flow = s->flow[number % 2],
        .validated = is_last ? lfv_cuda_submitted_slots(task, s->validated).first : 0,
    };

    if (number) {
        queue_deformation(task, s, pair, &args);
        pair = s->deformed;
    }
    lfv_cuda_correlate(task, &s->correlator[number],
                       lfv_cuda_pyramid_plane(&s->pyramid, pair[0], args.level),
                       lfv_cuda_pyramid_plane(&s->pyramid, pair[1], args.level));
    LFV_LAUNCH(task, s->measure, args,
               (LFVGrid){ LFV_DIV_UP(c->across * c->down * args.lanes, LFV_PIV_THREADS), 1,
                          LFV_PIV_THREADS, 0 });
    LFV_LAUNCH(
        task, s->validate, args,
        (LFVGrid){ LFV_DIV_UP(c->across * c->down, LFV_PIV_THREADS), 1, LFV_PIV_THREADS, 0 });
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVPivPlan *plan = task->plan;
    State *s = state;
    const uint64_t frame = s->nb_frames++;
    const LFVFrameMemory pair[] = { s->gray[(frame + 1) % 2], s->gray[frame % 2] };

    if (plan->nb_passes)
        lfv_cuda_pyramid_queue(task, &s->pyramid, pair[1], job->src);
    for (int k = 0; lfv_piv_measures(plan, frame) && k < plan->nb_passes; k++)
        queue_pass(task, s, pair, k);
}

static void collect(LFVTask *task, void *state)
{
    const State *s = state;

    lfv_piv_finish(task, lfv_piv_measures(task->plan, task->collected)
                             ? lfv_cuda_collected_slot(task, s->validated)
                             : NULL);
}

const LFVLauncher lfv_launcher_piv = { sizeof(State), prepare, queue, collect };
