/*
 * A warp with Lanczos interpolation. A thread takes a column of samples, and gathers through the L1
 * cache, as in warp.cu.
 *
 * In lanczos_shift all samples have the same weights. A thread filters each row of the source
 * across once, and keeps the last six of those sums to filter down. In lanczos_warp each sample has
 * its own place, and gathers all its 36.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "source.cuh"

#define TAPS LFV_LANCZOS_TAPS

/* The six columns of one channel that a sample is made from, and their weights. */
template <class Sample>
struct Columns {
    const WarpSource<Sample> &source;
    int offset[TAPS]; /* in a row; a column of the constant border has 0, and no weight */
    int weight[TAPS];
    int black, border_weight;

    METHOD Columns(const WarpSource<Sample> &from, const LFVLanczosTaps &taps, int left, int byte)
        : source(from), black(from.black(byte)), border_weight(0)
    {
        UNROLL
        for (int i = 0; i < TAPS; i++) {
            const int x = from.column(left + i);

            offset[i] = x < 0 ? 0 : (x << from.p.log2_pixel) + byte;
            weight[i] = x < 0 ? 0 : taps.weight[i];
            border_weight += taps.weight[i] - weight[i];
        }
    }

    METHOD int sum_in_row(int y) const
    {
        const int row = source.row(y);
        const u64 at = src_at(source.p, 0, LFV_MAX(row, 0));
        int sum = border_weight * black;

        UNROLL
        for (int i = 0; i < TAPS; i++)
            sum += weight[i] * (int)source.level_at(at + offset[i]);
        return row < 0 ? black << LFV_LANCZOS_BITS : sum;
    }
};

DEV LFVLanczosTaps taps_at(const LFVWarpArgs &a, u64 place)
{
    return ((const LFVLanczosTaps *)a.taps)[lfv_lanczos_phase(place)];
}

template <class Sample>
DEV void lanczos_shift(const LFVWarpArgs &a)
{
    const int ROWS = LFV_LANCZOS_SHIFT_ROWS;
    const Plane p = own_plane(a.frame);
    const int at = (block_x() * LFV_WARP_THREADS + thread_index()) * sizeof(Sample);
    const int first = (block_y() - p.first_row) * ROWS;
    int sums[ROWS + TAPS - 1];

    pdl_wait();
    if (at >= p.x1)
        return;
    const LFVWarpMap map = own_map(a);
    const WarpSource<Sample> source = { a.frame, map, p };
    const LFVWarpPlace place = lfv_lanczos_place(&map, LFV_WARP_SHIFT, at >> p.log2_pixel, first);
    const Columns<Sample> columns(source, taps_at(a, place.x), lfv_lanczos_first(place.x),
                                  at & ((1 << p.log2_pixel) - 1));
    const LFVLanczosTaps down = taps_at(a, place.y);

    UNROLL
    for (int j = 0; j < ROWS + TAPS - 1; j++)
        sums[j] = columns.sum_in_row(lfv_lanczos_first(place.y) + j);
    UNROLL
    for (int y = 0; y < ROWS; y++) {
        int64_t sum = 0;

        UNROLL
        for (int j = 0; j < TAPS; j++)
            sum += (int64_t)sums[y + j] * (int)down.weight[j];
        if (first + y < p.h)
            source.store(dst_at(p, at, first + y),
                         lfv_lanczos_level(sum, max_value_of<Sample>(a.frame)));
    }
}

template <class Sample>
DEV void lanczos_warp(const LFVWarpArgs &a)
{
    const Plane p = own_plane(a.frame);
    const int x = block_x() * LFV_WARP_W + (u32)thread_index() % LFV_WARP_W;
    const int first =
        (block_y() - p.first_row) * LFV_WARP_H + (u32)thread_index() / LFV_WARP_W * LFV_WARP_ROWS;

    pdl_wait();
    if (x << p.log2_pixel >= p.x1)
        return;
    const LFVWarpMap map = own_map(a);
    const WarpSource<Sample> source = { a.frame, map, p };

    NO_UNROLL
    for (int y = first; y < LFV_MIN(first + LFV_WARP_ROWS, p.h); y++) {
        const LFVWarpPlace place = lfv_lanczos_place(&map, a.kind, x, y);
        const LFVLanczosTaps across = taps_at(a, place.x), down = taps_at(a, place.y);

        NO_UNROLL
        for (int byte = 0; byte < 1 << p.log2_pixel; byte += sizeof(Sample)) {
            const Columns<Sample> columns(source, across, lfv_lanczos_first(place.x), byte);
            int64_t sum = 0;

            UNROLL
            for (int j = 0; j < TAPS; j++)
                sum += (int64_t)columns.sum_in_row(lfv_lanczos_first(place.y) + j) *
                       (int)down.weight[j];
            source.store(dst_at(p, (x << p.log2_pixel) + byte, y),
                         lfv_lanczos_level(sum, max_value_of<Sample>(a.frame)));
        }
    }
}

KERNEL_INSTANCE(lanczos_shift, u8, u8, LFV_WARP_THREADS, LFVWarpArgs)
KERNEL_INSTANCE(lanczos_shift, u16, u16, LFV_WARP_THREADS, LFVWarpArgs)
KERNEL_INSTANCE(lanczos_warp, u8, u8, LFV_WARP_THREADS, LFVWarpArgs)
KERNEL_INSTANCE(lanczos_warp, u16, u16, LFV_WARP_THREADS, LFVWarpArgs)
