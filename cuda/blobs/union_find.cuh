/*
 * Union-find over runs of pixels. Each blob is a tree whose root is its first node, so the result
 * does not depend on the order of the unions.
 *
 *     bit of word w   0 1 2 3 4 5 6 7 8 ...
 *     pixels          . x x x . . x x .
 *     node              16 w      16 w + 1
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLOBS_UNION_FIND_CUH
#define LFV_CUDA_BLOBS_UNION_FIND_CUH

#include "args.h"
#include "cuda/device/gray.cuh"
#include "cuda/device/reduce.cuh"

#define LIST_FIELD(a, field) (of_frame((a).list) + offsetof(LFVBlobList, field))

/* The first plane of the frame that this block works on. */
DEV Plane source_of(const LFVBlobsArgs &a)
{
    return in_own_frame(a.plane, a.batch);
}

DEV u64 sums_at(const LFVBlobsArgs &a, u32 place)
{
    return of_frame(a.list) + sizeof(LFVBlobList) + place * sizeof(LFVBlobSums);
}

/* For the first kernel of a job, whose blocks have LFV_BLOBS_THREADS. */
DEV void clear_counters(const LFVBlobsArgs &a)
{
    const u32 index = (block_y() * grid_w() + block_x()) * LFV_BLOBS_THREADS + thread_index();

    for (u32 i = index; i < sizeof(LFVRadixSelect) / 8;
         i += grid_w() * grid_h() * LFV_BLOBS_THREADS)
        store_64(of_frame(a.radix) + 8 * i, 0);
    if (index < offsetof(LFVBlobList, level) / 8)
        store_64(of_frame(a.list) + 8 * index, 0);
}

/* The first runs of all words lie together, then the second ones: most words have one at most. */
DEV u32 node_index(u32 node, u32 words)
{
    return node % 16 * words + node / 16;
}

DEV u64 parent_at(const LFVBlobsArgs &a, u32 node)
{
    return of_frame(a.parents) + 4 * (u64)node_index(node, a.words * a.rows);
}

DEV u64 area_at(const LFVBlobsArgs &a, u32 node)
{
    return of_frame(a.areas) + 4 * (u64)node_index(node, a.words * a.rows);
}

/* A word of the picture, with 0 all around it. */
DEV u32 bits_at(const LFVBlobsArgs &a, int x, int y)
{
    return (u32)x < (u32)a.words && (u32)y < (u32)a.rows
               ? load_32(of_frame(a.bits) + 4 * (y * a.words + x))
               : 0;
}

/* The place in the picture of the first pixel of a word in this column. */
DEV int first_pixel(const LFVBlobsArgs &a, int column)
{
    return ((a.gray.x - a.plane.x0) >> a.plane.log2_pixel) + 32 * column;
}

/* The pixels of a word in this column, in row y of the picture. */
template <int PIXEL>
DEV void load_word_chunks(Words<4> (&chunk)[2 * PIXEL], const LFVBlobsArgs &a, int column, int y)
{
    const Plane p = source_of(a);
    const int byte = a.gray.x + 32 * PIXEL * column;

    UNROLL
    for (int i = 0; i < 2 * PIXEL; i++)
        chunk[i] = load_chunk(p, src_at(p, byte + 16 * i, y), byte + 16 * i);
}

/* The row of the picture that a row of words stands for. */
DEV int picture_row(const LFVBlobsArgs &a, int row)
{
    return a.gray.y + (a.layer_rows ? row % a.layer_rows : row);
}

/* The LFV_ARENA_WORD() of a pixel within the picture's width and the region's rows. */
DEV u32 arena_at(const LFVBlobsArgs &a, int x, int y)
{
    return load_16(a.arenas + 2 * ((u64)(y - a.gray.y) * 32 * a.gray.bitmap_pitch + x));
}

DEV LFVThreshold arena_threshold(const LFVBlobsArgs &a, u32 arena)
{
    const LFVKernelGray &g = a.gray;
    const u64 at =
        of_frame(a.arena_levels) + sizeof(LFVKernelLevel) * (arena % (1 << LFV_ARENA_BITS));

    return lfv_threshold(a.arena_levels.first ? (int)load_32(at) : g.level, g.max_value, g.invert,
                         g.weight, g.zero);
}

/* For kernels with a thread for each word. */
DEV int own_word()
{
    return block_x() * LFV_BLOBS_THREADS + thread_index();
}

