/*
 * The arguments and tile size of pyramid.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_PYRAMID_ARGS_H
#define LFV_CUDA_PYRAMID_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/pyramid/plane.h"

#define LFV_PYRAMID_TILE    (1 << LFV_PYRAMID_TOP) /* pixels on a side */
#define LFV_PYRAMID_THREADS (LFV_PYRAMID_TILE * LFV_PYRAMID_TILE / 16)
#define LFV_PYRAMID_SHARED  (2 * 4 * LFV_PYRAMID_THREADS)

/** An LFVGrayPlane in each frame's memory. With a stride of 0, all frames share it. */
typedef struct LFVKernelGrayPlane {
    LFVFrameMemory levels;
    int32_t w, h;
} LFVKernelGrayPlane;

typedef struct LFVPyramidArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    LFVKernelBatch batch;
    LFVPyramid pyramid;
    LFVFrameMemory levels;
} LFVPyramidArgs;

#endif /* LFV_CUDA_PYRAMID_ARGS_H */
