/*
 * Blobs, first part: from pixels to trees with their areas, and the list of those within limits.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "forest.cuh"

/* Thresholds 32 pixels into a word, makes each run a tree, and clears the frame's counters. */
template <int PIXEL>
DEV void blobs_mask(const LFVBlobsArgs &a)
{
    typedef Gated<PIXEL> G;
    const Plane p = a.plane;
    const LFVKernelGray g = a.gray;
    const int index = block_x() * LFV_BLOBS_THREADS + thread_index();
    const int row = index / a.words, byte = g.x + 32 * PIXEL * (index - row * a.words),
              y = g.y + row;
    Words<4> chunk[2 * PIXEL];
    u32 bits = 0;

    await_turn();
    for (u32 i = index; i < sizeof(LFVRanking) / 8; i += grid_w() * LFV_BLOBS_THREADS)
        store_64(a.ranking + 8 * i, 0);
    if (!index)
        store_64(a.list, 0);
    if (row >= a.rows)
        return;
    UNROLL
    for (int i = 0; i < 2 * PIXEL; i++)
        chunk[i] = load_chunk(p, src_at(p, byte + 16 * i, y), byte + 16 * i);
    const u32 span = load_32(g.spans + 4 * y);
    const LFVGate gate = frame_gate(g);

    UNROLL
    for (int i = 0; i < 2 * PIXEL; i++)
        bits |= G::to_bits(G(g, gate, chunk[i]).pass) << G::PIXELS * i;
    bits &= inside_bits(span, (byte - p.x0) / PIXEL, 32);
    store_32(a.bits + 4 * (u64)index, bits);
    while (bits) {
        const u32 node = 16 * index + (lowest_bit(take_run(bits)) >> 1);

        store_32(a.parents + 4 * (u64)node, node);
        store_32(a.areas + 4 * (u64)node, 0);
    }
}

GRAY_KERNELS(blobs_mask, LFV_BLOBS_THREADS, LFVBlobsArgs)

/* The node of the run that holds a set bit. */
DEV u32 node_of(int index, u32 bits, int bit)
{
    return 16 * index + ((32 - leading_zeros(~bits & ((1u << bit) - 1))) >> 1);
}

/* Each round lowers one of the two, so it ends. */
DEV_CALL void unite(u64 parents, u32 a, u32 b)
{
    a = find_root(parents, a);
    b = find_root(parents, b);
    while (a != b) {
        const u32 later = LFV_MAX(a, b), earlier = LFV_MIN(a, b);
        const u32 found = compare_and_swap(parents + 4 * (u64)later, later, earlier);

        if (found == later)
            break;
        a = find_root(parents, found);
        b = earlier;
    }
}

/* Joins a word's runs to those before and above, once for each place where they meet. */
KERNEL(LFV_BLOBS_THREADS) blobs_merge(const LFVBlobsArgs a)
{
    await_turn();
    const Word w(a);

    if (!w.bits)
        return;
    const u32 left = w.neighbour(a, -1, 0), right = w.neighbour(a, 1, 0),
              up = w.neighbour(a, 0, -1);
    const u32 up_left = w.neighbour(a, -1, -1), up_right = w.neighbour(a, 1, -1);
    const u32 both = w.bits & up, open = a.diagonal ? w.bits & ~up : 0;
    const u32 straight = both & ~(both << 1 | (left & up_left) >> 31);
    const u32 back = open & (up << 1 | up_left >> 31) & ~(w.bits << 1 | left >> 31);
    const u32 forth = open & (up >> 1 | up_right << 31) & ~(w.bits >> 1 | right << 31);

    ROLLED
    for (int side = -1; side <= 1; side++) {
        for (u32 meets = side < 0 ? back : side ? forth : straight; meets; meets &= meets - 1) {
            const int bit = lowest_bit(meets), there = bit + side;
            const u32 above = there < 0 ? up_left : there > 31 ? up_right : up;

            unite(a.parents, node_of(w.index, w.bits, bit),
                  node_of(w.index - a.words + (there >> 5), above, there & 31));
        }
    }
    if (w.bits & left >> 31)
        unite(a.parents, 16 * w.index, node_of(w.index - 1, left, 31));
}

/* Each thread saves up for the blob of its first run, and the warp for the earliest of those. */
KERNEL(LFV_BLOBS_THREADS) blobs_count(const LFVBlobsArgs a)
{
    await_turn();
    const Word w(a);
    u32 own = ~0u, saved = 0;

    for (u32 bits = w.bits; bits;) {
        const u32 run = take_run(bits), root = find_root(a.parents, w.node(run));

        store_live(a.parents + 4 * (u64)w.node(run), root);
        if (!saved)
            own = root;
        if (root == own)
            saved += count_ones(run);
        else
            atomic_add(a.areas + 4 * (u64)root, count_ones(run));
    }
    const u32 common = ~warp_max(~own), together = warp_sum(own == common ? saved : 0);

    if (own != common && saved)
        atomic_add(a.areas + 4 * (u64)own, saved);
    if (!lane_index() && together)
        atomic_add(a.areas + 4 * (u64)common, together);
}

/* Lists the roots within the area limits, in any order. Only a root has an area. */
KERNEL(LFV_BLOBS_THREADS) blobs_gather(const LFVBlobsArgs a)
{
    await_turn();
    const Word w(a);
    u32 chosen = 0, before = 0, total = 0, start = 0;

    for (u32 bits = w.bits; bits;) {
        const u32 node = w.node(take_run(bits)), area = load_32(a.areas + 4 * (u64)node);

        if (area && area >= a.min_area && area <= a.max_area)
            chosen |= 1 << node % 16;
    }
    UNROLL
    for (int k = 0; k < 5; k++) {
        const u32 lanes = warp_vote(count_ones(chosen) >> k & 1);

        before += count_ones(lanes & ((1u << lane_index()) - 1)) << k;
        total += count_ones(lanes) << k;
    }
    if (!lane_index() && total)
        start = atomic_add(LIST_FIELD(a, candidates), total);
    for (start = from_lane(start, 0) + before; chosen; chosen &= chosen - 1)
        store_32(a.candidates + 4 * (u64)start++, 16 * w.index + lowest_bit(chosen));
}
