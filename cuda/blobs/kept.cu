/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The pixels of the blobs that are kept. A thread takes one word of the picture, and leaves those
 * of its bits where the word's roots were.
 */

#include "union_find.cuh"

KERNEL(LFV_BLOBS_THREADS) mark_kept(const LFVBlobsArgs a)
{
    const int row = own_word() / a.words, column = own_word() - row * a.words;
    u32 kept = 0, area;

    pdl_wait();
    for (u32 bits = bits_at(a, column, row), node = 16 * own_word(); bits; node++) {
        const u32 run = take_run(bits);

        blob_root(a, load_32(parent_at(a, node)), area);
        if (!(area & LFV_KEPT))
            continue;
        kept |= run;
    }
    if (row < a.rows)
        store_32(a.roots + 4 * own_word(), kept);
}
