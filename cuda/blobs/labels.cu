/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The label image. Labels count the kept blobs in the raster order of their roots, which are their
 * first runs (union_find.cuh). The list is in any order, so a label comes from a prefix sum over
 * those roots, in two levels: write_labels adds 1, the root's rank and its block's.
 *
 *     words          | block 0       | block 1       | ...
 *     kept roots       . r . . r . r   r . . . . r .        a thread takes a word
 *     rank_roots         0     1   2   0         1          within each block
 *     rank_blocks    | 0             | 3             | 5    one block takes them all
 *
 * With arenas, the roots lie in layers (arenas.cu), and so are not in raster order. Then
 * mark_first_pixels sets a bit at the first pixel of each blob, and counts those of each row.
 * rank_blocks sums the counts, and rank_first_pixels adds the bits before a blob's own in its row.
 * In mark_first_pixels and rank_first_pixels, a thread takes a blob.
 */

#include "union_find.cuh"
#include "cuda/device/reduce.cuh"

KERNEL(LFV_BLOBS_THREADS) rank_roots(const LFVLabelsArgs a)
{
    const LFVBlobsArgs &b = a.blobs;
    const u32 first = 16 * own_word();
    u32 kept = 0;
    u64 total;

    pdl_wait();
    for (u32 left = own_roots(b); left; left &= left - 1)
        if (load_32(area_at(b, first + ctz(left))) & LFV_KEPT)
            kept |= left & -left;
    for (u32 rank = block_exclusive_sum(popc(kept), total, 0); kept; kept &= kept - 1)
        store_32(of_frame(a.ranks) + 4 * (load_32(area_at(b, first + ctz(kept))) ^ LFV_KEPT),
                 rank++);
    if (!thread_index())
        store_32(of_frame(a.blocks) + 4 * block_x(), total);
}

KERNEL(LFV_BLOBS_THREADS) rank_blocks(const LFVLabelsArgs a)
{
    u32 before = 0;

    pdl_wait();
    for (int first = 0; first < a.nb_blocks; first += LFV_BLOBS_THREADS) {
        const int block = first + thread_index();
        u64 total;
        const u32 rank = block_exclusive_sum(
            block < a.nb_blocks ? load_32(of_frame(a.blocks) + 4 * block) : 0, total, 0);

        if (block < a.nb_blocks)
            store_32(of_frame(a.blocks) + 4 * block, before + rank);
        before += total;
    }
}

/* The first pixel of the thread's blob, if it has one. */
struct FirstPixel {
    bool exists;
    u32 x;
    u64 count, row; /* the addresses of its row's count and bits */
};

DEV FirstPixel own_first_pixel(const LFVLabelsArgs &a)
{
    const bool exists = (u32)own_word() < load_32(LIST_FIELD(a.blobs, kept));
    const u32 first =
        exists ? load_32(sums_at(a.blobs, own_word()) + offsetof(LFVBlobSums, first)) : 0;
    const u32 y = first >> 16;

    return { exists, first & 0xFFFF, of_frame(a.firsts) + 4 * y,
             of_frame(a.firsts) + 4 * (a.h + y * LFV_DIV_UP(a.w, 32)) };
}

KERNEL(LFV_BLOBS_THREADS) mark_first_pixels(const LFVLabelsArgs a)
{
    pdl_wait();
    const FirstPixel own = own_first_pixel(a);

    if (!own.exists)
        return;
    atomic_add(own.count, 1);
    atomic_or(own.row + 4 * (own.x / 32), 1u << own.x % 32);
}

KERNEL(LFV_BLOBS_THREADS) rank_first_pixels(const LFVLabelsArgs a)
{
    pdl_wait();
    const FirstPixel own = own_first_pixel(a);

    if (!own.exists)
        return;
    u32 rank =
        load_32(own.count) + popc(load_32(own.row + 4 * (own.x / 32)) & ((1u << own.x % 32) - 1));

    for (u32 word = 0; word < own.x / 32; word++)
        rank += popc(load_32(own.row + 4 * word));
    store_32(of_frame(a.ranks) + 4 * own_word(), rank);
}

DEV u32 label_at(const LFVLabelsArgs &a, int x, int y)
{
    const LFVBlobsArgs &b = a.blobs;
    const int pixel = x - first_pixel(b, 0), column = pixel >> 5, bit = pixel & 31;
    int row = y - b.gray.y;
    u32 root;

    if (y < b.gray.y || y >= b.gray.y_end)
        return 0;
    if (b.arenas)
        row += b.layer_rows * (arena_at(b, x, y) >> LFV_ARENA_BITS);
    else if (b.layer_rows && !(bits_at(b, column, row) >> bit & 1))
        row += b.layer_rows;
    const u32 bits = bits_at(b, column, row);

    if (!(bits >> bit & 1))
        return 0;
    const u32 place = place_of(b, node_of(row * b.words + column, bits, bit), root);

    if (place == NOT_KEPT)
        return 0;
    return 1 + load_32(of_frame(a.blocks) + 4 * (root / 16 / LFV_BLOBS_THREADS)) +
           load_32(of_frame(a.ranks) + 4 * place);
}

/* A thread takes one column of LFV_LABELS_ROWS pixels. */
KERNEL(LFV_BLOBS_THREADS) write_labels(const LFVLabelsArgs a)
{
    const int x = block_x() * LFV_BLOBS_THREADS + thread_index(), top = block_y() * LFV_LABELS_ROWS;

    pdl_wait();
    for (int y = top; x < a.w && y < LFV_MIN(top + LFV_LABELS_ROWS, a.h); y++)
        store_16(a.dst + a.blobs.batch.dst[block_z()] + (u64)y * a.pitch + 2 * x,
                 label_at(a, x, y));
}
