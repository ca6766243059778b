/*
 * Any percentile of a window of up to 31x25, by radix selection on bit planes. The result is found
 * from its highest bit down, by counting the candidates that have a 0 there. A word holds one bit
 * of 32 samples below each other, so a column of the window takes one population count.
 *
 *     column   halo     0    1         127    halo
 *     row  0 |      | t0 | t1 | ... | t127 |      |
 *          : |      |    |    |     |      |      |
 *         31 |      |    |    |     |      |      |
 *
 * Each thread turns its column of 32 samples into one word for each bit, in shared memory. Some do
 * a column of the halo too. Each then finds the results of its column whose windows lie within
 * those 32 rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "column.cuh"

/* This bit of a column of the tile, which counts from the halo's first. */
DEV u32 &plane_word(int bit, int column)
{
    return shared<u32>(4 * (bit * LFV_BIT_PLANES_PITCH + column));
}

template <class Sample>
DEV void split_into_planes(const LFVSlidingArgs &a, int sample, int column)
{
    const Column<Sample> c(a, sample);
    const int x = c.neighbour(0);
    u32 words[8 * sizeof(Sample)] = {};

    UNROLL_4
    for (int row = 0; row < 32; row++) {
        const u32 level = level_at<Sample>(a.frame, c.row_at(c.first - a.radius_y + row) + x);

        UNROLL
        for (int bit = 0; bit < 8 * (int)sizeof(Sample); bit++)
            words[bit] = funnel_shift_right(words[bit], level >> bit, 1);
    }
    UNROLL
    for (int bit = 0; bit < 8 * (int)sizeof(Sample); bit++)
        plane_word(bit, column) = words[bit];
}

/* The window is these rows of the thread's column of the tile, and of those to its right. */
template <int WIDTH>
DEV u32 select_level(const LFVSlidingArgs &a, u32 rows, int step)
{
    u32 candidates[WIDTH], level = 0;
    int rank = a.rank;

    UNROLL
    for (int i = 0; i < WIDTH; i++)
        candidates[i] = i <= 2 * a.radius_x ? rows : 0;
    NO_UNROLL
    for (int bit = a.frame.depth - 1; bit >= 0; bit--) {
        u32 words[WIDTH];
        int zeros = 0;

        UNROLL
        for (int i = 0; i < WIDTH; i++) {
            words[i] = plane_word(bit, thread_index() + i * step);
            zeros += popc(candidates[i] & ~words[i]);
        }
        const bool is_set = rank >= zeros;

        rank -= is_set ? zeros : 0;
        level = 2 * level + is_set;
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            candidates[i] &= words[i] ^ (is_set ? 0 : ~0u);
    }
    return level;
}

template <class Sample, int WIDTH>
DEV void median_bit_planes(const LFVSlidingArgs &a)
{
    const int first = block_x() * LFV_BIT_PLANES_THREADS;
    const Column<Sample> c(a, first + thread_index());
    const int step = (1 << c.p.log2_pixel) / (int)sizeof(Sample);

    pdl_wait();
    if (first * (int)sizeof(Sample) >= c.p.x1)
        return;
    for (int i = thread_index(); i < LFV_BIT_PLANES_THREADS + (WIDTH - 1) * step;
         i += LFV_BIT_PLANES_THREADS)
        split_into_planes<Sample>(a, first - a.radius_x * step + i, i);
    syncthreads();
    if (c.x >= c.p.x1)
        return;
    NO_UNROLL
    for (int y = c.first; y < c.end; y++) {
        const u32 rows = ((2u << 2 * a.radius_y) - 1) << (y - c.first);
        const u64 from = src_at(c.p, c.x, y), to = dst_at(c.p, c.x, y);

        if (sizeof(Sample) == 1)
            store_8(to, c.is_kept() ? load_8(from) : select_level<WIDTH>(a, rows, step));
        else
            store_16(to, c.is_kept() ? load_16(from)
                                     : select_level<WIDTH>(a, rows, step) << a.frame.shift);
    }
}

#define BIT_PLANES_KERNEL(Sample, width)                                                        \
    KERNEL(LFV_BIT_PLANES_THREADS) median_bit_planes_##Sample##_##width(const LFVSlidingArgs a) \
    {                                                                                           \
        median_bit_planes<Sample, width>(a);                                                    \
    }

static_assert(LFV_BIT_PLANES_NARROW == 15 && LFV_BIT_PLANES_WIDE == 31, "the names of the kernels");

BIT_PLANES_KERNEL(u8, 15)
BIT_PLANES_KERNEL(u8, 31)
BIT_PLANES_KERNEL(u16, 15)
BIT_PLANES_KERNEL(u16, 31)
