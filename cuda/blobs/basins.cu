/*
 * The watershed of vision/blobs/basins.h. Each basin is a tree of pixels, whose root is its peak.
 *
 *     paint_mask      a thread for each 16 pixels: from the bits to bytes, for the distance
 *                     transform
 *     point_uphill    a thread for each column of 4 pixels, as in the next two
 *     climb_to_peaks  follows each pixel's way uphill to its peak
 *     list_borders    lists the pixels that have an edge, and marks where a row may have to be cut
 *
 * A round of merges then takes three steps, in each of which a thread takes a listed pixel:
 *
 *     raise_saddles   finds the height of each basin's highest edge
 *     choose_edges    finds the first edge of that height, and lists the pixels for the next round
 *     merge_shallow   joins each shallow basin to the basin beyond that edge
 *
 * An edge between two deep basins is left out of the list, as a deep basin stays deep. So the list
 * soon empties. After a few rounds on the whole GPU, the one block of finish_merging does the rest.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "forest.cuh"
#include "union_find.cuh"

struct Basins {
    const LFVOwnersArgs &a;

    METHOD u64 parent_of(u32 pixel) const
    {
        return a.parents + 4 * (u64)pixel;
    }

    METHOD bool comes_before(u32 p, u32 q) const
    {
        return lfv_is_higher(&a.relief, p, q);
    }

    METHOD u64 saddle_of(u32 peak) const
    {
        return a.basins + sizeof(LFVKernelBasin) * (peak / 2);
    }

    METHOD u64 not_edge_of(u32 peak) const
    {
        return saddle_of(peak) + offsetof(LFVKernelBasin, not_edge);
    }
};

KERNEL(LFV_BLOBS_THREADS) paint_mask(const LFVOwnersArgs a)
{
    const LFVBlobsArgs &b = a.blobs;
    const int across = LFV_DIV_UP(a.relief.w, 16), y = own_word() / across,
              x = 16 * (own_word() - y * across);
    const int bit = x - first_pixel(b, 0), row = y - b.gray.y;
    Words<4> bytes;

    pdl_wait();
    for (int i = own_word(); i < b.words * b.layer_rows; i += grid_w() * LFV_BLOBS_THREADS)
        store_32(a.cuts.first + 4 * i, 0);
    if (y >= a.relief.h)
        return;
    const u32 bits = y < b.gray.y_end ? funnel_shift_right(bits_at(b, bit >> 5, row),
                                                           bits_at(b, (bit >> 5) + 1, row), bit)
                                      : 0;

    UNROLL
    for (int i = 0; i < 4; i++)
        bytes.v[i] = (bits >> 4 * i & 15) * 0x204081 & 0x01010101;
    store_words(a.mask + (u64)y * a.mask_pitch + x, bytes);
}

/* Calls visit(x, y, pixel) for those of the thread's pixels that are not background. */
template <class Visit>
DEV void for_own_pixels(const LFVRelief &r, Visit visit)
{
    const int x = block_x() * 32 + lane_index(),
              top = (block_y() * (LFV_BLOBS_THREADS / 32) + warp_index()) * LFV_BASINS_ROWS;
    u32 rows = 0;

    UNROLL
    for (int j = 0; j < LFV_BASINS_ROWS; j++)
        rows |= (u32) !!lfv_height_at(&r, x, top + j) << j;
    for (int y = top; rows; rows >>= 1, y++)
        if (rows & 1)
            visit(x, y, (u32)(y * r.pitch + x));
}

KERNEL(LFV_BLOBS_THREADS) point_uphill(const LFVOwnersArgs a)
{
    const Basins f = { a };

    pdl_wait();
    if (!own_word() && !block_y())
        store_32(a.borders[0], 0);
    for_own_pixels(a.relief, [&](int x, int y, u32 pixel) {
        const u32 parent = lfv_uphill(&a.relief, x, y);

        store_32(f.parent_of(pixel), parent);
        if (parent != pixel)
            return;
        store_32(f.saddle_of(pixel), 0);
        store_32(a.firsts.first + 4 * (pixel / 2 + 1), 0);
    });
}

/* It shortens no other pixel's path, lest that write come after the pixel has got its peak. */
KERNEL(LFV_BLOBS_THREADS) climb_to_peaks(const LFVOwnersArgs a)
{
    const Basins f = { a };

    pdl_wait();
    for_own_pixels(a.relief, [&](int x, int y, u32 pixel) {
        u32 peak = pixel;

        for (u32 parent; (parent = load_32(f.parent_of(peak))) != peak;)
            peak = parent;
        store_32(f.parent_of(pixel), peak);
    });
}

DEV void list_pixel(u64 list, u32 place)
{
    store_32(list + 4 + 4 * (u64)atomic_add(list, 1), place);
}

