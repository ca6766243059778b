/*
 * The nodes of the blob kernels, and the forest in which each blob is a tree under its first node.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_KERNELS_FOREST_CUH
#define LFV_CUDA_KERNELS_FOREST_CUH

#include "gray.cuh"

/* Marks the area of a root that is kept; the rest of the word is its place in the list. */
#define KEPT 0x80000000u

#define LIST_FIELD(a, field) ((a).list + offsetof(LFVBlobList, field))

DEV u64 sums_at(const LFVBlobsArgs &a, u32 place)
{
    return a.list + sizeof(LFVBlobList) + place * sizeof(LFVBlobSums);
}

DEV int lowest_bit(u32 bits)
{
    return leading_zeros(reverse_bits(bits));
}

/* Removes the first run from bits, and returns it. */
DEV u32 take_run(u32 &bits)
{
    const u32 rest = bits & (bits + (bits & -bits)), run = bits ^ rest;

    bits = rest;
    return run;
}

/* A thread's word. A warp takes a square of 32x32 pixels, so that its threads share blobs. */
struct Word {
    int x, y, index;
    u32 bits;

    METHOD explicit Word(const LFVBlobsArgs &a)
        : x(block_x() * LFV_BLOBS_W + warp_index()), y(block_y() * LFV_BLOBS_H + lane_index()),
          index(y * a.words + x), bits(neighbour(a, 0, 0))
    {
    }

    METHOD u32 neighbour(const LFVBlobsArgs &a, int dx, int dy) const
    {
        const bool inside = (u32)(x + dx) < (u32)a.words && (u32)(y + dy) < (u32)a.rows;

        return inside ? load_32(a.bits + 4 * (u64)(index + dy * a.words + dx)) : 0;
    }

    METHOD u32 node(u32 run) const
    {
        return 16 * index + (lowest_bit(run) >> 1);
    }
};

/*
 * A parent is never a later node, and a write here only moves a node nearer to its root. So
 * threads may shorten the same path at once, and any order gives the same roots.
 */
DEV u32 find_root(u64 parents, u32 node)
{
    for (u32 parent = load_live(parents + 4 * (u64)node); parent != node;) {
        const u32 next = load_live(parents + 4 * (u64)parent);

        if (next != parent)
            store_live(parents + 4 * (u64)node, next);
        node = parent;
        parent = next;
    }
    return node;
}

#endif /* LFV_CUDA_KERNELS_FOREST_CUH */
