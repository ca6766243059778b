/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Image moments of many regions in one pass: a segmented reduction. The host has cut the regions
 * into pieces. A piece is a tile of one chunk and eight rows, with a mask of its pixels that are in
 * the region, so a tile that two regions share makes two pieces.
 *
 *     picture                    pieces, sorted by region and padded to whole warps
 *     | a a | a b | b b |        | a0 a1 a3 a4 .. .. | b1 b2 b4 b5 .. .. |
 *     | a a | a b | b b |          warp 0              warp 1
 *
 *     region_sums     A thread takes one piece, and adds to its region's projections. A warp has
 *                     one region, and adds its totals at once.
 *     region_moments  A warp takes one projection of one region, reduces it to moments and a peak,
 *                     writes those to the host, and clears it for the next frame.
 *
 * Sums lie in pairs, which go out in one atomic and cannot carry. The first pairs of all tiles
 * along an axis come first, and then the second ones, so that neighbouring lanes write side by
 * side.
 */

#include "tile_sums.cuh"
#include "cuda/device/readback.cuh"

DEV LFVKernelRegion region_at(const LFVRegionsArgs &a, u32 index)
{
    static_assert(sizeof(LFVKernelRegion) == 16, "one load");
    const Words<4> w = load_words<4>(a.regions + 16 * index);

    return { (u16)w.v[0], (u16)(w.v[0] >> 16), (u16)w.v[1], (u16)(w.v[1] >> 16), w.v[2], w.v[3] };
}

DEV void add_pair(const LFVRegionsArgs &a, u32 index, u32 first, u32 second)
{
    if (first | second)
        atomic_add_64(of_frame(a.projections) + 8 * (u64)index, first | (u64)second << 32);
}

template <int PIXEL, bool WEIGHTED>
DEV void region_sums(const LFVRegionsArgs &a)
{
    typedef Thresholded<PIXEL> G;
    const Plane p = in_own_frame(a.plane, a.batch);
    const LFVKernelGray g = a.gray;
    const int piece = block_x() * LFV_REGIONS_THREADS + thread_index();

    if (piece >= a.nb_pieces)
        return;
    /* These were uploaded when the task was made, so they need no wait. */
    const u32 place = load_32(a.places + 4 * (u64)piece),
              owner = load_32(a.owners + 4 * (piece / 32));
    const Words<4> masks = load_words<4>(a.masks + 16 * (u64)piece);
    const LFVKernelRegion region = region_at(a, owner);
    const int x = place & 0xFFFF, y = place >> 16;
    Words<4> chunk[LFV_TILE_ROWS];
    u32 mass[LFV_TILE_ROWS];
    TileSums<PIXEL, WEIGHTED> sums;

    pdl_wait();
    if (is_whole(p, 16 * x, 16)) {
        UNROLL
        for (int r = 0; r < LFV_TILE_ROWS; r++)
            chunk[r] = load_words<4>(src_at(p, 16 * x, LFV_MIN(LFV_TILE_ROWS * y + r, p.h - 1)));
    } else {
        UNROLL
        for (int r = 0; r < LFV_TILE_ROWS; r++)
            chunk[r] =
                load_chunk(p, src_at(p, 16 * x, LFV_MIN(LFV_TILE_ROWS * y + r, p.h - 1)), 16 * x);
    }
    const LFVThreshold threshold = frame_threshold(g);

    UNROLL
    for (int r = 0; r < LFV_TILE_ROWS; r++) {
        G row(g, threshold, chunk[r]);

        row.keep(masks.v[r / 2] >> 16 * (r % 2));
        mass[r] = sums.add_row(r, row, threshold);
    }
    UNROLL
    for (int i = 0; i < G::PIXELS; i += 2)
        add_pair(a, region.columns + i / 2 * region.w + x - region.x,
                 G::lane(sums.column[i / G::LANES], i),
                 G::lane(sums.column[(i + 1) / G::LANES], i + 1));
    UNROLL
    for (int r = 0; r < LFV_TILE_ROWS; r += 2)
        add_pair(a, region.rows + r / 2 * region.h + y - region.y, mass[r], mass[r + 1]);
    add_totals(of_frame(a.totals) + sizeof(LFVCentroidTotals) * owner,
               sums.warp_totals(G::PIXELS * x, LFV_TILE_ROWS * y));
}

