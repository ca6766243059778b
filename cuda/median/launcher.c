/*
 * Launches network.cu for the median of a small square, and sliding.cu for all else.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/median/median.h"

typedef struct State {
    LFV_KERNEL(LFVKernelFrame) network;
    LFV_KERNEL(LFVSlidingArgs) sliding;
} State;

static int has_network(const LFVMedianPlan *plan)
{
    const int r = plan->stencil.radius_x;

    return r >= 1 && r <= LFV_STENCIL_RADIUS && plan->stencil.radius_y == r &&
           plan->rank == 2 * r * (r + 1);
}

static void prepare(LFVTask *task, void *state)
{
    const LFVMedianPlan *plan = task->plan;
    const char *type = lfv_type_name(&task->in->fmt);
    State *s = state;

    lfv_cuda_take_batches(task);
    if (has_network(plan))
        LFV_FIND_KERNEL(task, s->network, LFVKernelFrame, network, "median_network_%s_%d", type,
                        plan->stencil.radius_x);
    else
        LFV_FIND_KERNEL(task, s->sliding, LFVSlidingArgs, sliding, "median_sliding_%s", type);
}

static void queue_sliding(LFVTask *task, const State *s, const LFVJob *job)
{
    const LFVMedianPlan *plan = task->plan;
    const LFVStencil *st = &plan->stencil;
    const int is_deep = task->in->fmt.type == LFV_U16;
    /* Each strip fills its histogram afresh, so it is no shorter than the window. */
    LFVSlidingArgs args = { .radius_x = st->radius_x,
                            .radius_y = st->radius_y,
                            .rank = plan->rank,
                            .strip = LFV_MAX(is_deep ? 64 : 32, 2 * st->radius_y + 1) };
    LFVPlaneGrid layers =
        lfv_grid_begin(task, &args.frame, st->border, is_deep ? 32 : LFV_SLIDING_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, job->dst, job->src, st->planes);

        lfv_cuda_unalign(&plane);
        if (plane.keep != UINT32_MAX)
            lfv_grid_add(&layers, &plane, is_deep ? 2 : LFV_SLIDING_THREADS, args.strip);
    }
    layers.grid.shared = is_deep ? LFV_BAND_SHARED : LFV_SLIDING_SHARED;
    LFV_LAUNCH(task, s->sliding, args, layers.grid);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVMedianPlan *plan = task->plan;
    const State *s = state;

    if (has_network(plan)) {
        LFVKernelFrame frame;
        const LFVGrid grid =
            lfv_cuda_stencil(task, &frame, job, plan->stencil.border, plan->stencil.planes);

        LFV_LAUNCH(task, s->network, frame, grid);
    } else {
        queue_sliding(task, s, job);
    }
    lfv_cuda_copy_others(task, job->dst, job->src, plan->stencil.planes);
}

const LFVLauncher lfv_launcher_median = { .state_size = sizeof(State),
                                          .prepare = prepare,
                                          .queue = queue };
