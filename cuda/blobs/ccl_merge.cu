/*
 * Connected-component labelling, second step: unites the tiles' trees across their borders, and
 * lists the blobs within the area limits. The union-find is lock-free, with compare-and-swap to
 * hook a root and path splitting in the find, as in ECL-CC (Jaiganesh and Burtscher, HPDC 2018).
 *
 *     ccl_merge_borders   | warp 0 | warp 1 | ... | warp 7 |   a lane for each pixel of the top row
 *                         | warp 8                  warp 9 |   a lane for each row of the two sides
 *                         :                                :
 *     the other kernels   a thread for each word of the picture
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "union_find.cuh"

static_assert(LFV_BLOBS_H == 32, "a lane for each row of a tile");

struct GlobalUnionFind {
    const LFVBlobsArgs &args;
    int words;

    METHOD u32 bits(int x, int y) const
    {
        return bits_at(args, x, y);
    }

    /*
     * A parent is never a later node, and a write here only moves a node nearer to its root. So
     * threads may shorten the same path at once, and any order gives the same roots.
     */
    METHOD u32 find_root(u32 node) const
    {
        for (u32 parent = load_volatile(parent_at(args, node)); parent != node;) {
            const u32 next = load_volatile(parent_at(args, parent));

            if (next != parent)
                store_volatile(parent_at(args, node), next);
            node = parent;
            parent = next;
        }
        return node;
    }

    /* Each round lowers one of the two, so it ends. */
    METHOD void unite(u32 a, u32 b) const
    {
        a = find_root(a);
        b = find_root(b);
        while (a != b) {
            const u32 later = LFV_MAX(a, b), earlier = LFV_MIN(a, b);
            const u32 found = atomic_cas(parent_at(args, later), later, earlier);

            if (found == later)
                break;
            a = find_root(found);
            b = earlier;
        }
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

DEV u32 own_roots(const LFVBlobsArgs &a)
{
    return own_word() < a.words * a.rows ? load_32(of_frame(a.roots) + 4 * own_word()) : 0;
}

/* Adds these nodes of the thread's word to the candidates, in any order. Whole warps call it. */
DEV void list_roots(const LFVBlobsArgs &a, u32 chosen)
{
    u32 before = 0, total = 0, start = 0;

    UNROLL
    for (int k = 0; k < 5; k++) {
        const u32 lanes = ballot_sync(popc(chosen) >> k & 1);

        before += popc(lanes & ((1u << lane_index()) - 1)) << k;
        total += popc(lanes) << k;
    }
    if (!lane_index() && total)
        start = atomic_add(LIST_FIELD(a, candidates), total);
    for (start = shfl(start, 0) + before; chosen; chosen &= chosen - 1)
        store_32(of_frame(a.candidates) + 4 * (u64)start++, 16 * own_word() + ctz(chosen));
}

/* Each root of a tile that has been joined to another hands over its area. */
KERNEL(LFV_BLOBS_THREADS) ccl_merge_areas(const LFVBlobsArgs a)
{
    pdl_wait();
    const u32 roots = own_roots(a);
    u32 joined = 0;

    for (u32 left = roots; left; left &= left - 1) {
        const u32 node = 16 * own_word() + ctz(left);
        const u32 root = GlobalUnionFind{ a, a.words }.find_root(node);

        if (root == node)
            continue;
        atomic_add(area_at(a, root), load_32(area_at(a, node)));
        store_32(area_at(a, node), LFV_JOINED | root);
        joined |= left & -left;
    }
    if (joined)
        store_32(of_frame(a.roots) + 4 * own_word(), roots ^ joined);
    if (a.all_are_candidates)
        list_roots(a, roots ^ joined);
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
    list_roots(a, chosen);
}
