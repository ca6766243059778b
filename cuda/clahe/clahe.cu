/*
 * CLAHE, by vision/clahe/method.h, once histogram.cu has counted the levels of each tile.
 *
 *     clahe_tables   a block for each tile: clips its bins, and sums them. A warp takes a range of
 *                    levels in rounds, and a lane a few of them in each round
 *     clahe_apply    a thread for one chunk of four rows, 16 threads across. The cells are read
 *                    through the L1 cache, where neighbours mostly find the same lines
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/reduce.cuh"

/* Writes the entries of RUN levels into each cell that holds the tile's table. */
template <class Sample, int RUN>
DEV void store_entries(const LFVClaheArgs &a, u32 first, const u32 *entries)
{
    const int COPIES = lfv_clahe_copies(sizeof(Sample));

    UNROLL
    for (int corner = 0; corner < COPIES; corner++) {
        const int cell = lfv_clahe_corner(&a.method, sizeof(Sample), block_x(), corner);

        UNROLL
        for (int i = 0; i < RUN; i++)
            if (cell >= 0)
                ((Sample *)of_frame(a.cells))[cell + COPIES * (first + i)] = entries[i];
    }
}

template <class Sample>
DEV void clahe_tables(const LFVClaheArgs &a)
{
    const int RUN = LFV_CLAHE_RUN(sizeof(Sample));
    const LFVClaheMethod &m = a.method;
    const u32 range = (32u << m.depth) / block_threads(), end = (warp_index() + 1) * range;
    const u32 start = end - range + RUN * lane_index();
    const u64 bins = of_frame(a.bins) + ((u64)block_x() << m.depth) * 4;
    u32 all = 0, kept = 0;
    u64 clipped, unused;

    pdl_wait();
    UNROLL_4
    for (u32 first = start; first < end; first += 32 * RUN) {
        const Words<RUN> counts = load_words<RUN>(bins + 4 * first);

        UNROLL
        for (int i = 0; i < RUN; i++) {
            all += counts.v[i];
            kept += LFV_MIN(counts.v[i], m.limit);
        }
    }
    block_exclusive_sum(all - kept, clipped, 0);
    const LFVClaheShares shares = lfv_clahe_shares(&m, clipped);
    /* The first lane's prefix sum is what the ranges of all earlier warps have kept. */
    u32 before = shfl(block_exclusive_sum(kept, unused, 0), 0);

    NO_UNROLL
    for (u32 first = start; first < end; first += 32 * RUN) {
        Words<RUN> own = load_words<RUN>(bins + 4 * first);
        u32 sum = 0;

        store_words(bins + 4 * first, Words<RUN>{});
        UNROLL
        for (int i = 0; i < RUN; i++)
            own.v[i] = sum += LFV_MIN(own.v[i], m.limit);
        const u32 through = before + warp_inclusive_sum(sum, 1);

        UNROLL
        for (int i = 0; i < RUN; i++)
            own.v[i] = lfv_clahe_entry(&m, shares, first + i, through - sum + own.v[i]);
        store_entries<Sample, RUN>(a, first, own.v);
        before = shfl(through, 31);
    }
}

KERNEL_INSTANCE(clahe_tables, u8, u8, LFV_CLAHE_TABLE_THREADS, LFVClaheArgs)
KERNEL_INSTANCE(clahe_tables, u16, u16, LFV_CLAHE_TABLE_THREADS, LFVClaheArgs)

/* Putting an entry into the digits of 2^23 is faster than converting it to a float. */
template <int BYTES>
DEV void look_up(float *corners, const LFVClaheArgs &a, int index)
{
    const u32 bytes = BYTES == 1 ? ((const u32 *)of_frame(a.cells))[index] : 0;

    UNROLL
    for (int k = 0; k < 4; k++) {
        const u32 digits =
            BYTES == 1
                ? prmt(bytes, 0x4B000000, 0x7650 + k)
                : 0x4B000000 |
                      ((const u16 *)of_frame(a.cells))[index + lfv_clahe_deep_corner(&a.method, k)];

        corners[k] = as_float(digits) - 0x1p23f;
    }
}

template <int PIXEL>
DEV u32 equalized_pixel(const LFVKernelGray &g, u32 pixel, u32 gray, u32 equalized)
{
    u32 out = 0;

    UNROLL
    for (int bit = 0; bit < 32; bit += 8)
        out |= lfv_clahe_color(pixel >> bit & 255, gray, equalized, 255) << bit;
    return PIXEL == 4 ? out : pixel_of<PIXEL>(g, equalized);
}

template <int PIXEL>
DEV void clahe_apply(const LFVClaheArgs &a)
{
    const int PIXELS = 16 / PIXEL, BYTES = PIXEL == 2 ? 2 : 1, STEP = LFV_CLAHE_THREADS / 16;
    const LFVClaheMethod &m = a.method;
    const Plane p = in_own_frame(a.plane, a.batch);
    const int x = block_x() * LFV_CLAHE_W + 16 * (thread_index() & 15),
              top = block_y() * LFV_CLAHE_H + (thread_index() >> 4);
    LFVClahePlace columns[PIXELS];

    UNROLL
    for (int i = 0; i < PIXELS; i++) {
        columns[i] = lfv_clahe_place(&m, 0, (x - p.x0) / PIXEL + i);
        columns[i].cell <<= m.depth;
    }
    pdl_wait();
    Words<4> next = top < p.h ? load_chunk(p, src_at(p, x, top), x) : Words<4>{};

    NO_UNROLL
    for (int y = top; x < p.x1 && y < LFV_MIN(top + LFV_CLAHE_H, p.h); y += STEP) {
        const Words<4> chunk = next;
        const LFVClahePlace row = lfv_clahe_place(&m, 1, y);
        const int first = row.cell * m.tiles[0] << m.depth;
        Words<4> out = {};

        if (y + STEP < LFV_MIN(top + LFV_CLAHE_H, p.h))
            next = load_chunk(p, src_at(p, x, y + STEP), x);
        UNROLL
        for (int i = 0; i < PIXELS; i++) {
            const u32 gray = gray_of<PIXEL>(a.gray, chunk, i);
            float corners[4];

            look_up<BYTES>(corners, a, first + columns[i].cell + gray);
            out.v[i * PIXEL / 4] |=
                equalized_pixel<PIXEL>(a.gray, chunk.v[i * PIXEL / 4], gray,
                                       lfv_clahe_blend(corners, columns[i].share, row.share))
                << 8 * (i * PIXEL % 4);
        }
        store_pixels(p, x, y, out);
    }
}

GRAY_KERNELS(clahe_apply, LFV_CLAHE_THREADS, LFVClaheArgs)
