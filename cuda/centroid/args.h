/*
 * The arguments and tile sizes of the centroid kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CENTROID_ARGS_H
#define LFV_CUDA_CENTROID_ARGS_H

#include "cuda/runtime/args.h"

#define LFV_CENTROID_SHARED (LFV_REDUCE_THREADS * 32 + 512)

typedef struct LFVCentroidSums {
    uint64_t area;
    uint64_t m11_low, m11_high; ///< m11 = m11_high * 2^24 + m11_low
    LFVKernelBox box;
    LFVKernelLevel level;
    uint32_t blocks_done, unused;
} LFVCentroidSums;

typedef struct LFVCentroidArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    uint64_t sums;    ///< LFVCentroidSums
    uint64_t columns; ///< indexed by pixel from the start of the row in memory
    uint64_t rows;
    LFVReadbackArgs readback; ///< no words, if a kernel of its own follows
} LFVCentroidArgs;

#endif /* LFV_CUDA_CENTROID_ARGS_H */
