/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a thread sums over its tile, which is one chunk of eight rows, and a warp over its threads.
 */

#ifndef LFV_CUDA_CENTROID_TILE_SUMS_CUH
#define LFV_CUDA_CENTROID_TILE_SUMS_CUH

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/reduce.cuh"

struct Totals {
    u64 m11_low, m11_high;
    u32 area, box[4];
};

template <int PIXEL, bool WEIGHTED>
struct TileSums {
    typedef Thresholded<PIXEL> G;
    /* ramp adds up column row by row, which weighs row r by LFV_TILE_ROWS - r. */
    u32 column[G::REGS] = {}, ramp[G::REGS] = {}, seen[G::REGS] = {};
    u32 area = 0, rows = 0;

    /* Takes the rows in order, and returns the mass of each. */
    METHOD u32 add_row(int r, const G &row, const LFVThreshold &threshold)
    {
        u32 count = 0, mass = 0;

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
        return G::total(mass);
    }

    /* (x, y) is the first pixel of the thread's tile. */
    METHOD Totals warp_totals(int x, int y) const
    {
        u32 mass = 0, by_x = 0, by_y = 0, by_xy = 0;

        UNROLL
        for (int i = 0; i < G::PIXELS; i++) {
            const u32 sum = G::lane(column[i / G::LANES], i);
            const u32 down = G::lane(LFV_TILE_ROWS * column[i / G::LANES] - ramp[i / G::LANES], i);

            mass += sum;
            by_x += i * sum;
            by_y += down;
            by_xy += i * down;
        }
        const u64 m11 = x * ((int64_t)y * mass + by_y) + (int64_t)y * by_x + by_xy;
        /* m11 is below 2^50, so that the high parts of a warp add up within 31 bits. */
        const u32 columns = G::to_bits(seen);

        return {
            warp_sum((u32)m11 & 0xFFFFFF),
            warp_sum((u32)(m11 >> 24)),
            warp_sum(G::total(area)),
            { warp_max(rows ? LFV_MAX_SIDE - x - ctz(columns) : 0),
              warp_max(rows ? LFV_MAX_SIDE - y - ctz(rows) : 0),
              warp_max(rows ? x + 32 - clz(columns) : 0), warp_max(rows ? y + 32 - clz(rows) : 0) },
        };
    }
};

/* A whole warp calls it with the same totals, and adds them to an LFVCentroidTotals. */
DEV void add_totals(u64 out, const Totals &t)
{
    u32 side = 0;

    UNROLL
    for (int i = 0; i < 4; i++)
        side = lane_index() == i ? t.box[i] : side;
    if (t.area && lane_index() < 3)
        atomic_add_64(out + 8 * lane_index(), lane_index() == 0   ? t.area
                                              : lane_index() == 1 ? t.m11_low
                                                                  : t.m11_high);
    if (t.area && lane_index() < 4)
        atomic_max(out + offsetof(LFVCentroidTotals, box) + 4 * lane_index(), side);
}

#endif /* LFV_CUDA_CENTROID_TILE_SUMS_CUH */
