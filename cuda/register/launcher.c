/*
 * Registration on the GPU. Nothing returns to the host before the frame has been moved.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/correlate/correlator.h"
#include "cuda/warp/launcher.h"
#include "vision/register/register.h"

typedef struct State {
    LFVCudaPyramid pyramid;
    LFVKernelGrayPlane templates;
    LFVCudaCorrelator correlator;
    LFVAlignArgs args;
    LFVFrameMemory results;
    LFV_KERNEL(LFVAlignArgs) start, step, end;
    LFVCudaWarp warp;
} State;

static void prepare_search(LFVTask *task, State *s)
{
    const LFVRegisterPlan *plan = task->plan;
    const LFVAlignMethod *m = &plan->method;
    const LFVCudaScores memory = lfv_cuda_scores_alloc(task, &m->search, 1);

    lfv_cuda_pyramid_prepare(task, &s->pyramid, &m->pyramid);
    s->templates = lfv_cuda_upload_plane(task, &plan->templates);
    lfv_cuda_correlator_prepare(task, &s->correlator, &m->search, memory);
    s->args.cells =
        lfv_cuda_upload(task, plan->cells, m->first_cell[m->first_level + 1] * sizeof(LFVCell));
    s->args.method_copy = lfv_cuda_upload(task, m, sizeof(*m));
    s->args.pyramid = lfv_cuda_pyramid_alloc(task, &s->pyramid);
    s->args.scores = memory.scores;
    LFV_FIND_KERNEL(task, s->start, LFVAlignArgs, align, "start_alignment");
    LFV_FIND_KERNEL(task, s->step, LFVAlignArgs, align, "step_alignment");
}

static void prepare(LFVTask *task, void *state)
{
    const LFVRegisterPlan *plan = task->plan;
    State *s = state;

    lfv_cuda_take_batches(task);
    s->args = (LFVAlignArgs){ .method = plan->method,
                              .state = lfv_cuda_alloc_for_frames(task, sizeof(LFVAlignState)),
                              .last = lfv_cuda_upload(task, &LFV_IDENTITY, sizeof(LFVTransform)),
                              .next = lfv_cuda_alloc(task, sizeof(LFVTransform)) };
    s->results = lfv_cuda_alloc_for_slots(task, sizeof(LFVRegistration));
    if (plan->cells)
        prepare_search(task, s);
    LFV_FIND_KERNEL(task, s->end, LFVAlignArgs, align, "end_alignment");
    lfv_cuda_warp_prepare(task, &s->warp, &plan->warp);
}

static void queue_search(LFVTask *task, const State *s, const LFVImage *src)
{
    const LFVAlignMethod *m = &s->args.method;
    LFVAlignArgs args = s->args;
    int most_cells = 0;

    for (int level = 0; level <= m->first_level; level++)
        most_cells = LFV_MAX(most_cells, m->first_cell[level + 1] - m->first_cell[level]);
    lfv_cuda_pyramid_queue(task, &s->pyramid, args.pyramid, src);
    lfv_cuda_correlate(task, &s->correlator, s->templates,
                       lfv_cuda_pyramid_plane(&s->pyramid, args.pyramid, m->pyramid.top));
    LFV_LAUNCH(task, s->start, args, (LFVGrid){ 1, 1, 32, 0 });
    for (args.steps_left = m->nb_steps - 1; args.steps_left >= 0; args.steps_left--)
        LFV_LAUNCH(task, s->step, args,
                   (LFVGrid){ LFV_DIV_UP(most_cells, LFV_CELL_GROUP), 1, LFV_ALIGN_THREADS,
                              LFV_ALIGN_SHARED });
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    State *s = state;
    LFVAlignArgs args = s->args;

    if (args.cells)
        queue_search(task, s, job->src);
    args.result = lfv_cuda_submitted_slots(task, s->results);
    args.nb_frames = lfv_cuda(task)->nb_frames;
    LFV_LAUNCH(task, s->end, args, (LFVGrid){ 1, 1, 32, 0 });
    s->args.last = args.next;
    s->args.next = args.last;
    lfv_cuda_warp_queue(task, &s->warp, job,
                        lfv_frame_memory_from(args.state, offsetof(LFVAlignState, transform)));
}

static void collect(LFVTask *task, void *state)
{
    lfv_register_finish(task, lfv_cuda_collected_slot(task, ((const State *)state)->results));
}

const LFVLauncher lfv_launcher_register = { sizeof(State), prepare, queue, collect };
