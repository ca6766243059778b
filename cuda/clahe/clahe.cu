/*
 * CLAHE, by vision/clahe/method.h, once histogram.cu has counted the levels of each tile.
 *
 *     clahe_tables   a block for each tile: clips its bins, and sums them in rounds
 *     clahe_apply    a thread for one chunk of four rows, 16 threads across. The cells are read
 *                    through the L1 cache, where neighbours mostly find the same lines
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/reduce.cuh"

/* A thread takes RUN levels side by side in each round. */
template <class Sample>
DEV void clahe_tables(const LFVClaheArgs &a)
{
    const int RUN = sizeof(Sample) == 1 ? 1 : 16, COPIES = lfv_clahe_copies(sizeof(Sample));
    const LFVClaheMethod &m = a.method;
    const u32 levels = 1 << m.depth;
    const u64 bins = of_frame(a.bins) + 4 * (u64)block_x() * levels;
    u64 clipped = 0, total;

    pdl_wait();
    UNROLL_4
    for (u32 level = 4 * thread_index(); level < levels; level += 4 * LFV_CLAHE_THREADS) {
        const Words<4> counts = load_words<4>(bins + 4 * level);

        UNROLL
        for (int i = 0; i < 4; i++)
            clipped += counts.v[i] - LFV_MIN(counts.v[i], m.limit);
    }
    block_exclusive_sum(clipped, total, 0);
    const LFVClaheShares shares = lfv_clahe_shares(&m, total);

    for (u32 start = 0, before = 0; start < levels;
         start += RUN * LFV_CLAHE_THREADS, before += total) {
        const u32 first = start + RUN * thread_index();
        u32 own[RUN], kept = 0;

        UNROLL
        for (int i = 0; i < RUN; i++) {
            const u32 count = first < levels ? load_32(bins + 4 * (first + i)) : 0;

            own[i] = kept += LFV_MIN(count, m.limit);
        }
        kept = before + block_exclusive_sum(kept, total, 0);
        UNROLL
        for (int i = 0; i < RUN; i++) {
            own[i] = lfv_clahe_entry(&m, shares, first + i, kept + own[i]);
            if (first < levels)
                store_32(bins + 4 * (first + i), 0);
        }
        for (int corner = 0; first < levels && corner < COPIES; corner++) {
            const int cell = lfv_clahe_corner(&m, sizeof(Sample), block_x(), corner);

            UNROLL
            for (int i = 0; i < RUN; i++)
                if (cell >= 0)
                    ((Sample *)of_frame(a.cells))[cell + COPIES * (first + i)] = own[i];
        }
    }
}

KERNEL_INSTANCE(clahe_tables, u8, u8, LFV_CLAHE_THREADS, LFVClaheArgs)
KERNEL_INSTANCE(clahe_tables, u16, u16, LFV_CLAHE_THREADS, LFVClaheArgs)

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
