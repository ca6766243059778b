/*
 * The default threshold of spots, from three measures of the noise at a sample of the pixels.
 * vision/spots/noise.h has the method. One block does it all, with a thread for each bin of sizes.
 * Each thread first counts some of the samples into the bins of each measure, in shared memory. A
 * prefix sum then shows which bin holds a measure's quantile, and its thread works out a threshold.
 * Thread 0 joins the three, and stores the result for spots.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/blobs/union_find.cuh"
#include "cuda/device/reduce.cuh"

DEV int bin_at(int measure, int bin)
{
    return LFV_NOISE_BINS_AT + 4 * (measure * LFV_NOISE_BINS + bin);
}

DEV u32 &peak_by(int measure)
{
    return shared<u32>(LFV_NOISE_PEAKS_AT + 4 * measure);
}

DEV void count(int measure, int bin)
{
    if (bin >= 0)
        shared_atomic_add(bin_at(measure, bin), 1);
}

template <int PIXEL>
DEV void count_grain(const LFVSpotNoiseArgs &a, int x, int y)
{
    const Plane p = in_own_frame(a.plane, a.batch);
    int levels[9];

    UNROLL
    for (int tap = 0; tap < 9; tap++)
        levels[tap] = (int)gray_at<PIXEL>(p, a.gray, lfv_grain_place(x, tap % 3, a.w),
                                          lfv_grain_place(y, tap / 3, p.h));
    count(LFV_NOISE_GRAIN, lfv_grain_bin(levels));
}

/* x and y are in the region's box. */
DEV void count_depths(const LFVSpotNoiseArgs &a, int x, int y)
{
    const int spacing = a.noise.spacing;
    int blurred[9];

    if (!lfv_may_be_pit(&a.method, x, y, spacing))
        return;
    UNROLL
    for (int i = 0; i < 9; i++)
        blurred[i] =
            (int)load_32(of_frame(a.blurred) + 4 * (u64)((y + (i / 3 - 1) * spacing) * a.method.w +
                                                         x + (i % 3 - 1) * spacing));
    count(LFV_NOISE_PITS, lfv_depth_bin(blurred, LFV_NOISE_PITS));
    count(LFV_NOISE_DIPS, lfv_depth_bin(blurred, LFV_NOISE_DIPS));
}

DEV void find_quantile(int measure, u32 gain)
{
    u64 total;
    const u32 own = shared<u32>(bin_at(measure, thread_index()));
    const u32 before = block_exclusive_sum(own, total, 0), rank = lfv_noise_rank(measure, total);

    if ((16 * before < rank || !thread_index()) && 16 * (before + own) >= rank)
        peak_by(measure) = lfv_noise_peak(thread_index(), before, own, rank, gain);
}

template <int PIXEL>
DEV void spot_noise(const LFVSpotNoiseArgs &a)
{
    UNROLL
    for (int measure = 0; measure < LFV_NB_NOISE_MEASURES; measure++)
        shared<u32>(bin_at(measure, thread_index())) = 0;
    pdl_wait();
    syncthreads();
    NO_UNROLL
    for (int i = thread_index(); i < a.nb_samples; i += LFV_NOISE_BINS) {
        const u32 sample = load_32(a.samples + 4 * i);
        const int x = sample & 0xFFFF, y = sample >> 16;

        count_grain<PIXEL>(a, x, y);
        count_depths(a, x - a.method.x, y - a.method.y);
    }
    syncthreads();
    UNROLL
    for (int measure = 0; measure < LFV_NB_NOISE_MEASURES; measure++)
        find_quantile(measure, a.noise.gains[measure]);
    syncthreads();
    if (!thread_index())
        store_32(of_frame(a.min_peak),
                 lfv_noise_min_peak(peak_by(LFV_NOISE_GRAIN), peak_by(LFV_NOISE_PITS),
                                    peak_by(LFV_NOISE_DIPS)));
}

GRAY_KERNELS(spot_noise, LFV_NOISE_BINS, LFVSpotNoiseArgs)
