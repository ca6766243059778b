/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whole runs of the blobs that are kept, for kernels with a thread for each word of the picture. */

#ifndef LFV_CUDA_BLOBS_RUNS_CUH
#define LFV_CUDA_BLOBS_RUNS_CUH

#include "union_find.cuh"

#define TRACE_FIELD(a, place, field) \
    (of_frame((a).traces) + (place) * sizeof(LFVKernelTrace) + offsetof(LFVKernelTrace, field))

/* The number of set bits from the start of a word on, through as many words as they go. */
DEV int leading_pixels(const LFVBlobsArgs &a, int column, int row)
{
    int count = 0;
    u32 bits;

    for (; (bits = bits_at(a, column, row)) == ~0u; column++)
        count += 32;
    return count + ctz(~bits);
}

/* Calls visit(place in the list, x0 | x1 << 16, y) for each that starts in the thread's word. */
template <class Visit>
DEV void for_kept_runs(const LFVBlobsArgs &a, Visit visit)
{
    const int row = own_word() / a.words, column = own_word() - row * a.words;
    u32 root;

    for (u32 bits = bits_at(a, column, row), node = 16 * own_word(); bits; node++) {
        const u32 run = take_run(bits);

        if (run & bits_at(a, column - 1, row) >> 31)
            continue;
        const u32 place = place_of(a, node, root);

        if (place == NOT_KEPT)
            continue;
        const u32 x0 = first_pixel(a, column) + ctz(run);
        const u32 x1 = x0 + popc(run) + (run >> 31 ? leading_pixels(a, column + 1, row) : 0);

        visit(place, x0 | x1 << 16, picture_row(a, row));
    }
}

#endif /* LFV_CUDA_BLOBS_RUNS_CUH */
