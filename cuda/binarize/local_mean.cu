/*
 * Adaptive thresholding against the mean of a window. The mean is a separable box filter, whose
 * cost does not follow the window: running sums down the columns, then prefix sums along the rows.
 *
 *     box_columns   | t0 | t1 | t2 | ...     A thread walks down one column of a strip. It adds the
 *                   | |  | |  | |  |         row that enters the window, stores the sum in a table,
 *                   | v  | v  | v  |         and subtracts the row that leaves.
 *
 *     box_rows      | t0: 9 sums | t1: 9 sums | ... | t255 |    A block scans a piece of one row of
 *                        ^------ window ------^                 the table. A window's sum is the
 *                                                               difference of two prefix sums.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/reduce.cuh"

static_assert(LFV_BOX_ITEMS % 2, "threads must meet different banks");

DEV int mirrored(int i, int n)
{
    return (u32)i < (u32)n ? i : index_outside(i, n, LFV_BORDER_MIRROR);
}

/* A thread takes one column of a strip, with eight rows in flight. */
template <int PIXEL>
DEV void box_columns(const LFVBinarizeArgs &a)
{
    const Plane p = a.frame.plane[0];
    const LFVKernelGray g = a.gray;
    const int x = block_x() * LFV_BOX_THREADS + thread_index(), radius = a.window / 2;
    const int first = block_y() * a.strip, end = LFV_MIN(first + a.strip, p.h);
    u32 sum = 0;

    pdl_wait();
    if (p.x0 + x * PIXEL >= p.x1)
        return;
    for (int y = first - 2 * radius; y < end; y += 8) {
        int rows[8][2];
        u32 enters[8], leaves[8];

        UNROLL
        for (int i = 0; i < 16; i++)
            rows[i / 2][i % 2] = i % 2 && y + i / 2 < first
                                     ? 0
                                     : mirrored(y + i / 2 + (i % 2 ? -radius : radius), p.h);
        UNROLL
        for (int i = 0; i < 8; i++) {
            enters[i] = pixel_at<PIXEL>(p, x, rows[i][0]);
            leaves[i] = y + i >= first ? pixel_at<PIXEL>(p, x, rows[i][1]) : 0;
        }
        UNROLL
        for (int i = 0; i < 8; i++) {
            sum += gray_of<PIXEL>(g, enters[i]);
            if (y + i >= first && y + i < end)
                store_32(a.table + 4 * ((u64)(y + i) * a.table_pitch + x), sum);
            sum -= gray_of<PIXEL>(g, leaves[i]);
        }
    }
}

/* A block takes a piece of one row: as many pixels as its prefix sums cover, minus the window. */
template <int PIXEL>
DEV void box_rows(const LFVBinarizeArgs &a)
{
    const int COVERED = LFV_BOX_THREADS * LFV_BOX_ITEMS, piece = COVERED - a.window;
    const Plane p = a.frame.plane[0];
    const LFVKernelGray g = a.gray;
    const int w = (p.x1 - p.x0) / PIXEL, first = block_x() * piece, y = block_y();
    const int count = LFV_MIN(piece, w - first), own = LFV_BOX_ITEMS * thread_index();
    u32 column[LFV_BOX_ITEMS], own_pixel[LFV_BOX_ITEMS];
    int from[LFV_BOX_ITEMS];
    u64 sum = 0, total;

    pdl_wait();
    UNROLL
    for (int i = 0; i < LFV_BOX_ITEMS; i++)
        from[i] = own + i < count + a.window ? mirrored(first + own + i - a.window / 2, w) : 0;
    UNROLL
    for (int i = 0; i < LFV_BOX_ITEMS; i++) {
        const int k = i * LFV_BOX_THREADS + thread_index();

        column[i] = load_32(a.table + 4 * ((u64)y * a.table_pitch + from[i]));
        own_pixel[i] = k < count ? pixel_at<PIXEL>(p, first + k, y) : 0;
    }
    UNROLL
    for (int i = 0; i < LFV_BOX_ITEMS; i++)
        sum += column[i];
    sum = block_exclusive_sum(sum, total, 8 * COVERED);
    UNROLL
    for (int i = 0; i < LFV_BOX_ITEMS; i++) {
        shared<u64>(8 * (own + i)) = sum;
        sum += column[i];
    }
    syncthreads();
    UNROLL
    for (int i = 0; i < LFV_BOX_ITEMS; i++) {
        const int k = i * LFV_BOX_THREADS + thread_index(), x = p.x0 + (first + k) * PIXEL;

        if (k >= count)
            break;
        const int64_t around = shared<u64>(8 * (k + a.window)) - shared<u64>(8 * k);
        const int gray = gray_of<PIXEL>(g, own_pixel[i]);
        const bool above = (int64_t)gray * (a.window * a.window) - around > a.margin;
        const u32 pixel =
            above != g.invert && gray <= a.upper ? pixel_of<PIXEL>(g, g.max_value) : 0;

        UNROLL
        for (int b = 0; b < PIXEL; b++)
            store_8(dst_at(p, x + b, y), PIXEL == 4 && p.keep >> 8 * b & 1
                                             ? load_8(src_at(p, x + b, y))
                                             : pixel >> 8 * b);
    }
}

GRAY_KERNELS(box_columns, LFV_BOX_THREADS, LFVBinarizeArgs)
GRAY_KERNELS(box_rows, LFV_BOX_THREADS, LFVBinarizeArgs)
