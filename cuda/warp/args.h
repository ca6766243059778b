/*
 * The arguments and tile sizes of warp.cu and lanczos.cu.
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

#define LFV_LANCZOS_SHIFT_ROWS 16 /* for each thread, and so for each block */

typedef struct LFVWarpArgs {
    LFVKernelFrame frame; ///< of the output's size, and with each picture at x = 0
    LFVWarpMap map[LFV_MAX_PLANES];
    LFVFrameMemory transform; ///< an LFVTransform for lfv_warp_move(), or none
    uint64_t taps;            ///< the table of lfv_lanczos_table()
    int32_t kind;
} LFVWarpArgs;

#endif /* LFV_CUDA_WARP_ARGS_H */
