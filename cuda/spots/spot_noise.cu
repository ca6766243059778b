/*
 * The default threshold of spots, from the median size of the noise at a sample of the pixels.
 * vision/spots/noise.h has the method. One block does it all, with a thread for each bin of sizes.
 * Each thread first counts some of the samples into the bins, in shared memory. A prefix sum then
 * shows which bin holds the median, and its thread stores the threshold for spots.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/blobs/union_find.cuh"
#include "cuda/device/reduce.cuh"

template <int PIXEL>
DEV void spot_noise(const LFVSpotNoiseArgs &a)
{
    const int BINS = LFV_SCAN_SCRATCH;
    u64 total;

    shared<u32>(BINS + 4 * thread_index()) = 0;
    pdl_wait();
    syncthreads();
    UNROLL_4
    for (int i = thread_index(); i < a.nb_samples; i += LFV_NOISE_BINS) {
        const u32 sample = load_32(a.samples + 4 * i);
        int levels[9];

        UNROLL
        for (int tap = 0; tap < 9; tap++)
            levels[tap] =
                (int)gray_at<PIXEL>(a.plane, a.gray, lfv_noise_place(sample & 0xFFFF, tap % 3, a.w),
                                    lfv_noise_place(sample >> 16, tap / 3, a.plane.h));
        const int bin = lfv_noise_bin(levels);

        if (bin >= 0)
            shared_atomic_add(BINS + 4 * bin, 1);
    }
    syncthreads();
    const u32 own = shared<u32>(BINS + 4 * thread_index());
    const u32 before = block_exclusive_sum(own, total, 0);

    if ((2 * before < total || !thread_index()) && 2 * (before + own) >= total)
        store_32(a.min_peak, lfv_noise_min_peak(thread_index(), before, own, total, a.gain));
}

GRAY_KERNELS(spot_noise, LFV_NOISE_BINS, LFVSpotNoiseArgs)
