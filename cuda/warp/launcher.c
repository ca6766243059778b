/*
 * Launches warp.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/warp/warp.h"

typedef struct State {
    LFV_KERNEL(LFVWarpArgs) kernel;
} State;

static void prepare(LFVTask *task, void *state)
{
    static const char *const kinds[] = { [LFV_WARP_AFFINE] = "affine",
                                         [LFV_WARP_PERSPECTIVE] = "perspective",
                                         [LFV_WARP_LENS] = "lens" };
    State *s = state;

    lfv_cuda_take_batches(task);
    LFV_FIND_KERNEL(task, s->kernel, LFVWarpArgs, warp, "warp_%s_%s",
                    kinds[((const LFVWarpPlan *)task->plan)->kind], lfv_type_name(&task->in->fmt));
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVWarpPlan *plan = task->plan;
    const State *s = state;
    LFVWarpArgs args;
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, plan->border, LFV_WARP_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane_from(task, p, job->dst, job->src);

        lfv_cuda_unalign(&plane);
        args.map[p] = plan->map[p];
        lfv_grid_add(&layers, &plane, LFV_WARP_W << plane.log2_pixel, LFV_WARP_H);
    }
    LFV_LAUNCH(task, s->kernel, args, layers.grid);
}

const LFVLauncher lfv_launcher_warp = { .state_size = sizeof(State),
                                        .prepare = prepare,
                                        .queue = queue };
