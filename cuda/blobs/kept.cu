/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The pixels of the blobs that are kept, as bits or as runs. A thread takes one word of the
 * picture.
 */

#include "union_find.cuh"

/* Leaves the bits where the word's roots were. */
KERNEL(LFV_BLOBS_THREADS) mark_kept(const LFVBlobsArgs a)
{
    const int row = own_word() / a.words, column = own_word() - row * a.words;
    u32 kept = 0, root;

    pdl_wait();
    for (u32 bits = bits_at(a, column, row), node = 16 * own_word(); bits; node++) {
        const u32 run = take_run(bits);

        if (place_of(a, node, root) != NOT_KEPT)
            kept |= run;
    }
    if (row < a.rows)
        store_32(a.roots + 4 * own_word(), kept);
}

/* The number of set bits from the start of a word on, through as many words as they go. */
DEV int leading_pixels(const LFVBlobsArgs &a, int column, int row)
{
    int count = 0;
    u32 bits;

    for (; (bits = bits_at(a, column, row)) == ~0u; column++)
        count += 32;
    return count + ctz(~bits);
}

/* Lists the runs that start in the word, whole, in any order. */
KERNEL(LFV_BLOBS_THREADS) list_runs(const LFVBlobsArgs a)
{
    const int row = own_word() / a.words, column = own_word() - row * a.words;
    u32 root;

    pdl_wait();
    for (u32 bits = bits_at(a, column, row), node = 16 * own_word(); bits; node++) {
        const u32 run = take_run(bits);

        if (run & bits_at(a, column - 1, row) >> 31)
            continue;
        const u32 place = place_of(a, node, root);

        if (place == NOT_KEPT)
            continue;
        const u32 index = atomic_add(LIST_FIELD(a, nb_runs), 1u);
        const u32 x0 = first_pixel(a, column) + ctz(run);
        const u32 x1 = x0 + popc(run) + (run >> 31 ? leading_pixels(a, column + 1, row) : 0);

        if (index < a.max_runs)
            store_64(a.runs + 8 * (u64)index,
                     x0 | x1 << 16 | (u64)((a.gray.y + row) | place << 16) << 32);
    }
}
