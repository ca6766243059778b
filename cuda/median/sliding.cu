/*
 * Any percentile of any rectangle, by a histogram that slides down a column: Huang, Yang and Tang,
 * "A fast two-dimensional median filtering algorithm", 1979. A step costs two rows of the window.
 *
 *     8 bits   | t0 | t1 | ... | t63 |   A thread has a column, and 256 bins in one bank of shared
 *                                        memory. It moves from the last result to the next.
 *     deeper   |        warp         |   A warp has a column. Its lanes share the window's row, and
 *                                        search 256 coarse bins, and then 256 fine ones.
 *
 * There is room for the fine bins of 4096 levels, a band. So above 12 bits a warp goes down its
 * column once for each band in which it has results.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "column.cuh"
#include "cuda/device/reduce.cuh"

DEV u16 &own_bin(int level)
{
    static_assert(LFV_SLIDING_THREADS == 64, "two warps share each word");
    return shared<u16>(128 * level + 4 * lane_index() + 2 * warp_index());
}

KERNEL(LFV_SLIDING_THREADS) median_sliding_u8(const LFVSlidingArgs a)
{
    const Column<u8> c(a, block_x() * LFV_SLIDING_THREADS + thread_index());
    int result = 0, below = 0; /* the number of the window's samples below result */

    for (int level = 0; level < 256; level++)
        own_bin(level) = 0;
    pdl_wait();
    if (c.x >= c.p.x1)
        return;
    for (int y = c.first - 2 * a.radius_y; y < c.end; y++) {
        const u64 entering = c.row_at(y + a.radius_y), leaving = c.row_at(y - a.radius_y - 1);
        const int is_full = y > c.first;

        UNROLL_4
        for (int dx = -a.radius_x; dx <= a.radius_x; dx++) {
            const int in = load_8(entering + c.neighbour(dx)),
                      out = load_8(leaving + c.neighbour(dx));

            own_bin(in)++;
            own_bin(out) -= is_full;
            below += (in < result) - (is_full & (out < result));
        }
        if (y < c.first)
            continue;
        while (below > a.rank)
            below -= own_bin(--result);
        while (below + own_bin(result) <= a.rank)
            below += own_bin(result++);
        store_8(dst_at(c.p, c.x, y), c.is_kept() ? load_8(src_at(c.p, c.x, y)) : result);
    }
}

#define COARSE 0
#define FINE   (2 * 256)
#define NONE   (-1)

/* Moves a sample between 16-bit bins, either of which may be NONE. */
DEV void move_sample(int bins, int from, int to)
{
    if (from != to && to != NONE)
        shared_atomic_add(bins + 4 * (to >> 1), 1u << 16 * (to & 1));
    if (from != to && from != NONE)
        shared_atomic_add(bins + 4 * (from >> 1), -(1u << 16 * (from & 1)));
}

/* Which of 256 bins holds the sample of this rank. That becomes its rank within the bin. */
DEV int find_bin(int bins, int &rank)
{
    const Words<4> w = shared<Words<4>>(bins + 16 * lane_index());
    const int own = dp2a_lo(w.v[0] + w.v[1] + w.v[2] + w.v[3], 0x0101, 0);
    const int through = warp_inclusive_sum<u32>(own, 1);
    const int lane = popc(ballot_sync(through <= rank));
    int bin = 0, left = rank - (through - own);

    rank = left;
    UNROLL
    for (int i = 0; i < 7; i++) {
        left -= (int)(w.v[i / 2] >> 16 * (i % 2) & 0xFFFF);
        bin += left >= 0;
        rank = left >= 0 ? left : rank;
    }
    rank = shfl(rank, lane);
    return 8 * lane + shfl(bin, lane);
}

DEV int fine_bin(int level, int band)
{
    return level >> LFV_BAND_BITS == band ? level & ((1 << LFV_BAND_BITS) - 1) : NONE;
}

/* Writes the results that lie in one band, and returns the bands of all, a bit each. */
DEV u32 slide_in_band(const LFVSlidingArgs &a, const Column<u16> &c, int band)
{
    u32 bands = 0;

    for (int at = 16 * lane_index(); at < LFV_BAND_SHARED; at += 16 * 32)
        shared<Words<4>>(at) = Words<4>{};
    for (int y = c.first - 2 * a.radius_y; y < c.end; y++) {
        const u64 entering = c.row_at(y + a.radius_y), leaving = c.row_at(y - a.radius_y - 1);

        syncthreads();
        for (int dx = lane_index() - a.radius_x; dx <= a.radius_x; dx += 32) {
            const int in = level_at<u16>(a.frame, entering + c.neighbour(dx));
            const int out = y > c.first ? level_at<u16>(a.frame, leaving + c.neighbour(dx)) : NONE;

            move_sample(COARSE, out >> 8, in >> 8);
            move_sample(FINE, fine_bin(out, band), fine_bin(in, band));
        }
        if (y < c.first)
            continue;
        syncthreads();
        int rank = a.rank, level = find_bin(COARSE, rank) << 8;

        bands |= 1 << (level >> LFV_BAND_BITS);
        if (fine_bin(level, band) == NONE)
            continue;
        level += find_bin(FINE + 2 * fine_bin(level, band), rank);
        if (!lane_index())
            store_16(dst_at(c.p, c.x, y), level << a.frame.shift);
    }
    syncthreads();
    return bands;
}

KERNEL(32) median_sliding_u16(const LFVSlidingArgs a)
{
    const Column<u16> c(a, block_x());

    pdl_wait();
    if (c.x >= c.p.x1)
        return;
    if (c.is_kept()) {
        for (int y = c.first + lane_index(); y < c.end; y += 32)
            store_16(dst_at(c.p, c.x, y), load_16(src_at(c.p, c.x, y)));
        return;
    }
    /* The band of the first sample is a likely one. */
    for (u32 wanted = 1 << (level_at<u16>(a.frame, src_at(c.p, c.x, c.first)) >> LFV_BAND_BITS),
             done = 0;
         wanted & ~done;) {
        const u32 left = wanted & ~done, lowest = left & -left;

        wanted = slide_in_band(a, c, ctz(lowest));
        done |= lowest;
    }
}
