/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Launches the distance transform. */

#include "args.h"
#include "vision/distance/distance.h"
#include "cuda/threshold/selection.h"

typedef struct State {
    LFVCudaSelection selection;
    LFVDistanceArgs args;
    LFV_KERNEL(LFVDistanceArgs) pack, sweep, rows;
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVDistancePlan *plan = task->plan;
    const int bands = LFV_DIV_UP(task->in->h, LFV_BAND_ROWS);
    const size_t size = sizeof(uint32_t) * bands * task->in->w;
    State *s = state;

    lfv_cuda_take_batches(task);
    lfv_cuda_selection_prepare(task, &s->selection, &plan->sel,
                               lfv_cuda_alloc_for_frames(task, sizeof(LFVKernelLevel)));
    s->args = (LFVDistanceArgs){ .scale = plan->scale, .w = task->in->w, .bands = bands };
    s->args.zeros = lfv_cuda_alloc_for_frames(task, size);
    s->args.above = lfv_cuda_alloc_for_frames(task, size);
    s->args.below = lfv_cuda_alloc_for_frames(task, size);
    LFV_FIND_KERNEL(task, s->pack, LFVDistanceArgs, distance, "distance_pack_%s",
                    lfv_gray_name(task));
    LFV_FIND_KERNEL(task, s->sweep, LFVDistanceArgs, distance, "distance_sweep");
    LFV_FIND_KERNEL(task, s->rows, LFVDistanceArgs, distance, "distance_rows");
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const int threads = LFV_DISTANCE_THREADS;
    const State *s = state;
    LFVDistanceArgs a = s->args;

    a.plane = lfv_cuda_plane(task, 0, job->src, job->src, 0);
    a.gray = lfv_cuda_selection_queue(task, &s->selection, &a.plane);
    a.batch = lfv_cuda(task)->batch;
    a.dst = (uintptr_t)job->dst->data[0];
    a.dst_pitch = (int32_t)job->dst->pitch[0];
    LFV_LAUNCH(task, s->pack, a, (LFVGrid){ LFV_DIV_UP(a.w, threads), a.bands, threads, 0 });
    LFV_LAUNCH(task, s->sweep, a,
               (LFVGrid){ LFV_DIV_UP(a.w, LFV_SWEEP_THREADS), 2, LFV_SWEEP_THREADS, 0 });
    LFV_LAUNCH(task, s->rows, a, (LFVGrid){ task->in->h, 1, threads, 2 * (a.w + a.w / 32 + 1) });
}

const LFVLauncher lfv_launcher_distance = { sizeof(State), prepare, queue, NULL };