template <int PIXEL>
DEV void region_sums_binary(const LFVRegionsArgs &a)
{
    region_sums<PIXEL, false>(a);
}

template <int PIXEL>
DEV void region_sums_weighted(const LFVRegionsArgs &a)
{
    region_sums<PIXEL, true>(a);
}

GRAY_KERNELS(region_sums_binary, LFV_REGIONS_THREADS, LFVRegionsArgs)
GRAY_KERNELS(region_sums_weighted, LFV_REGIONS_THREADS, LFVRegionsArgs)

/* The words of an LFVProjectionSums, and for its peak the largest sum so far. */
struct ProjectionSums {
    u64 word[5];
    u32 highest;

    METHOD void add(u32 sum, u32 at)
    {
        const u64 moment = (u64)sum * at, square = moment * at;

        word[0] += sum;
        word[1] += moment;
        word[2] += (u32)square;
        word[3] += square >> 32;
        if (sum > highest || (sum == highest && at < word[4])) {
            highest = sum;
            word[4] = at;
        }
    }

    /* A lane's m1 is below 2^58, which takes two sums. */
    METHOD void reduce()
    {
        word[0] = warp_sum_64(word[0]);
        word[1] = warp_sum_64((u32)word[1]) + (warp_sum_64(word[1] >> 32) << 32);
        word[2] = warp_sum_64(word[2]);
        word[3] = warp_sum_64(word[3]);
        word[4] = ~warp_max(highest == warp_max(highest) ? ~(u32)word[4] : 0);
    }
};

static_assert(sizeof(LFVProjectionSums) == sizeof(ProjectionSums::word), "word for word");

KERNEL(32) region_moments(const LFVRegionsArgs a)
{
    const LFVKernelRegion region = region_at(a, block_x());
    const int axis = block_y(), lane = lane_index();
    const int each = axis ? LFV_TILE_ROWS : 16 >> a.plane.log2_pixel;
    const int first = axis ? region.y : region.x, tiles = axis ? region.h : region.w;
    const u64 pairs = of_frame(a.projections) + 8 * (u64)(axis ? region.rows : region.columns);
    const u64 out = of_frame(a.result) + sizeof(LFVKernelLevel) + sizeof(LFVRegionSums) * block_x();
    ProjectionSums sums = {};
    u64 word = 0;

    pdl_wait();
    for (int tile = lane; tile < tiles; tile += 32) {
        u64 pair[8];

        UNROLL
        for (int k = 0; k < 8; k++)
            pair[k] = 2 * k < each ? load_64(pairs + 8 * (k * tiles + tile)) : 0;
        UNROLL
        for (int k = 0; k < 8; k++) {
            if (!pair[k])
                continue;
            store_64(pairs + 8 * (k * tiles + tile), 0);
            sums.add((u32)pair[k], (first + tile) * each + 2 * k);
            sums.add(pair[k] >> 32, (first + tile) * each + 2 * k + 1);
        }
    }
    sums.reduce();
    UNROLL
    for (int i = 0; i < 5; i++)
        word = lane == i ? sums.word[i] : word;
    if (lane < 5)
        store_64(out + offsetof(LFVRegionSums, axis) + sizeof(LFVProjectionSums) * axis + 8 * lane,
                 word);
    if (!axis)
        copy_to_host(out, of_frame(a.totals) + sizeof(LFVCentroidTotals) * block_x(),
                     sizeof(LFVCentroidTotals) / 8, true, lane, 32);
    else if (!block_x() && a.gray.level_at.first)
        copy_to_host(of_frame(a.result), of_frame(a.gray.level_at), sizeof(LFVKernelLevel) / 8,
                     false, lane, 32);
}
