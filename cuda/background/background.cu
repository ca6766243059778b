/*
 * Background subtraction with an exponential moving average.
 *
 * The kernel background is pointwise: a thread takes chunks of 16 bytes, and the estimates of their
 * pixels. Before it, find_gain may find the median ratio of the frame to the estimate, in one
 * block. Each thread holds the ratios of four samples, and for each bit of the median, the warps
 * add their counts of the lower ones in shared memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/pointwise.cuh"
#include "vision/background/estimate.h"

/* The estimate is in the order of lfv_estimate_place(). */
template <int PIXEL>
struct Difference {
    const LFVKernelGray &g;
    u64 table;
    int pitch, depth, rate, sign, first;
    u32 gain;

    METHOD void operator()(Words<4> &chunk, int x, int y) const
    {
        const u64 at =
            table + 4 * ((u64)y * pitch + (x & -LFV_POINTWISE_W) / PIXEL) + x % LFV_POINTWISE_W;
        Words<4> estimate[4 / PIXEL], out = {};

        UNROLL
        for (int k = 0; k < 4 / PIXEL; k++)
            estimate[k] = load_words<4>(at + k * LFV_POINTWISE_W);
        UNROLL
        for (int i = 0; i < 16 / PIXEL; i++) {
            const u32 distance =
                lfv_estimate_step(&estimate[i / 4].v[i % 4], gray_of<PIXEL>(g, chunk, i),
                                  PIXEL == 2 ? depth : 8, gain, rate, sign, first);

            out.v[i * PIXEL / 4] |= pixel_of<PIXEL>(g, distance) << 8 * (i * PIXEL % 4);
        }
        UNROLL
        for (int k = 0; k < 4 / PIXEL; k++)
            if (rate || first)
                store_words(at + k * LFV_POINTWISE_W, estimate[k]);
        chunk = out;
    }
};

template <int PIXEL>
DEV void background(const LFVBackgroundArgs &a)
{
    const PointwiseThread at(a.frame);
    const LFVKernelGray g = a.gray;

    pdl_wait();
    map_gray(at, Difference<PIXEL>{ g, a.estimate, a.estimate_pitch, a.frame.depth, a.rate, a.sign,
                                    a.first, a.gain.first ? load_32(of_frame(a.gain)) : 0 });
}

#define RATIOS (LFV_GAIN_SAMPLES / LFV_GAIN_THREADS) /* of a thread */

/* The whole block calls this, each time with a counter of its own. */
DEV u32 count_below(const u32 *ratios, u32 limit, int counter)
{
    u32 count = 0;

    UNROLL
    for (int k = 0; k < RATIOS; k++)
        count += ratios[k] < limit;
    count = warp_sum(count);
    if (!lane_index())
        shared_atomic_add(4 * counter, count);
    syncthreads();
    return shared<u32>(4 * counter);
}

template <int PIXEL>
DEV void find_gain(const LFVBackgroundArgs &a)
{
    const Plane p = in_own_frame(a.frame.plane[0], a.frame.batch);
    u32 ratios[RATIOS], gain = 0;
    int counter = 0;

    if (4 * thread_index() < LFV_GAIN_SHARED)
        shared<u32>(4 * thread_index()) = 0;
    pdl_wait();
    UNROLL
    for (int k = 0; k < RATIOS; k++) {
        const int sample = k * LFV_GAIN_THREADS + thread_index();
        const int x = lfv_gain_place(sample, 0, (p.x1 - p.x0) / PIXEL),
                  y = lfv_gain_place(sample, 1, p.h);
        const u64 at = (u64)y * a.estimate_pitch + lfv_estimate_place(x, PIXEL);

        ratios[k] = lfv_gain_ratio(load_32(a.estimate + 4 * at), gray_at<PIXEL>(p, a.gray, x, y),
                                   PIXEL == 2 ? a.frame.depth : 8);
    }
    syncthreads();
    const u32 total = count_below(ratios, LFV_NO_RATIO, counter++);

    NO_UNROLL
    for (u32 bit = LFV_GAIN_TOP_BIT; bit; bit >>= 1)
        gain |= lfv_gain_reaches(count_below(ratios, gain | bit, counter++), total) ? bit : 0;
    if (!thread_index())
        store_32(of_frame(a.gain), gain);
}

GRAY_KERNELS(find_gain, LFV_GAIN_THREADS, LFVBackgroundArgs)
GRAY_KERNELS(background, LFV_POINTWISE_THREADS, LFVBackgroundArgs)
