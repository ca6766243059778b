/*
 * How a reduction over the region of interest reads it. A block takes 512 bytes of a few rows.
 *
 *     byte         0        16             496       512
 *     rows  0-7    | lane 0 | lane 1 | ... | lane 31 |   warp 0
 *           8-15   | lane 0 | lane 1 | ... | lane 31 |   warp 1
 *                  :                                 :
 * A thread holds one chunk of ROWS rows, here 8, in registers, and for each a mask of the region's
 * pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DEVICE_THREAD_TILE_CUH
#define LFV_CUDA_DEVICE_THREAD_TILE_CUH

#include "gray.cuh"

template <int PIXEL, int ROWS_, int WARPS>
struct ThreadTile {
    static const int ROWS = ROWS_, PIXELS = 16 / PIXEL;
    static const u32 ALL = (1 << PIXELS) - 1;
    static_assert(LFV_REDUCE_W == 32 * 16, "a warp covers a row of the tile");

    int byte; /* of the row in memory */
    int x, y; /* in the picture; x is negative in a chunk that starts before it */
    Words<4> chunk[ROWS];
    u32 inside[ROWS]; /* a bit for each pixel */

    /* It reads only the region, which no kernel writes, and so may precede pdl_wait(). */
    METHOD ThreadTile(const Plane &p, const LFVKernelGray &g, int tile_x, int tile_y)
    {
        byte = g.x + tile_x * LFV_REDUCE_W + 16 * lane_index();
        x = (byte - p.x0) / PIXEL;
        y = g.y + ROWS * (tile_y * WARPS + warp_index());
        find_inside(g);
    }

    /* Asks L2 for the tile, a sector for each two lanes. This may precede pdl_wait() too. */
    METHOD void prefetch(const Plane &p, const LFVKernelGray &g) const
    {
        UNROLL
        for (int r = 0; r < ROWS; r += 2)
            if (byte >= p.x0 && byte < g.x_end && y + r + lane_index() % 2 < g.y_end)
                prefetch_l2(src_at(p, byte, y + r + lane_index() % 2));
    }

    METHOD bool is_all_inside() const
    {
        u32 bits = ALL;

        UNROLL
        for (int r = 0; r < ROWS; r++)
            bits &= inside[r];
        return bits == ALL;
    }

    METHOD void load(const Plane &p, const LFVKernelGray &g)
    {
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
    }

    /* Most tiles lie wholly in a rectangular region, and need not wait for its spans. */
    METHOD void find_inside(const LFVKernelGray &g)
    {
        UNROLL
        for (int r = 0; r < ROWS; r++)
            inside[r] = ALL;
        if (g.common.x0 <= x && x + PIXELS <= g.common.x1 && y + ROWS <= g.y_end)
            return;
        UNROLL
        for (int r = 0; r < ROWS; r++) {
            const u32 span = y + r < g.y_end ? load_32(g.spans + 4 * (y + r)) : 0;

            inside[r] = inside_bits(g, span, x, y + r, PIXELS);
        }
    }
};

#endif /* LFV_CUDA_DEVICE_THREAD_TILE_CUH */
