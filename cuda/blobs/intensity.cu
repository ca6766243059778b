/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The gray values of a second picture over each blob that is kept: a reduction by key, with
 * warp-aggregated atomics.
 *
 * A thread takes one word of the labelling, which is 32 pixels of a row, and sums its runs for as
 * long as they are of one blob. The warp then adds up the last sums of those lanes that share a
 * blob, and each other sum goes to its blob by itself.
 *
 *     pixels   | ..aaaa.bb | bbbbbbbbb | bbb..cc.. |
 *     thread   |     0     |     1     |     2     |
 *     alone         a                    b    c
 *     as one            b        b
 */

#include "vision/blobs/intensity.h"
#include "union_find.cuh"

DEV void add_to_blob(const LFVIntensityArgs &a, u32 place, const LFVIntensity &part)
{
    const u64 at = of_frame(a.intensities) + sizeof(LFVIntensity) * place;

    if (place == NOT_KEPT)
        return;
    atomic_add_64(at, part.sum);
    atomic_max(at + offsetof(LFVIntensity, not_min), part.not_min);
    atomic_max(at + offsetof(LFVIntensity, max), part.max);
}

/* The lanes that hold one blob add as one, which spares a large blob a queue of atomics. */
DEV void add_by_warp(const LFVIntensityArgs &a, u32 place, const LFVIntensity &part)
{
    const u32 common = ~warp_max(~place);
    const bool joins = place == common;
    /* 32 x 32 levels of 16 bits fit a word. */
    const LFVIntensity all = { warp_sum(joins ? (u32)part.sum : 0),
                               warp_max(joins ? part.not_min : 0), warp_max(joins ? part.max : 0) };

    if (!lane_index())
        add_to_blob(a, common, all);
    if (!joins)
        add_to_blob(a, place, part);
}

template <int PIXEL>
DEV void blob_intensity(const LFVIntensityArgs &a)
{
    const LFVBlobsArgs &b = a.blobs;
    const int row = own_word() / b.words, column = own_word() - row * b.words;
    const int x = first_pixel(b, column), y = picture_row(b, row);
    LFVIntensity part = {};
    u32 held = NOT_KEPT, root;

    pdl_wait();
    for (u32 bits = bits_at(b, column, row), node = 16 * own_word(); bits; node++) {
        const u32 run = take_run(bits), place = place_of(b, node, root);

        if (place == NOT_KEPT)
            continue;
        if (place != held) {
            add_to_blob(a, held, part);
            part = {};
            held = place;
        }
        for (int i = ctz(run); i < 32 - clz(run); i++)
            lfv_intensity_add(&part, gray_at<PIXEL>(a.plane, a.gray, x + i, y));
    }
    add_by_warp(a, held, part);
}

GRAY_KERNELS(blob_intensity, LFV_BLOBS_THREADS, LFVIntensityArgs)
