/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The histogram of a region's gray values. Threads lie as in thread_tile.cuh. Each block counts
 * into private bins in shared memory, and adds them to the global ones at its end.
 *
 * region_histograms makes one histogram for each arena or tile instead, by going along its runs of
 * pixels.
 */

#include "args.h"
#include "cuda/device/thread_tile.cuh"

template <int PIXEL>
using Own = ThreadTile<PIXEL, LFV_HISTOGRAM_ROWS, LFV_REDUCE_THREADS / 32>;

const int TILE_H = LFV_REDUCE_THREADS / 32 * LFV_HISTOGRAM_ROWS;

/* Counts the levels from lowest on that have a bin. Most tiles need no look at their region. */
template <int PIXEL, bool ALL_INSIDE>
DEV void count_tile(const LFVKernelGray &g, const Own<PIXEL> &own, u32 lowest)
{
    UNROLL
    for (int r = 0; r < own.ROWS; r++) {
        UNROLL
        for (int i = 0; i < own.PIXELS; i++) {
            const u32 bin = gray_of<PIXEL>(g, own.chunk[r], i) - (PIXEL == 2 ? lowest : 0);

            shared_increment_if(4 * bin, (ALL_INSIDE || own.inside[r] >> i & 1) &&
                                             (PIXEL != 2 || bin < LFV_HISTOGRAM_BINS));
        }
    }
}

/*
 * Deep pictures are read once for each range of levels that fits in shared memory. A block takes
 * several tiles, because handing over its bins costs as much as filling them from one.
 */
template <int PIXEL>
DEV void histogram(const LFVHistogramArgs &a)
{
    const Plane p = in_own_frame(a.plane, a.batch);
    const LFVKernelGray g = a.gray;
    const int bins = LFV_MIN(g.max_value + 1, LFV_HISTOGRAM_BINS), range = block_x() / a.across;

    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        shared<u32>(4 * i) = 0;
    Own<PIXEL>(p, g, block_x() - range * a.across, block_y()).prefetch(p, g);
    pdl_wait();
    syncthreads();
    NO_UNROLL
    for (int tile_y = block_y(); g.y + tile_y * TILE_H < g.y_end; tile_y += grid_h()) {
        Own<PIXEL> own(p, g, block_x() - range * a.across, tile_y);

        own.load(p, g);
        if (own.is_all_inside())
            count_tile<PIXEL, true>(g, own, range * bins);
        else
            count_tile<PIXEL, false>(g, own, range * bins);
    }
    syncthreads();
    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        if (const u32 count = shared<u32>(4 * i))
            atomic_add(of_frame(a.histogram) + 4 * (range * bins + i), count);
}

GRAY_KERNELS(histogram, LFV_REDUCE_THREADS, LFVHistogramArgs)

/*
 * A row of the grid takes a region, a warp one run at a time, and a lane a chunk of that. Deep
 * levels go straight out.
 */
template <int PIXEL>
DEV void region_histograms(const LFVRegionHistogramArgs &a)
{
    const int WARPS = LFV_REDUCE_THREADS / 32, levels = a.all.gray.max_value + 1;
    const int bins = levels <= LFV_HISTOGRAM_BINS ? levels : 0;
    const Plane p = in_own_frame(a.all.plane, a.all.batch);
    const u64 out = of_frame(a.all.histogram) + (u64)block_y() * a.all.stride;

    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        shared<u32>(4 * i) = 0;
    pdl_wait();
    syncthreads();
    const u32 first = load_32(a.first_runs + 4 * block_y()),
              end = load_32(a.first_runs + 4 * block_y() + 4);

    for (u32 i = first + block_x() * WARPS + warp_index(); i < end; i += grid_w() * WARPS) {
        const u64 run = load_64(a.runs + 8 * (u64)i);
        const int left = p.x0 + (u16)run * PIXEL, right = p.x0 + (u16)(run >> 16) * PIXEL;

        for (int x = (left & ~15) + 16 * lane_index(); x < right; x += 16 * 32) {
            const Words<4> chunk = load_chunk(p, src_at(p, x, (u16)(run >> 32)), x);
            const u32 counted = (1u << LFV_MIN(right - x, 16)) - (1u << LFV_MAX(left - x, 0));

            UNROLL
            for (int k = 0; k < 16 / PIXEL; k++) {
                const int level = gray_of<PIXEL>(a.all.gray, chunk, k);

                if (PIXEL != 2 || bins)
                    shared_increment_if(4 * level, counted >> k * PIXEL & 1);
                else if (counted >> k * PIXEL & 1 && level != a.missing)
                    atomic_add(out + 4 * level, 1);
            }
        }
    }
    syncthreads();
    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        if (const u32 count = shared<u32>(4 * i))
            atomic_add(out + 4 * i, count);
}

GRAY_KERNELS(region_histograms, LFV_REDUCE_THREADS, LFVRegionHistogramArgs)
