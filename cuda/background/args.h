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
    LFVFrameMemory gain;    ///< a word that find_gain writes, or none
    int32_t estimate_pitch; ///< in pixels
    int32_t rate, sign, first;
} LFVBackgroundArgs;

#define LFV_GAIN_THREADS 1024
#define LFV_GAIN_SHARED  (4 * 25) /* a count of all ratios, and one for each bit of their median */

/**
 * Where the estimate of column x is in its row. It is stored so that a warp's 16-byte accesses lie
 * side by side: within a tile's row, the first four pixels of each of its 16 chunks, then the next
 * four of each, and so on.
 * @param pixel the bytes of a pixel
 */
LFV_INLINE int lfv_estimate_place(int x, int pixel)
{
    const int in_chunk = 16 / pixel, in_tile = 16 * in_chunk;

    return x / in_tile * in_tile + x % in_chunk / 4 * 64 + x % in_tile / in_chunk * 4 + x % 4;
}

#endif /* LFV_CUDA_BACKGROUND_ARGS_H */
