/*
 * Reductions and prefix sums across a warp, a block and a grid.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_REDUCE_CUH
#define LFV_CUDA_DEVICE_REDUCE_CUH

#include "plane.cuh"

/* The total of a warp's values, each below 2^52. */
DEV u64 warp_sum_64(u64 v)
{
    return warp_sum((u32)v & 0x3FFFFFF) + ((u64)warp_sum((u32)(v >> 26)) << 26);
}

/* An inclusive scan by shuffles, over every stride-th lane. The stride is a power of two. */
template <class T>
DEV T warp_inclusive_sum(T v, int stride)
{
    UNROLL
    for (int step = 1; step < 32; step *= 2) {
        const int from = thread_index() - step;
        const T other = sizeof(T) == 4 ? shfl(v, from)
                                       : shfl((u32)v, from) | (u64)shfl((u64)v >> 32, from) << 32;

        v += step >= stride && lane_index() >= step ? other : 0;
    }
    return v;
}

/*
 * An exclusive scan, by shuffles within each warp.
 * Returns the sum of v over the threads before this one, and over all of them in total.
 * It uses LFV_SCAN_SCRATCH bytes of shared memory, and the whole block must call it.
 */
DEV u64 block_exclusive_sum(u64 v, u64 &total, int scratch)
{
    const u64 running = warp_inclusive_sum(v, 1);
    u64 before;

    if (lane_index() == 31)
        shared<u64>(scratch + 8 * warp_index()) = running;
    syncthreads();
    before = lane_index() < block_threads() / 32 ? shared<u64>(scratch + 8 * lane_index()) : 0;
    total = warp_sum_64(before);
    before = warp_sum_64(lane_index() < warp_index() ? before : 0);
    syncthreads();
    return before + running - v;
}

/*
 * All threads of all blocks call this, with a counter that starts at 0. The block that arrives last
 * sees all that the others have written.
 */
DEV bool is_last_block(u64 counter)
{
    threadfence();
    syncthreads();
    if (!syncthreads_any(!thread_index() &&
                         atomic_add(counter, 1) + 1 == (u32)(grid_w() * grid_h())))
        return false;
    threadfence();
    return true;
}

#endif /* LFV_CUDA_DEVICE_REDUCE_CUH */
