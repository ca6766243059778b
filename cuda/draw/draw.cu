/*
 * Line drawing with a square brush, by a digital differential analyser in integers.
 * A warp takes one stroke, and its lanes take the steps in turn. All strokes have one colour, so
 * their order cannot show. Steps outside the picture are skipped, and each other one paints only
 * the column and the row that the brush has newly entered; see stroke.h.
 * Filled boxes have a kernel of their own, at the end.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

DEV void paint(const LFVDrawArgs &a, LFVPatch patch)
{
    for (int i = 0; i < a.nb_planes; i++) {
        const Plane p = a.frame.plane[i];

        NO_UNROLL
        for (int y = patch.y0; y < patch.y1; y++) {
            NO_UNROLL
            for (int x = patch.x0; x < patch.x1; x++) {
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
    int first, last;

    lfv_stroke_clip(s, a.thickness, a.w, a.h, &first, &last);
    for (int step = first + lane_index(); step <= last; step += 32)
        for (int edge = 0; edge < 2; edge++)
            paint(a, lfv_stroke_edge(s, step, edge, a.thickness, a.w, a.h));
}

/* A column of blocks takes one box, a warp one of its rows, and the lanes its pixels in turn. */
KERNEL(LFV_DRAW_THREADS) fill(const LFVDrawArgs a)
{
    const LFVBox box = a.stroke[block_x()];
    const int y = box.y0 + block_y() * (LFV_DRAW_THREADS / 32) + warp_index();

    pdl_wait();
    for (int x = box.x0 + lane_index(); y < box.y1 && x < box.x1; x += 32)
        paint(a, { x, y, x + 1, y + 1 });
}
