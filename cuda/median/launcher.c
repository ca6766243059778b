/*
 * Launches network.cu for the median of a small square, bit_planes.cu up to 31x25, else sliding.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/median/median.h"

typedef struct State {
    LFV_KERNEL(LFVKernelFrame) network;
    LFV_KERNEL(LFVSlidingArgs) sliding, bit_planes;
} State;

static int has_network(const LFVMedianPlan *plan)
{
    const int r = plan->stencil.radius_x;

    return r >= 1 && r <= LFV_STENCIL_RADIUS && plan->stencil.radius_y == r &&
           plan->rank == 2 * r * (r + 1);
}

static int suits_bit_planes(const LFVStencil *stencil)
{
    return 2 * stencil->radius_x < LFV_BIT_PLANES_WIDE &&
           2 * stencil->radius_y < LFV_BIT_PLANES_HEIGHT;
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
    else if (suits_bit_planes(&plan->stencil))
        LFV_FIND_KERNEL(task, s->bit_planes, LFVSlidingArgs, bit_planes, "median_bit_planes_%s_%d",
                        type,
                        2 * plan->stencil.radius_x < LFV_BIT_PLANES_NARROW ? LFV_BIT_PLANES_NARROW
                                                                           : LFV_BIT_PLANES_WIDE);
    else
        LFV_FIND_KERNEL(task, s->sliding, LFVSlidingArgs, sliding, "median_sliding_%s", type);
}

/* A block takes w bytes of as many rows as args->strip says. */
static LFVGrid describe_columns(const LFVTask *task, LFVSlidingArgs *args, const LFVJob *job,
                                int threads, int w)
{
    const LFVMedianPlan *plan = task->plan;
    const LFVStencil *st = &plan->stencil;
    LFVPlaneGrid layers = lfv_grid_begin(task, &args->frame, st->border, threads);

    args->radius_x = st->radius_x;
    args->radius_y = st->radius_y;
    args->rank = plan->rank;
    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, job->dst, job->src, st->planes);

        lfv_cuda_unalign(&plane);
        if (plane.keep != UINT32_MAX)
            lfv_grid_add(&layers, &plane, w, args->strip);
    }
    return layers.grid;
}

static void queue_bit_planes(LFVTask *task, const State *s, const LFVJob *job)
{
    const int bytes = task->in->fmt.bytes;
    LFVSlidingArgs args = { .strip =
                                32 - 2 * ((const LFVMedianPlan *)task->plan)->stencil.radius_y };
    LFVGrid grid =
        describe_columns(task, &args, job, LFV_BIT_PLANES_THREADS, bytes * LFV_BIT_PLANES_THREADS);

    grid.shared = 4 * LFV_BIT_PLANES_PITCH * 8 * bytes;
    LFV_LAUNCH(task, s->bit_planes, args, grid);
}

static void queue_sliding(LFVTask *task, const State *s, const LFVJob *job)
{
    const int is_deep = task->in->fmt.type == LFV_U16;
    const int height = 2 * ((const LFVMedianPlan *)task->plan)->stencil.radius_y + 1;
    /* Each strip fills its histogram afresh, so it is no shorter than the window. */
    LFVSlidingArgs args = { .strip = LFV_MAX(is_deep ? 64 : 32, height) };
    LFVGrid grid = describe_columns(task, &args, job, is_deep ? 32 : LFV_SLIDING_THREADS,
                                    is_deep ? 2 : LFV_SLIDING_THREADS);

    grid.shared = is_deep ? LFV_BAND_SHARED : LFV_SLIDING_SHARED;
    LFV_LAUNCH(task, s->sliding, args, grid);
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
    } else if (s->bit_planes.function) {
        queue_bit_planes(task, s, job);
    } else {
        queue_sliding(task, s, job);
    }
    lfv_cuda_copy_others(task, job->dst, job->src, plan->stencil.planes);
}

const LFVLauncher lfv_launcher_median = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
