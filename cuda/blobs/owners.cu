/*
 * Objects that touch: labels, or the parts of a split. Each pixel has an owner, and a run is cut
 * where that changes. The later kernels know only runs of bits, so the pieces are dealt into two
 * layers in turn, one below the other:
 *
 *     owners          | 7 7 3 3 3 . . 5 5 9 |
 *     row 0           | x x . . . . . . . x |   layer 0
 *     row layer_rows  | . . x x x . . x x . |   layer 1
 *
 * No union-find is needed. The parent of every run is the node that has the number of its object's
 * first pixel, whatever run that node would stand for. So the roots are in raster order.
 *
 *     find_cuts    a thread for each word of 32 pixels: finds its bits and its cuts, which are the
 *                  first pixels after a change of owner. Each owner learns its first pixel
 *     deal_runs    a warp for each 32 words of a row, and a lane for each word: moves the pieces
 *                  to their layers, and hangs each under its root
 *     read_labels  a thread for each object that is kept: looks up its label
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "union_find.cuh"

#define WARPS (LFV_BLOBS_THREADS / 32)

/* For a pixel of the picture; 0 if it has none. A PIXEL of 0 stands for the parts of a split. */
template <int PIXEL>
DEV u32 owner_at(const LFVOwnersArgs &a, int x, int y)
{
    if constexpr (PIXEL) {
        return gray_at<PIXEL>(source_of(a.blobs), a.blobs.gray, x, y);
    } else {
        u32 peak = y * a.relief.pitch + x;

        if (!a.relief.heights[peak])
            return 0;
        for (u32 parent; (parent = load_32(a.parents + 4 * (u64)peak)) != peak;)
            peak = parent;
        return peak / 2 + 1;
    }
}

DEV u32 pixel_number(const LFVBlobsArgs &b, int column, int row, int bit)
{
    return 32 * (row * b.words + column) + bit;
}

DEV u64 word_at(const LFVBlobsArgs &b, const LFVFrameMemory &array, int layer, int column, int row)
{
    return of_frame(array) + 4 * ((layer * b.layer_rows + row) * b.words + column);
}

/* The pixels of a word that have an owner, and those where the owner may differ from the last. */
struct OwnedWord {
    u32 bits, changes;
};

template <int PIXEL>
DEV OwnedWord read_labels_of_word(const LFVBlobsArgs &b, int column, int y)
{
    const int PIXELS = 16 / PIXEL;
    Words<4> chunk[2 * PIXEL];
    OwnedWord word = {};
    u32 last = 0;

    load_word_chunks<PIXEL>(chunk, b, column, y);
    const u32 span = load_32(b.gray.spans + 4 * y);

    UNROLL
    for (int i = 0; i < 32; i++) {
        const u32 label = gray_of<PIXEL>(b.gray, chunk[i / PIXELS], i % PIXELS);

        word.bits |= label ? 1u << i : 0;
        word.changes |= label != last ? 1u << i : 0;
        last = label;
    }
    word.bits &= inside_bits(b.gray, span, first_pixel(b, column), y, 32);
    return word;
}

/* Notes where each piece of a run starts in a word, and returns those starts that are cuts. */
template <int PIXEL>
DEV u32 start_pieces(const LFVOwnersArgs &a, const OwnedWord &word, int column, int row)
{
    const LFVBlobsArgs &b = a.blobs;
    const int x = first_pixel(b, column), y = b.gray.y + row;
    const u32 has_left =
        word.bits << 1 | inside_bits(b.gray, load_32(b.gray.spans + 4 * y), x - 1, y, 1);
    u32 cuts = 0;

    /* Bit 0 is always looked at, as it may or may not continue a piece of the word before. */
    for (u32 rest = word.bits & (word.changes | ~(word.bits << 1)); rest; rest &= rest - 1) {
        const int bit = ctz(rest);
        const bool follows = has_left >> bit & 1;
        const u32 owner = owner_at<PIXEL>(a, x + bit, y),
                  left = owner_at<PIXEL>(a, x + bit - follows, y);

        if (follows && left == owner)
            continue;
        cuts |= (u32)(follows && left) << bit;
        atomic_max(of_frame(a.firsts) + 4 * owner, ~pixel_number(b, column, row, bit));
        store_32(area_at(b, pixel_number(b, column, row, bit)), 0);
    }
    return cuts;
}

