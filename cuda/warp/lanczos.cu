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

/* The six columns of one channel that a sample near a border is made from, and their weights. */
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

/* The sums across N rows from (left, top), all of whose taps are inside the picture. */
template <int N, int PIXEL, class Sample>
DEV void sum_inner_rows(int *sums, const WarpSource<Sample> &source, const LFVLanczosTaps &taps,
                        int left, int top, int byte)
{
    u64 at = src_at(source.p, left * PIXEL + byte, top);

    UNROLL
    for (int j = 0; j < N; j++, at += source.p.src_pitch) {
        sums[j] = 0;
        UNROLL
        for (int i = 0; i < TAPS; i++)
            sums[j] += taps.weight[i] * (int)source.level_at(at + i * PIXEL);
    }
}

template <int N, class Sample>
DEV void sum_rows(int *sums, const WarpSource<Sample> &source, const LFVLanczosTaps &taps, int left,
                  int top, int byte)
{
    if (left < 0 || top < 0 || left > source.map.w - TAPS || top > source.map.h - N) {
        const Columns<Sample> columns(source, taps, left, byte);

        UNROLL
        for (int j = 0; j < N; j++)
            sums[j] = columns.sum_in_row(top + j);
    } else if (sizeof(Sample) == 1 && !source.p.log2_pixel) {
        sum_inner_rows<N, 1>(sums, source, taps, left, top, byte);
    } else if (source.p.log2_pixel == 1) {
        sum_inner_rows<N, 2>(sums, source, taps, left, top, byte);
    } else {
        sum_inner_rows<N, 4>(sums, source, taps, left, top, byte);
    }
}

template <class Sample>
DEV u32 filter_down(const int *sums, const LFVLanczosTaps &taps, const LFVKernelFrame &f)
{
    int64_t sum = 0;

    UNROLL
    for (int j = 0; j < TAPS; j++)
        sum += (int64_t)sums[j] * (int)taps.weight[j];
    return lfv_lanczos_level(sum, max_value_of<Sample>(f));
}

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
    const LFVLanczosTaps down = taps_at(a, place.y);
    u64 to = dst_at(p, at, first);

    sum_rows<ROWS + TAPS - 1>(sums, source, taps_at(a, place.x), lfv_lanczos_first(place.x),
                              lfv_lanczos_first(place.y), at & ((1 << p.log2_pixel) - 1));
    UNROLL
    for (int y = 0; y < ROWS; y++, to += p.dst_pitch)
        if (first + y < p.h)
            source.store(to, filter_down<Sample>(sums + y, down, a.frame));
}

template <class Sample>
DEV void lanczos_warp(const LFVWarpArgs &a)
{
    const Plane p = own_plane(a.frame);
    const int x = own_column(), first = own_first_row(p);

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
            int sums[TAPS];

            sum_rows<TAPS>(sums, source, across, lfv_lanczos_first(place.x),
                           lfv_lanczos_first(place.y), byte);
            source.store(dst_at(p, (x << p.log2_pixel) + byte, y),
                         filter_down<Sample>(sums, down, a.frame));
        }
    }
}

KERNEL_INSTANCE(lanczos_shift, u8, u8, LFV_WARP_THREADS, LFVWarpArgs)
KERNEL_INSTANCE(lanczos_shift, u16, u16, LFV_WARP_THREADS, LFVWarpArgs)
KERNEL_INSTANCE(lanczos_warp, u8, u8, LFV_WARP_THREADS, LFVWarpArgs)
KERNEL_INSTANCE(lanczos_warp, u16, u16, LFV_WARP_THREADS, LFVWarpArgs)
