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
 * For a small picture, the block that finishes last also writes the sums to the host; see
 * readback.cuh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/readback.cuh"
#include "cuda/device/reduce.cuh"
#include "cuda/device/thread_tile.cuh"

#define WARPS (LFV_REDUCE_THREADS / 32)

/* Shared memory holds each thread's column sums, and then each warp's totals. */
#define TOTALS (LFV_REDUCE_THREADS * 32)

struct Totals {
    u64 m11_low, m11_high;
    u32 area, box[4];
};

static_assert(TOTALS + WARPS * sizeof(Totals) <= LFV_CENTROID_SHARED, "shared memory");
static_assert(LFV_REDUCE_H * 256 <= 0xFFFF, "a block's column of bytes adds up within 16 bits");

/* Adds up the warps' column sums. Two columns go out in one atomic, and neither can carry. */
template <class G>
DEV void add_columns(u64 columns)
{
    const int PAIR = G::LANES == 2 ? 4 : 8;
    u32 a = 0, b = 0;

    if (thread_index() >= 32 * G::PIXELS / 2)
        return;
    UNROLL
    for (int w = 0; w < WARPS; w++) {
        const int at = w * 32 * 4 * G::REGS + PAIR * thread_index();

        a += shared<u32>(at);
        b += G::LANES == 2 ? 0 : shared<u32>(at + 4);
    }
    if (a | b)
        atomic_add_64(columns + 8 * thread_index(),
                      G::lane(a, 0) | (u64)(G::LANES == 2 ? a >> 16 : b) << 32);
}

DEV void add_totals(u64 out)
{
    Totals t = {};

    if (lane_index() < WARPS)
        t = shared<Totals>(TOTALS + sizeof(Totals) * lane_index());
    const u64 low = warp_sum_64(t.m11_low), high = warp_sum_64(t.m11_high), area = warp_sum(t.area);
    u32 side = 0;

    UNROLL
    for (int i = 0; i < 4; i++) {
        const u32 largest = warp_max(t.box[i]);

        side = lane_index() == i ? largest : side;
    }
    if (area && lane_index() < 3)
        atomic_add_64(out + 8 * lane_index(), lane_index() == 0   ? area
                                              : lane_index() == 1 ? low
                                                                  : high);
    if (area && lane_index() < 4)
        atomic_max(out + offsetof(LFVCentroidSums, box) + 4 * lane_index(), side);
}

template <int PIXEL, bool WEIGHTED>
DEV void centroid(const LFVCentroidArgs &a)
{
    typedef Thresholded<PIXEL> G;
    const Plane p = a.plane;
    const LFVKernelGray g = a.gray;

    pdl_wait();
    const ThreadTile<PIXEL> own(p, g, block_x(), block_y());
    const LFVThreshold threshold = frame_threshold(g);
    /* ramp adds up column row by row, which weighs row r by ROWS - r. */
    u32 column[G::REGS] = {}, ramp[G::REGS] = {}, seen[G::REGS] = {};
    u32 area = 0, rows = 0, row_sum = 0;

    UNROLL
    for (int r = 0; r < own.ROWS; r++) {
        G row(g, threshold, own.chunk[r]);
        u32 count = 0, mass = 0;

        if (g.inside || !own.all_in_span(r)) {
            const u32 inside = inside_bits(g, own.span[r], own.x, own.y + r, G::PIXELS);

            UNROLL
            for (int i = 0; i < G::REGS; i++)
                row.pass[i] &= G::LANES == 2 ? (inside >> 2 * i & 3) * 0x8001 : inside >> i;
        }
        UNROLL
        for (int i = 0; i < G::REGS; i++) {
            const u32 pass = row.pass[i];
            const u32 weight =
                WEIGHTED ? (row.value[i] & pass * 0xFFFF) + pass * threshold.offset : pass;

            count += pass;
            mass += weight;
            seen[i] |= pass;
            column[i] += weight;
            ramp[i] += column[i];
        }
        area += count;
        rows |= count ? 1 << r : 0;
        mass = warp_sum(G::total(mass));
        row_sum = lane_index() == r ? mass : row_sum;
    }
    if (row_sum)
        atomic_add(a.rows + 4 * (own.y + lane_index()), row_sum);

    u32 mass = 0, by_x = 0, by_y = 0, by_xy = 0;

    UNROLL
    for (int i = 0; i < G::PIXELS; i++) {
        const u32 sum = G::lane(column[i / G::LANES], i);
        const u32 down = G::lane(own.ROWS * column[i / G::LANES] - ramp[i / G::LANES], i);

        mass += sum;
        by_x += i * sum;
        by_y += down;
        by_xy += i * down;
    }
    const u64 m11 = own.x * ((int64_t)own.y * mass + by_y) + (int64_t)own.y * by_x + by_xy;
    /* m11 is below 2^50, so that the high parts of a warp add up within 31 bits. */
    const u32 columns = G::to_bits(seen);
    const Totals totals = {
        warp_sum((u32)m11 & 0xFFFFFF),
        warp_sum((u32)(m11 >> 24)),
        warp_sum(G::total(area)),
        { warp_max(rows ? LFV_MAX_SIDE - own.x - ctz(columns) : 0),
          warp_max(rows ? LFV_MAX_SIDE - own.y - ctz(rows) : 0),
          warp_max(rows ? own.x + 32 - clz(columns) : 0),
          warp_max(rows ? own.y + 32 - clz(rows) : 0) },
    };

    UNROLL
    for (int i = 0; i < G::REGS; i += 4)
        shared<Words<4>>(4 * (G::REGS * thread_index() + i)) = { { column[i], column[i + 1],
                                                                   column[i + 2], column[i + 3] } };
    if (!lane_index())
        shared<Totals>(TOTALS + sizeof(Totals) * warp_index()) = totals;
    syncthreads();
    add_columns<G>(a.columns + 4 * ((g.x + block_x() * LFV_REDUCE_W) / PIXEL));
    if (warp_index() == WARPS - 1)
        add_totals(a.sums);
    if (a.readback.words)
        read_back_in_last_block(a.readback, a.sums + offsetof(LFVCentroidSums, blocks_done));
}

template <int PIXEL>
DEV void centroid_binary(const LFVCentroidArgs &a)
{
    centroid<PIXEL, false>(a);
}

template <int PIXEL>
DEV void centroid_weighted(const LFVCentroidArgs &a)
{
    centroid<PIXEL, true>(a);
}

GRAY_KERNELS(centroid_binary, LFV_REDUCE_THREADS, LFVCentroidArgs)
GRAY_KERNELS(centroid_weighted, LFV_REDUCE_THREADS, LFVCentroidArgs)