/* A split has left its bits in layer 0, and the borders of its basins in place of the cuts. */
template <int PIXEL>
DEV void find_cuts(const LFVOwnersArgs &a)
{
    const LFVBlobsArgs &b = a.blobs;
    const int row = own_word() / b.words, column = own_word() - row * b.words;
    const u64 cuts = word_at(b, a.cuts, 0, column, row);
    OwnedWord word = {};

    pdl_wait();
    clear_counters(b);
    if (row >= b.layer_rows)
        return;
    if (b.gray.y + row < b.gray.y_end) {
        if constexpr (PIXEL)
            word = read_labels_of_word<PIXEL>(b, column, b.gray.y + row);
        else
            word = { bits_at(b, column, row), load_32(cuts) };
        store_32(cuts, word.bits ? start_pieces<PIXEL>(a, word, column, row) : 0);
    }
    UNROLL
    for (int layer = 0; layer < 2; layer++) {
        store_32(word_at(b, b.bits, layer, column, row), layer ? 0 : word.bits);
        store_32(word_at(b, b.roots, layer, column, row), 0);
    }
}

/* Returns those of the bits that are the first pixel of an object. */
template <int PIXEL>
DEV u32 plant_runs(const LFVOwnersArgs &a, int layer, int column, int row, u32 bits)
{
    const LFVBlobsArgs &b = a.blobs;
    u32 firsts = 0;

    store_32(word_at(b, b.bits, layer, column, row), bits);
    for (u32 node = 16 * ((layer * b.layer_rows + row) * b.words + column); bits; node++) {
        const u32 run = take_run(bits),
                  owner = owner_at<PIXEL>(a, first_pixel(b, column) + ctz(run), b.gray.y + row);
        const u32 root = ~load_32(of_frame(a.firsts) + 4 * owner);

        store_32(parent_at(b, node), root);
        atomic_add(area_at(b, root), popc(run));
        if (root == pixel_number(b, column, row, ctz(run))) {
            atomic_or(of_frame(b.roots) + 4 * (root / 16), 1u << root % 16);
            firsts |= run & -run;
        }
    }
    return firsts;
}

/* A pixel goes to layer 1 if an odd number of cuts lie in its row up to it. */
template <int PIXEL>
DEV void deal_runs(const LFVOwnersArgs &a)
{
    const LFVBlobsArgs &b = a.blobs;
    const int row = block_y() * WARPS + warp_index(), column = block_x() * 32 + lane_index();
    u32 earlier = 0, firsts = 0;

    pdl_wait();
    if (b.gray.y + row >= b.gray.y_end)
        return;
    const u32 bits = bits_at(b, column, row);
    u32 odd = column < b.words ? load_32(word_at(b, a.cuts, 0, column, row)) : 0;

    /* Count the cuts modulo 2: in earlier warps' words, within this word, and in earlier lanes'. */
    UNROLL_4
    for (int before = lane_index(); before < block_x() * 32; before += 32)
        earlier ^= load_32(word_at(b, a.cuts, 0, before, row));
    UNROLL
    for (int shift = 1; shift < 32; shift *= 2)
        odd ^= odd << shift;
    const u32 odd_words = ballot_sync(odd >> 31) & ((1u << lane_index()) - 1);

    odd ^= -(popc(odd_words ^ ballot_sync(popc(earlier) & 1)) & 1);
    for (int layer = 0; bits && layer < 2; layer++)
        firsts |= plant_runs<PIXEL>(a, layer, column, row, bits & (layer ? odd : ~odd));
    if (b.all_are_candidates)
        list_roots(b, pixel_number(b, column, row, 0), firsts);
}

/* A thread takes a place in the list. The first pixels are cleared for the next frame too. */
template <int PIXEL>
DEV void read_labels(const LFVOwnersArgs &a)
{
    const LFVBlobsArgs &b = a.blobs;
    const u64 sums = sums_at(b, own_word());

    pdl_wait();
    for (int label = own_word(); label <= b.gray.max_value; label += grid_w() * LFV_BLOBS_THREADS)
        store_32(of_frame(a.firsts) + 4 * label, 0);
    if ((u32)own_word() >= load_32(LIST_FIELD(b, kept)))
        return;
    const int root = load_32(sums + offsetof(LFVBlobSums, first)), row = root / (32 * b.words);

    store_32(sums + offsetof(LFVBlobSums, label),
             owner_at<PIXEL>(a, first_pixel(b, 0) + root - 32 * b.words * row, b.gray.y + row));
}

KERNEL_INSTANCE(find_cuts, parts, 0, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(find_cuts, u8, 1, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(find_cuts, u16, 2, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(deal_runs, parts, 0, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(deal_runs, u8, 1, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(deal_runs, u16, 2, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(read_labels, u8, 1, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(read_labels, u16, 2, LFV_BLOBS_THREADS, LFVOwnersArgs)
