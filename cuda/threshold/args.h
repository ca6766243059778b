/*
 * The arguments and tile sizes of the Otsu kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_THRESHOLD_ARGS_H
#define LFV_CUDA_THRESHOLD_ARGS_H

#include "cuda/runtime/args.h"

#define LFV_HISTOGRAM_BINS 8192 /* in shared memory at once */
#define LFV_OTSU_THREADS   1024

typedef struct LFVOtsuArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    uint64_t histogram;
    int32_t across; ///< tiles
} LFVOtsuArgs;

#endif /* LFV_CUDA_THRESHOLD_ARGS_H */
