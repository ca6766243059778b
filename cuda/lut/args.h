/*
 * The arguments of lut.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_LUT_ARGS_H
#define LFV_CUDA_LUT_ARGS_H

#include "cuda/runtime/args.h"

#define LFV_LUT_SHARED (4 * 256)

typedef struct LFVLutArgs {
    LFVKernelInputs inputs;
    uint64_t tables; ///< one after another by lfv_slot(), in samples of the format's size
} LFVLutArgs;

#endif /* LFV_CUDA_LUT_ARGS_H */
