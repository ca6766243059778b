/*
 * Background subtraction with an exponential moving average: a pointwise kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/pointwise.cuh"
#include "vision/background/estimate.h"

/*
 * The estimate is stored so that a warp's 16-byte accesses lie side by side: within a tile's row,
 * the first four pixels of each of its 16 chunks, then the next four of each, and so on.
 */
template <int PIXEL>
struct Difference {
    const LFVKernelGray &g;
    u64 table;
    int pitch, depth, rate, sign, first;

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
                                  PIXEL == 2 ? depth : 8, rate, sign, first);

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
                                    a.first });
}

GRAY_KERNELS(background, LFV_POINTWISE_THREADS, LFVBackgroundArgs)
