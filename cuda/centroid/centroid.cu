/*
 * Image moments by projections, as a reduction in one pass. The sums of each row and each column
 * give every moment up to the second order but m11, which is summed beside them, with the area and
 * the bounding box.
 *
 * Threads lie as in thread_tile.cuh, and each sum goes the shortest way to global atomics:
 *
 *                lane 0   lane 1  ...  lane 31
 *     warp 0   | 16 x 8 | 16 x 8 | ... | 16 x 8 | -> row sums, by warp reduction
 *     warp 1   | 16 x 8 | 16 x 8 | ... | 16 x 8 | ->
 *                  |        |              |
 *                  v        v              v
 *              column sums, in registers and then through shared memory
 *
 * For a small picture, the block that finishes last also writes the sums to the host, which
 * spares a launch.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "tile_sums.cuh"
#include "cuda/device/readback.cuh"
#include "cuda/device/thread_tile.cuh"

#define MAX_WARPS (LFV_REDUCE_THREADS / 32)

/* Shared memory holds each thread's column sums, and then each warp's totals. */
#define TOTALS (LFV_REDUCE_THREADS * 32)

static_assert(TOTALS + MAX_WARPS * sizeof(Totals) <= LFV_CENTROID_SHARED, "shared memory");
static_assert(MAX_WARPS * LFV_TILE_ROWS * 256 <= 0xFFFF,
              "a block's column of bytes adds up within 16 bits");

/* Adds up the warps' column sums. Two columns go out in one atomic, and neither can carry. */
template <class G, int WARPS>
DEV void add_columns(u64 columns)
{
    const int PAIR = G::LANES == 2 ? 4 : 8, PAIRS = 32 * G::PIXELS / 2;

    UNROLL
    for (int first = 0; first < PAIRS; first += 32 * WARPS) {
        const int pair = first + thread_index();
        u32 a = 0, b = 0;

        if (pair >= PAIRS)
            return;
        UNROLL
        for (int w = 0; w < WARPS; w++) {
            const int at = w * 32 * 4 * G::REGS + PAIR * pair;

            a += shared<u32>(at);
            b += G::LANES == 2 ? 0 : shared<u32>(at + 4);
        }
        if (a | b)
            atomic_add_64(columns + 8 * pair, G::lane(a, 0) | (u64)(G::LANES == 2 ? a >> 16 : b)
                                                                  << 32);
    }
}

template <int WARPS>
DEV Totals block_totals()
{
    Totals t = {};

    if (lane_index() < WARPS)
        t = shared<Totals>(TOTALS + sizeof(Totals) * lane_index());
    return { warp_sum_64(t.m11_low),
             warp_sum_64(t.m11_high),
             warp_sum(t.area),
             { warp_max(t.box[0]), warp_max(t.box[1]), warp_max(t.box[2]), warp_max(t.box[3]) } };
}

template <int PIXEL, bool WEIGHTED, int WARPS>
DEV void centroid(const LFVCentroidArgs &a)
{
    typedef Thresholded<PIXEL> G;
    const Plane p = in_own_frame(a.plane, a.batch);
    const LFVKernelGray g = a.gray;
    ThreadTile<PIXEL, LFV_TILE_ROWS, WARPS> own(p, g, block_x(), block_y());

    /* Most blocks of a large picture start long after the wait, and would only ask twice. */
    if (WARPS < MAX_WARPS)
        own.prefetch(p, g);
    pdl_wait();
    own.load(p, g);
    const LFVThreshold threshold = frame_threshold(g);
    TileSums<PIXEL, WEIGHTED> sums;
    u32 row_sum = 0;

    UNROLL
    for (int r = 0; r < own.ROWS; r++) {
        G row(g, threshold, own.chunk[r]);

        if (own.inside[r] != own.ALL)
            row.keep(own.inside[r]);
        const u32 mass = warp_sum(sums.add_row(r, row, threshold));

        row_sum = lane_index() == r ? mass : row_sum;
    }
    if (row_sum)
        atomic_add(of_frame(a.rows) + 4 * (own.y + lane_index()), row_sum);
    const Totals totals = sums.warp_totals(own.x, own.y);

    UNROLL
    for (int i = 0; i < G::REGS; i += 4)
        shared<Words<4>>(4 * (G::REGS * thread_index() + i)) = {
            { sums.column[i], sums.column[i + 1], sums.column[i + 2], sums.column[i + 3] }
        };
    if (!lane_index())
        shared<Totals>(TOTALS + sizeof(Totals) * warp_index()) = totals;
    syncthreads();
    add_columns<G, WARPS>(of_frame(a.columns) + 4 * ((g.x + block_x() * LFV_REDUCE_W) / PIXEL));
    if (warp_index() == WARPS - 1)
        add_totals(of_frame(a.sums), block_totals<WARPS>());
    /* The counter is a part of the result, and so is cleared with it. */
    if (a.readback.words &&
        is_last_block(of_frame(a.sums) + offsetof(LFVCentroidSums, blocks_done)))
        read_back(a.readback, thread_index(), block_threads());
}

#define CENTROID_KERNELS(name, weighted, warps) \
    template <int PIXEL>                        \
    DEV void name(const LFVCentroidArgs &a)     \
    {                                           \
        centroid<PIXEL, weighted, warps>(a);    \
    }                                           \
    GRAY_KERNELS(name, 32 * (warps), LFVCentroidArgs)

CENTROID_KERNELS(centroid_binary_small, false, MAX_WARPS / 2)
CENTROID_KERNELS(centroid_binary_large, false, MAX_WARPS)
CENTROID_KERNELS(centroid_weighted_small, true, MAX_WARPS / 2)
CENTROID_KERNELS(centroid_weighted_large, true, MAX_WARPS)
