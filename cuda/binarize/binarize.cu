/*
 * Global thresholding: a pointwise kernel. Bytes are compared four at a time, within a register.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/pointwise.cuh"

template <int PIXEL>
struct Binarize {
    const LFVKernelGray &g;
    int low, high; /* the values that pass */

    METHOD void operator()(Words<4> &chunk, int, int) const
    {
        Words<4> out = {};

        if (PIXEL == 1) {
            /* In lanes of 16 bits, each comparison leaves its answer in the sign. */
            const u32 from = (0x8000 - low) * 0x10001u, past = (0x7FFF - high) * 0x10001u;

            UNROLL
            for (int i = 0; i < 4; i++) {
                const u32 even = chunk.v[i] & 0x00FF00FF, odd = prmt(chunk.v[i], 0, 0x4341);

                out.v[i] =
                    prmt((even + from) & ~(even + past), (odd + from) & ~(odd + past), 0xFBD9);
            }
        } else {
            UNROLL
            for (int i = 0; i < 16 / PIXEL; i++) {
                const int v = gray_of<PIXEL>(g, chunk, i);

                if (v >= low && v <= high)
                    out.v[i * PIXEL / 4] |= pixel_of<PIXEL>(g, g.max_value) << 8 * (i * PIXEL % 4);
            }
        }
        chunk = out;
    }
};

template <int PIXEL>
DEV void binarize(const LFVBinarizeArgs &a)
{
    const PointwiseThread at(a.frame);
    const LFVKernelGray g = a.gray;

    pdl_wait();
    const int lowest = frame_threshold(g).lowest;

    map_gray(at, Binarize<PIXEL>{ g, g.invert ? 0 : lowest,
                                  g.invert ? LFV_MIN(g.max_value - lowest, a.upper) : a.upper });
}

GRAY_KERNELS(binarize, LFV_POINTWISE_THREADS, LFVBinarizeArgs)
