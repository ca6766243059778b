/*
 * Connected-component labelling, second step: unites the tiles' trees across their borders, and
 * lists the blobs within the area limits.
 *
 *     ccl_merge_borders   | warp 0 | warp 1 | ... | warp 7 |   a lane for each pixel of the top row
 *                         | warp 8                  warp 9 |   a lane for each row of the two sides
 *                         :                                :
 *     the other kernels   a thread for each word of the picture
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "forest.cuh"
#include "union_find.cuh"

static_assert(LFV_BLOBS_H == 32, "a lane for each row of a tile");

struct GlobalUnionFind {
    const LFVBlobsArgs &args;
    int words;

    METHOD u32 bits(int x, int y) const
    {
        return bits_at(args, x, y);
    }

    METHOD u64 parent_of(u32 node) const
    {
        return parent_at(args, node);
    }

    METHOD bool comes_before(u32 a, u32 b) const
    {
        return a < b;
    }

    METHOD void unite(u32 a, u32 b) const
    {
        unite_trees(*this, a, b);
    }
};

/* A thread takes one pixel of a tile's top row. The last two warps take its sides. */
KERNEL(LFV_MERGE_THREADS) ccl_merge_borders(const LFVBlobsArgs a)
{
    const int side = warp_index() - LFV_BLOBS_W, lane = lane_index();
    const int x = block_x() * LFV_BLOBS_W + (side < 0 ? warp_index() : side * (LFV_BLOBS_W - 1));
    const int y = block_y() * LFV_BLOBS_H + (side < 0 ? 0 : lane);

    pdl_wait();
    if (side < 0 || lane)
        unite_runs(GlobalUnionFind{ a, a.words }, x, y, 1u << (side < 0 ? lane : 31 * side),
                   a.diagonal);
}

/* Each root of a tile that has been joined to another hands over its area. */
KERNEL(LFV_BLOBS_THREADS) ccl_merge_areas(const LFVBlobsArgs a)
{
    pdl_wait();
    const u32 roots = own_roots(a);
    u32 joined = 0;

    for (u32 left = roots; left; left &= left - 1) {
        const u32 node = 16 * own_word() + ctz(left);
        const u32 root = find_root(GlobalUnionFind{ a, a.words }, node);

        if (root == node)
            continue;
        atomic_add(area_at(a, root), load_32(area_at(a, node)));
        store_32(area_at(a, node), LFV_JOINED | root);
        joined |= left & -left;
    }
    if (joined)
        store_32(of_frame(a.roots) + 4 * own_word(), roots ^ joined);
    if (a.all_are_candidates)
        list_roots(a, 16 * own_word(), roots ^ joined);
}

/* A blob with a pixel outside the interior gets an area of 0, which is within no limits. */
KERNEL(LFV_BLOBS_THREADS) ccl_drop_at_edge(const LFVBlobsArgs a)
{
    const int row = own_word() / a.words, column = own_word() - row * a.words;

    pdl_wait();
    const u32 bits = bits_at(a, column, row);

    if (bits)
        set_areas(a, bits,
                  ~bitmap_bits(a.gray, a.interior, first_pixel(a, column), picture_row(a, row)), 0);
}

/* The pixels of a word that count, in its layer. */
DEV u32 region_bits(const LFVBlobsArgs &a, int column, int row)
{
    const int x = first_pixel(a, column), y = picture_row(a, row);
    u32 bits = 0;

    if (y >= a.gray.y_end)
        return 0;
    if (!a.arenas)
        return inside_bits(a.gray, load_32(a.gray.spans + 4 * y), x, y, 32);
    for (int i = LFV_MAX(-x, 0); i < 32; i++) {
        const u32 arena = arena_at(a, x + i, y);

        bits |= (u32)(arena != LFV_NO_ARENA && arena >> LFV_ARENA_BITS == (u32)row / a.layer_rows)
                << i;
    }
    return bits;
}

/* After ccl_drop_at_edge on the background: sets the bits of all but the blobs that were dropped.
 */
KERNEL(LFV_BLOBS_THREADS) ccl_fill_holes(const LFVBlobsArgs a)
{
    const int row = own_word() / a.words, column = own_word() - row * a.words;
    u32 open = 0, area;

    pdl_wait();
    if (row >= a.rows)
        return;
    for (u32 bits = bits_at(a, column, row), node = 16 * own_word(); bits; node++) {
        const u32 run = take_run(bits);

        blob_root(a, load_32(parent_at(a, node)), area);
        open |= area ? 0 : run;
    }
    store_32(of_frame(a.bits) + 4 * own_word(), region_bits(a, column, row) & ~open);
}

/* Lists the roots within the area limits. */
KERNEL(LFV_BLOBS_THREADS) ccl_list_candidates(const LFVBlobsArgs a)
{
    u32 chosen = 0;

    pdl_wait();
    for (u32 left = own_roots(a); left; left &= left - 1) {
        const u32 area = load_32(area_at(a, 16 * own_word() + ctz(left)));

        if (area >= a.min_area && area <= a.max_area)
            chosen |= left & -left;
    }
    list_roots(a, 16 * own_word(), chosen);
}
