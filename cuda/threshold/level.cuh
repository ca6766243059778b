/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The last step of each kernel that finds a threshold. */

#ifndef LFV_CUDA_THRESHOLD_LEVEL_CUH
#define LFV_CUDA_THRESHOLD_LEVEL_CUH

#include "args.h"
#include "cuda/device/plane.cuh"

DEV u64 own_histogram(const LFVHistogramArgs &a)
{
    return of_frame(a.histogram) + (u64)block_y() * a.stride;
}

/* Empties the block's share of the bins, for the next frame. */
DEV void clear_histogram(const LFVHistogramArgs &a)
{
    for (int i = 4 * (block_x() * block_threads() + thread_index()); i <= a.gray.max_value;
         i += 4 * grid_w() * block_threads())
        store_words<4>(own_histogram(a) + 4 * i, {});
}

/* Also leaves thread 0's threshold at gray.level_at. */
DEV void store_level(const LFVHistogramArgs &a, double threshold)
{
    const u64 at = of_frame(a.gray.level_at) + block_y() * sizeof(LFVKernelLevel);
    const int whole = (int)threshold;

    clear_histogram(a);
    if (!thread_index()) {
        store_32(at, whole - (whole > threshold));
        store_double(at + offsetof(LFVKernelLevel, threshold), threshold);
    }
}

#endif /* LFV_CUDA_THRESHOLD_LEVEL_CUH */
