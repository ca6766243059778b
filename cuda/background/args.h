/*
 * The arguments and tile sizes of the background kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BACKGROUND_ARGS_H
#define LFV_CUDA_BACKGROUND_ARGS_H

#include "cuda/runtime/args.h"

typedef struct LFVBackgroundArgs {
    LFVKernelFrame frame;
    LFVKernelGray gray;
    uint64_t estimate;
    int32_t estimate_pitch; ///< in pixels
    int32_t rate, sign, first;
} LFVBackgroundArgs;

#endif /* LFV_CUDA_BACKGROUND_ARGS_H */
