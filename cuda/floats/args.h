/*
 * The arguments and tile sizes of the kernels that turn floats into levels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_FLOATS_ARGS_H
#define LFV_CUDA_FLOATS_ARGS_H

#include "vision/floats/scale.h"
#include "cuda/runtime/args.h"

#define LFV_FLOATS_THREADS 256
#define LFV_FLOATS_ROWS    8 /* for each thread */

typedef struct LFVFloatsArgs {
    LFVScale scale;
    uint64_t src;
    uint64_t dst; ///< a picture, or for the range an LFVRangeRanks
    int32_t src_pitch, dst_pitch;
    int32_t w, h;
} LFVFloatsArgs;

#endif /* LFV_CUDA_FLOATS_ARGS_H */
