/*
 * Direct separable convolution of integers, in two passes of multiply-adds: any taps, on any GPU.
 *
 *     rows, from a tile in shared memory      columns, from mid in global memory
 *     | t0 | t1 | ... | t255 |                | lane 0 | lane 1 | ... | lane 31 |  warp 0
 *     a column each, four rows at a time      | 4 x 4  | 4 x 4  | ... |  4 x 4  |  warp 1 ...
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

static_assert(LFV_DIRECT_W == LFV_PASS_THREADS, "the row pass");
static_assert(LFV_DIRECT_COLUMNS_W == 4 * 32 && LFV_DIRECT_COLUMNS_H == LFV_PASS_THREADS / 32 * 4,
              "the column pass");

/* A sum in the arithmetic of vision/convolve/taps.h. Values travel as 32-bit words. */
struct Sum {
    int64_t sum;

    METHOD void start(const LFVPassTaps &t)
    {
        sum = t.round;
    }

    METHOD void add(int32_t tap, u32 value)
    {
        sum += (int64_t)tap * (int32_t)value;
    }

    METHOD u32 result(const LFVPassTaps &t) const
    {
        return sum >> t.shift;
    }
};

/* A thread takes one column of the tile, four rows at a time. */
template <class Sample>
DEV void direct_rows(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame), BYTES = sizeof(Sample);
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int x = (a.strip + block_x() * LFV_DIRECT_W) * BYTES,
              y = (block_y() - p.first_row) * pass.tile_rows;
    const int column = block_x() * LFV_DIRECT_W + thread_index();
    const int first = x - (pass.row.anchor << p.log2_pixel);
    const int end =
        first + LFV_MIN(LFV_DIRECT_W * BYTES, p.x1 - x) + ((pass.row.count - 1) << p.log2_pixel);

    pdl_wait();
    if (x >= p.x1)
        return;
    load_tile<LFV_PASS_THREADS>(
        p, a.frame.border,
        { first & ~15, y - pass.column.anchor, pass.tile_pitch, pass.tile_rows, first, end });
    for (int row = 0; row < pass.tile_rows && column < pass.mid_pitch; row += 4) {
        int at = row * pass.tile_pitch + (first & 15) + thread_index() * BYTES;
        Sum sum[4];

        UNROLL
        for (int r = 0; r < 4; r++)
            sum[r].start(pass.row);
        NO_UNROLL
        for (int k = 0; k < pass.row.count; k++, at += 1 << p.log2_pixel) {
            const int32_t tap = load_32(pass.row.taps + 4 * k);

            UNROLL
            for (int r = 0; r < 4; r++) {
                u32 v = shared<Sample>(at + r * pass.tile_pitch);

                sum[r].add(tap,
                           BYTES == 2 ? LFV_MIN(v, a.frame.valid & 0xFFFF) >> a.frame.shift : v);
            }
        }
        UNROLL
        for (int r = 0; r < 4; r++)
            store_32(pass.mid + 4 * ((u64)(y + row + r) * pass.mid_pitch + column),
                     sum[r].result(pass.row));
    }
}

/* A thread takes 4x4 samples, and slides four rows of mid past the taps. */
template <int BYTES>
DEV void direct_columns(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame), max_value = (1u << (a.frame.depth & 31)) - 1;
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int column = block_x() * LFV_DIRECT_COLUMNS_W + 4 * lane_index();
    const int x = (a.strip + column) * BYTES;
    const int y = (block_y() - p.first_row) * LFV_DIRECT_COLUMNS_H + 4 * warp_index();
    u64 at = pass.mid + 4 * ((u64)y * pass.mid_pitch + column);
    Words<4> rows[4];
    Sum sum[16];

    pdl_wait();
    if (x >= p.x1 || y >= p.h)
        return;
    UNROLL
    for (int i = 0; i < 16; i++)
        sum[i].start(pass.column);
    UNROLL
    for (int r = 1; r < 4; r++, at += 4 * pass.mid_pitch)
        rows[r] = load_words<4>(at);
    NO_UNROLL
    for (int k = 0; k < pass.column.count; k++, at += 4 * pass.mid_pitch) {
        const int32_t tap = load_32(pass.column.taps + 4 * k);

        UNROLL
        for (int r = 0; r < 3; r++)
            rows[r] = rows[r + 1];
        rows[3] = load_words<4>(at);
        UNROLL
        for (int i = 0; i < 16; i++)
            sum[i].add(tap, rows[i / 4].v[i % 4]);
    }
    UNROLL
    for (int r = 0; r < 4; r++) {
        Words<BYTES> out = {};

        UNROLL
        for (int i = 0; i < 4; i++) {
            const int level = sum[4 * r + i].result(pass.column);
            const u32 v = (u32)LFV_CLIP(level, 0, max_value) << a.frame.shift;

            out.v[i * BYTES / 4] |= v << 8 * (i * BYTES % 4);
        }
        store_pixels(p, x, y + r, out);
    }
}

KERNEL_INSTANCE(direct_rows, u8, u8, LFV_PASS_THREADS, LFVPassArgs)
KERNEL_INSTANCE(direct_rows, u16, u16, LFV_PASS_THREADS, LFVPassArgs)
KERNEL_INSTANCE(direct_columns, u8, 1, LFV_PASS_THREADS, LFVPassArgs)
KERNEL_INSTANCE(direct_columns, u16, 2, LFV_PASS_THREADS, LFVPassArgs)
