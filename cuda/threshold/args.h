/*
 * The arguments and tile sizes of the kernels that find a threshold.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_THRESHOLD_ARGS_H
#define LFV_CUDA_THRESHOLD_ARGS_H

#include "cuda/runtime/args.h"

#define LFV_HISTOGRAM_BINS 8192 /* in shared memory at once */
#define LFV_OTSU_THREADS   1024

typedef struct LFVHistogramArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    uint64_t histogram;
    double snr;
    int32_t across; ///< tiles
} LFVHistogramArgs;

#endif /* LFV_CUDA_THRESHOLD_ARGS_H */
