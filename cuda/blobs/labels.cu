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
 * With arenas, the roots lie in layers (arenas.cu), and rank_first_pixels replaces both steps.
 */

#include "union_find.cuh"
#include "cuda/device/reduce.cuh"

KERNEL(LFV_BLOBS_THREADS) rank_roots(const LFVLabelsArgs a)
{
    const LFVBlobsArgs &b = a.blobs;
    const int row = own_word() / b.words, column = own_word() - row * b.words;
    const u32 first = 16 * own_word();
    u32 kept = 0, root;
    u64 total;

    pdl_wait();
    for (int k = count_runs(bits_at(b, column, row)) - 1; k >= 0; k--)
        if (place_of(b, first + k, root) != NOT_KEPT && root == first + k)
            kept |= 1 << k;
    for (u32 rank = block_exclusive_sum(popc(kept), total, 0); kept; kept &= kept - 1)
        store_32(of_frame(a.ranks) + 4 * place_of(b, first + ctz(kept), root), rank++);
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

/* With arenas, the roots are not in raster order. So each blob counts those before it instead. */
KERNEL(LFV_BLOBS_THREADS) rank_first_pixels(const LFVLabelsArgs a)
{
    const u32 place = own_word();
    u32 rank = 0;

    pdl_wait();
    const u32 count = load_32(LIST_FIELD(a.blobs, kept));

    if (place >= count)
        return;
    const u32 own = load_32(sums_at(a.blobs, place) + offsetof(LFVBlobSums, first));

    for (u32 other = 0; other < count; other++)
        rank += load_32(sums_at(a.blobs, other) + offsetof(LFVBlobSums, first)) < own;
    store_32(of_frame(a.ranks) + 4 * place, rank);
}

DEV u32 label_at(const LFVLabelsArgs &a, int x, int y)
{
    const LFVBlobsArgs &b = a.blobs;
    const int pixel = x - first_pixel(b, 0), column = pixel >> 5, bit = pixel & 31;
    int row = y - b.gray.y;
    u32 root;

    if (y < b.gray.y || y >= b.gray.y_end)
        return 0;
    if (b.layer_rows)
        row += b.layer_rows * (arena_at(b, x, y) >> LFV_ARENA_BITS);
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
