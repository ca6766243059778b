/*
 * The arguments and tile sizes of the binarize kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BINARIZE_ARGS_H
#define LFV_CUDA_BINARIZE_ARGS_H

#include "cuda/runtime/args.h"

typedef struct LFVBinarizeArgs {
    LFVKernelFrame frame;
    LFVKernelGray gray;
    uint64_t table;      ///< the column sums
    int32_t table_pitch; ///< in pixels
    int32_t upper;
    int32_t window, strip;
    int64_t margin;
} LFVBinarizeArgs;

#define LFV_BOX_THREADS 256
#define LFV_BOX_ITEMS   9 /* pixels a thread; odd, to spread over the banks */

#endif /* LFV_CUDA_BINARIZE_ARGS_H */
