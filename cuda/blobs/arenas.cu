/*
 * Blobs in arenas, which are regions with walls. The labelling joins all bits that touch, and knows
 * no walls. So the host deals the arenas into layers in which no two touch (vision/blobs/arenas.h).
 * threshold_arenas writes a picture of bits for each layer, one below the other, with at least one
 * empty row between them, and the labelling takes all of that as one tall picture. Here the arenas
 * 1, 2 and 3 lie side by side:
 *
 *     row 0           | 1 1 . . 3 3 |   layer 0
 *                     | . . . . . . |
 *     row layer_rows  | . . 2 2 . . |   layer 1
 *
 * Afterwards, find_first_pixels gives each blob its place in the real picture, by which the blobs
 * are ordered, and flatten_layers makes one mask of all layers for the output.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "union_find.cuh"

/* A warp takes one word of LFV_ARENA_ROWS rows, in all layers, and a lane one pixel. */
template <int PIXEL>
DEV void threshold_arenas(const LFVBlobsArgs &a)
{
    const int column = block_x() * LFV_BLOBS_W + warp_index(), top = block_y() * LFV_ARENA_ROWS;
    const int x = first_pixel(a, column) + lane_index();

    pdl_wait();
    clear_counters(a);
    if (column >= a.words)
        return;
    for (int row = top; row < top + LFV_ARENA_ROWS; row++) {
        const int y = a.gray.y + row;
        const u32 arena = x >= 0 && y < a.gray.y_end ? arena_at(a, x, y) : LFV_NO_ARENA;
        bool passes = false;

        if (arena != LFV_NO_ARENA) {
            const LFVThreshold threshold = arena_threshold(a, arena);

            passes = (int)(gray_at<PIXEL>(source_of(a), a.gray, x, y) ^ threshold.flip) >=
                     threshold.lowest;
        }
        for (u32 layer = 0, at = row; at < (u32)a.rows; layer++, at += a.layer_rows) {
            const u32 bits = ballot_sync(passes && arena >> LFV_ARENA_BITS == layer);

            if (!lane_index())
                store_32(of_frame(a.bits) + 4 * (at * a.words + column), bits);
        }
    }
}

GRAY_KERNELS(threshold_arenas, LFV_BLOBS_THREADS, LFVBlobsArgs)

/* A thread takes a place in the list, and replaces its root by y << 16 | x of its first pixel. */
KERNEL(LFV_BLOBS_THREADS) find_first_pixels(const LFVBlobsArgs a)
{
    const u64 at = sums_at(a, own_word()) + offsetof(LFVBlobSums, first);

    pdl_wait();
    if ((u32)own_word() >= load_32(LIST_FIELD(a, kept)))
        return;
    const u32 root = load_32(at);
    const int row = root / 16 / a.words, column = root / 16 - row * a.words;
    u32 bits = bits_at(a, column, row);

    for (u32 earlier = root % 16; earlier; earlier--)
        take_run(bits);
    store_32(at, picture_row(a, row) << 16 | (first_pixel(a, column) + ctz(bits)));
}

/* After mark_kept. A thread takes a word of the first layer, and adds those of the others. */
KERNEL(LFV_BLOBS_THREADS) flatten_layers(const LFVBlobsArgs a)
{
    const int layer_words = a.layer_rows * a.words;
    u32 kept = 0;

    pdl_wait();
    if (own_word() >= layer_words)
        return;
    for (int word = own_word(); word < a.rows * a.words; word += layer_words)
        kept |= load_32(of_frame(a.roots) + 4 * word);
    store_32(of_frame(a.roots) + 4 * own_word(), kept);
}
