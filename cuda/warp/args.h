/*
 * The arguments and tile size of warp.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_WARP_ARGS_H
#define LFV_CUDA_WARP_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/warp/map.h"

#define LFV_WARP_THREADS 256
#define LFV_WARP_W       64 /* pixels */
#define LFV_WARP_ROWS    8  /* for each thread */
#define LFV_WARP_H       (LFV_WARP_THREADS / LFV_WARP_W * LFV_WARP_ROWS)

typedef struct LFVWarpArgs {
    LFVKernelFrame frame; ///< of the output's size, and with each picture at x = 0
    LFVWarpMap map[LFV_MAX_PLANES];
} LFVWarpArgs;

#endif /* LFV_CUDA_WARP_ARGS_H */