/* A bit for each node of the thread's word that is a root. */
DEV u32 own_roots(const LFVBlobsArgs &a)
{
    return own_word() < a.words * a.rows ? load_32(of_frame(a.roots) + 4 * own_word()) : 0;
}

/* Adds the chosen nodes from first on to the candidates, in any order. Whole warps call it. */
DEV void list_roots(const LFVBlobsArgs &a, u32 first, u32 chosen)
{
    if (!ballot_sync(chosen))
        return;
    const u32 end = warp_inclusive_sum<u32>(popc(chosen), 1);
    u32 place = lane_index() == 31 ? atomic_add(LIST_FIELD(a, candidates), end) : 0;

    for (place = shfl(place, 31) + end; chosen; chosen &= chosen - 1)
        store_32(of_frame(a.candidates) + 4 * (u64)--place, first + ctz(chosen));
}

/* Once the areas are merged: the root of a blob and its word of area, from any node's parent. */
DEV u32 blob_root(const LFVBlobsArgs &a, u32 parent, u32 &area)
{
    area = load_32(area_at(a, parent));
    if (!(area & LFV_JOINED))
        return parent;
    const u32 root = area ^ LFV_JOINED;

    area = load_32(area_at(a, root));
    return root;
}

#define NOT_KEPT (~0u)

/* Once the list is chosen: the place in it of a node's blob, or NOT_KEPT. */
DEV u32 place_of(const LFVBlobsArgs &a, u32 node, u32 &root)
{
    u32 area;

    root = blob_root(a, load_32(parent_at(a, node)), area);
    return area & LFV_KEPT ? area ^ LFV_KEPT : NOT_KEPT;
}

/* Removes the first run from bits, and returns it. */
DEV u32 take_run(u32 &bits)
{
    const u32 rest = bits & (bits + (bits & -bits)), run = bits ^ rest;

    bits = rest;
    return run;
}

/* Overwrites the area of each blob that has a marked pixel among the bits of the thread's word. */
DEV void set_areas(const LFVBlobsArgs &a, u32 bits, u32 marked, u32 value)
{
    u32 area;

    for (u32 node = 16 * own_word(); bits & marked; node++)
        if (take_run(bits) & marked)
            store_32(area_at(a, blob_root(a, load_32(parent_at(a, node)), area)), value);
}

DEV int count_runs(u32 bits)
{
    return popc(bits & ~(bits << 1));
}

/* The node of the run that holds a set bit. */
DEV u32 node_of(int word, u32 bits, int bit)
{
    return 16 * word + count_runs(bits << (31 - bit)) - 1;
}

/*
 * Unites the runs of word (x, y) with those before and above them, at the pixels that are set in
 * where. Each place where two runs meet counts once, and not at all if others imply it.
 * A UnionFind has bits(x, y), unite(node, node), and its words a row.
 */
template <class UnionFind>
DEV void unite_runs(const UnionFind &f, int x, int y, u32 where, bool diagonal)
{
    const u32 own = f.bits(x, y);

    if (!(own & where))
        return;
    const int word = y * f.words + x;
    const u32 left = f.bits(x - 1, y), right = f.bits(x + 1, y), up = f.bits(x, y - 1);
    const u32 up_left = f.bits(x - 1, y - 1), up_right = f.bits(x + 1, y - 1);
    const u32 both = own & up, open = diagonal ? own & ~up : 0;
    const u32 straight = both & ~(both << 1);
    const u32 back = open & (up << 1 | up_left >> 31) & ~(own << 1 | left >> 31);
    const u32 forth = open & (up >> 1 | up_right << 31) & ~(own >> 1 | right << 31);

    NO_UNROLL
    for (int side = -1; side <= 1; side++) {
        for (u32 meets = where & (side < 0 ? back
                                  : side   ? forth
                                           : straight);
             meets; meets &= meets - 1) {
            const int bit = ctz(meets), there = bit + side;
            const u32 above = there < 0 ? up_left : there > 31 ? up_right : up;

            f.unite(node_of(word, own, bit),
                    node_of(word - f.words + (there >> 5), above, there & 31));
        }
    }
    if (where & own & left >> 31 & ~(up & up_left >> 31))
        f.unite(16 * word, node_of(word - 1, left, 31));
}

#endif /* LFV_CUDA_BLOBS_UNION_FIND_CUH */
