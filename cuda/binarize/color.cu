/*
 * The last step of thresholding by colour: a pointwise kernel. Each thread looks up the pixels of
 * its chunks in a mask, and in planes of G, B and R.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/pointwise.cuh"

template <int PIXEL>
struct JoinColor {
    static const int BYTES = PIXEL == 2 ? 2 : 1;
    const LFVColorArgs &a;
    const Plane &p;

    METHOD int level_at(int component, int x, int y) const
    {
        return load_part(a.rgb[component] + (u64)y * a.rgb_pitch + x * BYTES, 0, BYTES);
    }

    METHOD bool passes(int x, int y) const
    {
        if (a.mask &&
            !load_8(a.mask + (u64)y * a.mask_pitch + x * a.mask_pixel + (a.mask_pixel > 1)))
            return false;
        return !a.rgb[0] || lfv_is_within_hsv(&a.bounds, level_at(2, x, y), level_at(0, x, y),
                                              level_at(1, x, y));
    }

    METHOD void operator()(Words<4> &chunk, int x, int y) const
    {
        chunk = {};
        UNROLL
        for (int byte = 0; byte < 16; byte += PIXEL)
            if (x + byte >= p.x0 && x + byte < p.x1 && passes((x + byte - p.x0) / PIXEL, y))
                chunk.v[byte / 4] |= pixel_of<PIXEL>(a.gray, a.gray.max_value) << 8 * (byte % 4);
    }
};

template <int PIXEL>
DEV void join_color(const LFVColorArgs &a)
{
    const PointwiseThread at(a.frame);

    pdl_wait();
    map_gray(at, JoinColor<PIXEL>{ a, at.p });
}

GRAY_KERNELS(join_color, LFV_POINTWISE_THREADS, LFVColorArgs)
