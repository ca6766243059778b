/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The pixels of the blobs that are kept, as bits or as runs. A thread takes one word of the
 * picture.
 */

#include "runs.cuh"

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
        store_32(of_frame(a.roots) + 4 * own_word(), kept);
}

struct ListRun {
    const LFVBlobsArgs &a;

    METHOD void operator()(u32 place, u32 ends, int y) const
    {
        if (a.traces.first && load_32(TRACE_FIELD(a, place, length)))
            return;
        const u32 index = atomic_add(LIST_FIELD(a, nb_runs), 1u);

        if (index < a.max_runs)
            store_64(of_frame(a.runs) + 8 * (u64)index, ends | (u64)(y | place << 16) << 32);
    }
};

/* In any order, and not those of a blob that has been traced. */
KERNEL(LFV_BLOBS_THREADS) list_runs(const LFVBlobsArgs a)
{
    pdl_wait();
    for_kept_runs(a, ListRun{ a });
}
