/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The threshold from the median and the median absolute deviation, in one block.
 *
 *     level   0 1 2 3 | 4 5 6 7 | ... | 4096 ...     Prefix sums turn the histogram into running
 *     thread  t0      | t1      | ... | t0 ...       totals, in which thread 0 finds both medians
 *                                                    by binary search.
 */

#include "level.cuh"
#include "vision/threshold/noise.h"
#include "cuda/device/reduce.cuh"

KERNEL(LFV_OTSU_THREADS) noise(const LFVHistogramArgs a)
{
    double threshold = 0;
    u32 earlier = 0;

    pdl_wait();
    NO_UNROLL
    for (int i = 4 * thread_index(); i <= a.gray.max_value; i += 4 * block_threads()) {
        Words<4> bins = load_words<4>(own_histogram(a) + 4 * i);
        const u32 own = bins.v[0] + bins.v[1] + bins.v[2] + bins.v[3];
        u64 all;
        u32 total = earlier + block_exclusive_sum(own, all, 0);

        UNROLL
        for (int k = 0; k < 4; k++)
            bins.v[k] = total += bins.v[k];
        store_words(own_histogram(a) + 4 * i, bins);
        earlier += all;
    }
    syncthreads();
    if (!thread_index())
        threshold =
            lfv_noise_threshold((u32 *)own_histogram(a), a.gray.max_value, a.snr, a.gray.invert);
    syncthreads();
    store_level(a, threshold);
}
