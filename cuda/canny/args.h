/*
 * The arguments and tile size of canny.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CANNY_ARGS_H
#define LFV_CUDA_CANNY_ARGS_H

#include "cuda/blobs/args.h"
#include "vision/canny/ridge.h"

#define LFV_RIDGE_THREADS 256
#define LFV_RIDGE_W       64 /* pixels */
#define LFV_RIDGE_H       32
#define LFV_RIDGE_SHARED \
    (8 * (LFV_RIDGE_W + 2) * (LFV_RIDGE_H + 2) + 2 * (LFV_RIDGE_W + 4) * (LFV_RIDGE_H + 4))

typedef struct LFVCannyArgs {
    LFVBlobsArgs ccl;      ///< its bits are the ridges between the thresholds, from x = 0
    LFVFrameMemory strong; ///< those above the high one, laid out alike
    LFVCannyLimits limits;
    LFVKernelFrame output;
    int32_t w;
} LFVCannyArgs;

#endif /* LFV_CUDA_CANNY_ARGS_H */
