/*
 * The arguments of blend.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLEND_ARGS_H
#define LFV_CUDA_BLEND_ARGS_H

#include "cuda/runtime/args.h"

/** The channels of one plane that share a mode and an opacity. */
typedef struct LFVBlendGroup {
    int32_t mode;
    float opacity;
    uint32_t mask; ///< their bits in each word; 0 ends a plane's groups
} LFVBlendGroup;

typedef struct LFVBlendArgs {
    LFVKernelInputs inputs;
    LFVBlendGroup group[LFV_MAX_PLANES][4];
} LFVBlendArgs;

#endif /* LFV_CUDA_BLEND_ARGS_H */
