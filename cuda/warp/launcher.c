/*
 * Launches warp.cu and lanczos.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "launcher.h"
#include "cuda/runtime/planes.h"

void lfv_cuda_warp_prepare(LFVTask *task, LFVCudaWarp *s, const LFVWarpPlan *plan)
{
    static const char *const kinds[] = { [LFV_WARP_AFFINE] = "affine",
                                         [LFV_WARP_PERSPECTIVE] = "perspective",
                                         [LFV_WARP_LENS] = "lens",
                                         [LFV_WARP_WIDE_LENS] = "wide_lens",
                                         [LFV_WARP_FISHEYE] = "fisheye" };
    const char *type = lfv_type_name(&task->in->fmt);

    s->plan = plan;
    if (plan->kind == LFV_WARP_FISHEYE)
        s->fisheye_gains = lfv_cuda_upload(task, plan->map->lens.gains, LFV_FISHEYE_BYTES);
    if (!plan->taps) {
        LFV_FIND_KERNEL(task, s->kernel, LFVWarpArgs, warp, "warp_%s_%s", kinds[plan->kind], type);
        return;
    }
    s->taps = lfv_cuda_upload(task, plan->taps, LFV_LANCZOS_PHASES * sizeof(*plan->taps));
    LFV_FIND_KERNEL(task, s->kernel, LFVWarpArgs, lanczos, "lanczos_%s_%s",
                    plan->kind == LFV_WARP_SHIFT ? "shift" : "warp", type);
}

void lfv_cuda_warp_queue(LFVTask *task, const LFVCudaWarp *s, const LFVJob *job,
                         LFVFrameMemory transform)
{
    const LFVWarpPlan *plan = s->plan;
    LFVWarpArgs args = { .transform = transform, .taps = s->taps, .kind = plan->kind };
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, plan->border, LFV_WARP_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane_from(task, p, job->dst, job->src);

        lfv_cuda_unalign(&plane);
        args.map[p] = plan->map[p];
        args.map[p].lens.gains = (const double *)(uintptr_t)s->fisheye_gains;
        if (plan->kind == LFV_WARP_SHIFT)
            lfv_grid_add(&layers, &plane, LFV_WARP_THREADS * task->in->fmt.bytes,
                         LFV_LANCZOS_SHIFT_ROWS);
        else
            lfv_grid_add(&layers, &plane, LFV_WARP_W << plane.log2_pixel, LFV_WARP_H);
    }
    LFV_LAUNCH(task, s->kernel, args, layers.grid);
}

static void prepare(LFVTask *task, void *state)
{
    lfv_cuda_take_batches(task);
    lfv_cuda_warp_prepare(task, state, task->plan);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    lfv_cuda_warp_queue(task, state, job, (LFVFrameMemory){ 0 });
}

const LFVLauncher lfv_launcher_warp = {
    .state_size = sizeof(LFVCudaWarp), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
