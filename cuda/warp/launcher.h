/*
 * A warp on the GPU, for its own launcher and for that of register.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_WARP_LAUNCHER_H
#define LFV_CUDA_WARP_LAUNCHER_H

#include "args.h"
#include "cuda/runtime/launch.h"
#include "vision/warp/warp.h"

typedef struct LFVCudaWarp {
    const LFVWarpPlan *plan;
    CUdeviceptr taps, fisheye_gains;
    LFV_KERNEL(LFVWarpArgs) kernel;
} LFVCudaWarp;

void lfv_cuda_warp_prepare(LFVTask *task, LFVCudaWarp *warp, const LFVWarpPlan *plan);

/** @param transform as in LFVWarpArgs */
void lfv_cuda_warp_queue(LFVTask *task, const LFVCudaWarp *warp, const LFVJob *job,
                         LFVFrameMemory transform);

#endif /* LFV_CUDA_WARP_LAUNCHER_H */
