/*
 * How a measurement's thread reads its part of the region: one chunk of eight rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_PATCH_CUH
#define LFV_CUDA_DEVICE_PATCH_CUH

#include "gray.cuh"

template <int PIXEL>
struct Patch {
    static const int ROWS = 8;
    int x, y; /* in the picture; x is negative in a chunk that starts before it */
    Words<4> chunk[ROWS];
    u32 span[ROWS];

    METHOD Patch(const Plane &p, const LFVKernelGray &g, int tile_x, int tile_y)
    {
        const int byte = g.x + tile_x * LFV_SCAN_W + 16 * lane_index();

        x = (byte - p.x0) / PIXEL;
        y = g.y + tile_y * LFV_SCAN_H + ROWS * warp_index();
        if (is_whole(p, byte, 16) && y + ROWS <= g.y_end) {
            UNROLL
            for (int r = 0; r < ROWS; r++)
                chunk[r] = load_words<4>(src_at(p, byte, y + r));
        } else {
            UNROLL
            for (int r = 0; r < ROWS; r++)
                chunk[r] = y + r < g.y_end && byte < g.x_end
                               ? load_chunk(p, src_at(p, byte, y + r), byte)
                               : Words<4>{};
        }
        UNROLL
        for (int r = 0; r < ROWS; r++)
            span[r] = y + r < g.y_end ? load_32(g.spans + 4 * (y + r)) : 0;
    }

    METHOD bool all_inside(int r) const
    {
        return (int)(span[r] & 0xFFFF) <= x && x + 16 / PIXEL <= (int)(span[r] >> 16);
    }
};

#endif /* LFV_CUDA_DEVICE_PATCH_CUH */
