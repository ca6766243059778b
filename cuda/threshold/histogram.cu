/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The histogram of a region's gray values. Threads lie as in thread_tile.cuh. Each block counts
 * into private bins in shared memory, and adds them to the global ones at its end.
 */

#include "args.h"
#include "cuda/device/thread_tile.cuh"

/*
 * Deep pictures are read once for each range of levels that fits in shared memory. A block takes
 * several tiles, because handing over its bins costs as much as filling them from one.
 */
template <int PIXEL>
DEV void histogram(const LFVHistogramArgs &a)
{
    const Plane p = a.plane;
    const LFVKernelGray g = a.gray;
    const int bins = LFV_MIN(g.max_value + 1, LFV_HISTOGRAM_BINS), range = block_x() / a.across;

    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        shared<u32>(4 * i) = 0;
    pdl_wait();
    syncthreads();
    NO_UNROLL
    for (int tile_y = block_y(); g.y + tile_y * LFV_REDUCE_H < g.y_end; tile_y += grid_h()) {
        ThreadTile<PIXEL> own(p, g, block_x() - range * a.across, tile_y);

        own.load(p, g);
        UNROLL
        for (int r = 0; r < own.ROWS; r++) {
            UNROLL
            for (int i = 0; i < own.PIXELS; i++) {
                const u32 bin = gray_of<PIXEL>(g, own.chunk[r], i) - range * bins;

                if (own.inside[r] >> i & 1 && (PIXEL != 2 || bin < (u32)bins))
                    shared_atomic_add(4 * bin, 1);
            }
        }
    }
    syncthreads();
    for (int i = thread_index(); i < bins; i += LFV_REDUCE_THREADS)
        if (const u32 count = shared<u32>(4 * i))
            atomic_add(a.histogram + 4 * (range * bins + i), count);
}

GRAY_KERNELS(histogram, LFV_REDUCE_THREADS, LFVHistogramArgs)
