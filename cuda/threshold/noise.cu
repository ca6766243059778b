/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The threshold from the median and the median absolute deviation, in one block.
 *
 *     level   0 ... n - 1 | n ... 2n - 1 | ...     A prefix sum turns the histogram into running
 *     thread  t0          | t1           | ...     totals, in which thread 0 finds both medians by
 *                                                  binary search.
 */

#include "level.cuh"
#include "vision/threshold/noise.h"
#include "cuda/device/reduce.cuh"

KERNEL(LFV_OTSU_THREADS) noise(const LFVHistogramArgs a)
{
    const int each = (a.gray.max_value + 1) / block_threads();
    u32 *const totals = (u32 *)a.histogram, *const own = totals + each * thread_index();
    double threshold = 0;
    u32 sum = 0;
    u64 all;

    pdl_wait();
    for (int i = 0; i < each; i++)
        sum += own[i];
    sum = block_exclusive_sum(sum, all, 0);
    for (int i = 0; i < each; i++)
        own[i] = sum += own[i];
    syncthreads();
    if (!thread_index())
        threshold = lfv_noise_threshold(totals, a.gray.max_value, a.snr, a.gray.invert);
    syncthreads();
    store_level(a, threshold);
}
