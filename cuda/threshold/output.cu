/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The mask or the preview of a measurement: a pointwise kernel over all planes. Each sample looks
 * up the shade of the first pixel that it serves.
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/pointwise.cuh"

/* span is that of row y. */
template <int PIXEL>
DEV int shade_at(const LFVOutputArgs &a, const LFVThreshold &threshold, u32 span, int x, int y)
{
    const LFVKernelGray &g = a.gray;
    const int bit = x - (g.x - a.first.x0) / PIXEL;
    bool passes;

    if (!inside_bits(g, span, x, y, 1))
        return LFV_SHADE_OUTSIDE;
    if (a.kept.first)
        passes =
            load_32(of_frame(a.kept) + 4 * ((y - g.y) * a.kept_pitch + bit / 32)) >> bit % 32 & 1;
    else
        passes = (int)(gray_at<PIXEL>(in_own_frame(a.first, a.frame.batch), g, x, y) ^
                       threshold.flip) >= threshold.lowest;
    return lfv_shade(true, passes, x, y);
}

template <int PIXEL>
DEV void show_selection(const LFVOutputArgs &a)
{
    const int BYTES = PIXEL == 2 ? 2 : 1;
    const PointwiseThread at(a.frame);
    const LFVKernelGray &g = a.gray;
    const bool is_chroma = at.p.index == 1 || at.p.index == 2;
    const int log2_w = is_chroma ? a.log2_w : 0, log2_h = is_chroma ? a.log2_h : 0;

    pdl_wait();
    const LFVThreshold threshold = frame_threshold(g);

    NO_UNROLL
    for (int r = 0; r < LFV_POINTWISE_ROWS; r++) {
        const int y = at.y + r * PointwiseThread::STEP;

        if (y >= at.p.h || at.x >= at.p.x1)
            return;
        const Words<4> in = at.load(r);
        const u32 span = load_32(g.spans + 4 * (y << log2_h));
        Words<4> out = {};

        UNROLL
        for (int byte = 0; byte < 16; byte += BYTES) {
            const int x = (at.x + byte - at.p.x0) >> at.p.log2_pixel;
            const int channel = (byte & ((1 << at.p.log2_pixel) - 1)) / BYTES;
            const int shade = shade_at<PIXEL>(a, threshold, span, x * (1 << log2_w), y << log2_h);
            const u32 level = gray_of<BYTES>(g, in, byte / BYTES);

            out.v[byte / 4] |=
                pixel_of<BYTES>(g,
                                lfv_shade_level(level, a.shading.target[at.p.index][shade][channel],
                                                a.shading.halfway))
                << 8 * (byte % 4);
        }
        store_pixels(at.p, at.x, y, out);
    }
}

GRAY_KERNELS(show_selection, LFV_POINTWISE_THREADS, LFVOutputArgs)
