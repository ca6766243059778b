/*
 * Line drawing with a square brush, by a digital differential analyser in integers.
 * A warp takes one stroke, and its lanes take the steps in turn. All strokes have one colour, so
 * their order cannot show.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

DEV void stamp_brush(const LFVDrawArgs &a, int left, int top)
{
    for (int i = 0; i < a.nb_planes; i++) {
        const Plane p = a.frame.plane[i];

        NO_UNROLL
        for (int y = LFV_MAX(top, 0); y < LFV_MIN(top + a.thickness, a.h); y++) {
            NO_UNROLL
            for (int x = LFV_MAX(left, 0); x < LFV_MIN(left + a.thickness, a.w); x++) {
                const u64 at =
                    dst_at(p, p.x0 + (x >> a.log2_w[i] << p.log2_pixel), y >> a.log2_h[i]);

                UNROLL
                for (int b = 0; b < 4; b++)
                    if (b < 1 << p.log2_pixel)
                        store_8(at + b, a.pixel[i] >> 8 * b);
            }
        }
    }
}

KERNEL(LFV_DRAW_THREADS) draw(const LFVDrawArgs a)
{
    const int index = block_x() * (LFV_DRAW_THREADS / 32) + warp_index();

    pdl_wait();
    if (index >= a.count)
        return;
    const LFVStroke s = a.stroke[index];

    for (int step = lane_index(), steps = lfv_stroke_steps(s); step <= steps; step += 32)
        stamp_brush(a, lfv_stroke_at(s.x0, s.x1, step, steps, a.thickness),
                    lfv_stroke_at(s.y0, s.y1, step, steps, a.thickness));
}