DEV void mark_cut(const LFVOwnersArgs &a, int x, int y)
{
    const LFVBlobsArgs &b = a.blobs;
    const int bit = x - first_pixel(b, 0);

    atomic_or(a.cuts.first + 4 * ((y - b.gray.y) * b.words + (bit >> 5)), 1u << (bit & 31));
}

KERNEL(LFV_BLOBS_THREADS) list_borders(const LFVOwnersArgs a)
{
    const Basins f = { a };

    pdl_wait();
    for_own_pixels(a.relief, [&](int x, int y, u32 pixel) {
        const u32 peak = load_32(f.parent_of(pixel));
        u32 edges = 0;

        UNROLL
        for (int k = 0; k < LFV_PIXEL_EDGES; k++) {
            const LFVReliefEdge edge = lfv_edge_from(&a.relief, x, y, k);

            edges |= (u32)(edge.height && load_32(f.parent_of(edge.other)) != peak) << k;
        }
        if (edges)
            list_pixel(a.borders[0], y << 16 | x);
        if (edges & 1) /* the edge to the right */
            mark_cut(a, x + 1, y);
    });
}

/*
 * Calls visit(edge, peak) for both sides of each edge of the listed pixels. Those for which it
 * returns true go to another list, if there is one.
 */
template <class Visit>
DEV void for_edges(const Basins &f, u64 list, u64 next_list, Visit visit)
{
    const u32 count = load_volatile(list);

    for (u32 i = block_x() * block_threads() + thread_index(); i < count;
         i += grid_w() * block_threads()) {
        const u32 place = load_volatile(list + 4 + 4 * (u64)i);
        const int x = place & 0xFFFF, y = place >> 16;
        const u32 own = find_root(f, y * f.a.relief.pitch + x);
        bool stays = false;

        NO_UNROLL
        for (int k = 0; k < LFV_PIXEL_EDGES; k++) {
            const LFVReliefEdge edge = lfv_edge_from(&f.a.relief, x, y, k);
            const u32 other = edge.height ? find_root(f, edge.other) : own;

            if (other != own)
                stays |= (int)visit(edge, own) | (int)visit(edge, other);
        }
        if (stays && next_list)
            list_pixel(next_list, place);
    }
}

/* With the round above the height, the saddles of earlier rounds need no clearing. */
DEV u32 saddle_word(int round, const LFVReliefEdge &edge)
{
    return round << 16 | edge.height;
}

DEV void raise_in_round(const Basins &f, int round)
{
    if (!block_x() && !thread_index())
        store_volatile(f.a.borders[(round + 1) % 2], 0);
    for_edges(f, f.a.borders[round % 2], 0, [&](const LFVReliefEdge &edge, u32 peak) {
        atomic_max(f.saddle_of(peak), saddle_word(round, edge));
        store_volatile(f.not_edge_of(peak), 0);
        return false;
    });
}

DEV void choose_in_round(const Basins &f, int round)
{
    for_edges(f, f.a.borders[round % 2], f.a.borders[(round + 1) % 2],
              [&](const LFVReliefEdge &edge, u32 peak) {
                  const u32 saddle = load_volatile(f.saddle_of(peak));

                  if (!lfv_is_shallow(&f.a.relief, peak, saddle & 0xFFFF))
                      return false;
                  if (saddle == saddle_word(round, edge))
                      atomic_max(f.not_edge_of(peak), ~edge.number);
                  return true;
              });
}

/* A basin that another thread has merged first keeps its edge for the next round. */
DEV void merge_in_round(const Basins &f, int round)
{
    for_edges(f, f.a.borders[(round + 1) % 2], 0, [&](const LFVReliefEdge &edge, u32 peak) {
        if (load_volatile(f.not_edge_of(peak)) == ~edge.number)
            unite_trees(f, edge.number / LFV_PIXEL_EDGES, edge.other);
        return false;
    });
}

KERNEL(LFV_BLOBS_THREADS) raise_saddles(const LFVOwnersArgs a)
{
    pdl_wait();
    raise_in_round({ a }, a.round);
}

KERNEL(LFV_BLOBS_THREADS) choose_edges(const LFVOwnersArgs a)
{
    pdl_wait();
    choose_in_round({ a }, a.round);
}

KERNEL(LFV_BLOBS_THREADS) merge_shallow(const LFVOwnersArgs a)
{
    pdl_wait();
    merge_in_round({ a }, a.round);
}

KERNEL(LFV_FINISH_THREADS) finish_merging(const LFVOwnersArgs a)
{
    pdl_wait();
    for (int round = a.round; load_volatile(a.borders[round % 2]); round++) {
        raise_in_round({ a }, round);
        syncthreads();
        choose_in_round({ a }, round);
        syncthreads();
        merge_in_round({ a }, round);
        syncthreads();
    }
}
