/*
 * The arguments and tile sizes of the subtraction kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_SUBTRACT_ARGS_H
#define LFV_CUDA_SUBTRACT_ARGS_H

#include "cuda/runtime/args.h"

typedef struct LFVSubtractArgs {
    LFVKernelInputs inputs;
    int32_t offset;
} LFVSubtractArgs;

#endif /* LFV_CUDA_SUBTRACT_ARGS_H */
