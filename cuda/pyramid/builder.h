/*
 * Gray planes and pyramids on the GPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_PYRAMID_BUILDER_H
#define LFV_CUDA_PYRAMID_BUILDER_H

#include "args.h"
#include "cuda/runtime/launch.h"

typedef struct LFVCudaPyramid {
    LFVPyramid layout;
    LFV_KERNEL(LFVPyramidArgs) kernel;
} LFVCudaPyramid;

void lfv_cuda_pyramid_prepare(LFVTask *task, LFVCudaPyramid *pyramid, const LFVPyramid *layout);

/** Memory for a pyramid of each frame of a launch. */
LFVFrameMemory lfv_cuda_pyramid_alloc(LFVTask *task, const LFVCudaPyramid *pyramid);

void lfv_cuda_pyramid_queue(LFVTask *task, const LFVCudaPyramid *pyramid, LFVFrameMemory levels,
                            const LFVImage *src);

LFVKernelGrayPlane lfv_cuda_pyramid_plane(const LFVCudaPyramid *pyramid, LFVFrameMemory levels,
                                          int level);

/** A copy of a plane of the host's, which all frames share. */
LFVKernelGrayPlane lfv_cuda_upload_plane(LFVTask *task, const LFVGrayPlane *plane);

#endif /* LFV_CUDA_PYRAMID_BUILDER_H */
