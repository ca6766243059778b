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
 *     find_cuts   a warp for each word of 8 rows, and a lane for each pixel: the bits go to
 *                 layer 0, the cuts to layer 1, and each owner learns its first pixel
 *     deal_runs   a warp for each row, and a lane for each word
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

/* Such a pixel can be read without waiting to hear whether it is in the region. */
DEV bool is_in_box(const LFVBlobsArgs &b, int x, int y)
{
    return x >= 0 && b.plane.x0 + (x << b.plane.log2_pixel) < b.gray.x_end && y < b.gray.y_end;
}

template <int PIXEL>
DEV void find_cuts(const LFVOwnersArgs &a)
{
    const LFVBlobsArgs &b = a.blobs;
    const int column = block_x() * WARPS + warp_index(), top = block_y() * LFV_OWNER_ROWS;
    const int x = first_pixel(b, column) + lane_index(), lane = lane_index();
    u32 owner[LFV_OWNER_ROWS], inside = 0, before = 0, own_bits = 0, own_cuts = 0;

    pdl_wait();
    clear_counters(b);
    if (column >= b.words)
        return;
    UNROLL
    for (int j = 0; j < LFV_OWNER_ROWS; j++)
        owner[j] =
            is_in_box(b, x, b.gray.y + top + j) ? owner_at<PIXEL>(a, x, b.gray.y + top + j) : 0;
    /* A lane of each row looks at the region, and at the pixel before the word. */
    if (const int y = b.gray.y + top + lane; lane < LFV_OWNER_ROWS && y < b.gray.y_end) {
        inside = inside_bits(b.gray, load_32(b.gray.spans + 4 * y), x - lane, y, 32);
        before = is_in_box(b, x - lane - 1, y) ? owner_at<PIXEL>(a, x - lane - 1, y) : 0;
    }
    UNROLL
    for (int j = 0; j < LFV_OWNER_ROWS; j++)
        owner[j] = shfl(inside, j) >> lane & 1 ? owner[j] : 0;
    UNROLL
    for (int j = 0; j < LFV_OWNER_ROWS; j++) {
        const u32 bits = ballot_sync(owner[j]);

        if (!bits)
            continue;
        const u32 beside = shfl(owner[j], lane - 1), outside = shfl(before, j),
                  left = lane ? beside : outside;
        const u32 cuts = ballot_sync(owner[j] && left && left != owner[j]);

        own_bits = lane == j ? bits : own_bits;
        own_cuts = lane == j ? cuts : own_cuts;
        if (!owner[j] || (lane && left == owner[j]) || (j && owner[LFV_MAX(j - 1, 0)] == owner[j]))
            continue;
        atomic_max(of_frame(a.firsts) + 4 * owner[j], ~pixel_number(b, column, top + j, lane));
        store_32(area_at(b, pixel_number(b, column, top + j, lane)), 0);
    }
    UNROLL
    for (int layer = 0; layer < 2; layer++) {
        if (lane >= LFV_OWNER_ROWS)
            break;
        store_32(word_at(b, b.bits, layer, column, top + lane), layer ? own_cuts : own_bits);
        store_32(word_at(b, b.roots, layer, column, top + lane), 0);
    }
}

template <int PIXEL>
DEV void plant_runs(const LFVOwnersArgs &a, int layer, int column, int row, u32 bits)
{
    const LFVBlobsArgs &b = a.blobs;

    store_32(word_at(b, b.bits, layer, column, row), bits);
    for (u32 node = 16 * ((layer * b.layer_rows + row) * b.words + column); bits; node++) {
        const u32 run = take_run(bits),
                  owner = owner_at<PIXEL>(a, first_pixel(b, column) + ctz(run), b.gray.y + row);
        const u32 root = ~load_32(of_frame(a.firsts) + 4 * owner);

        store_32(parent_at(b, node), root);
        atomic_add(area_at(b, root), popc(run));
        if (root == pixel_number(b, column, row, ctz(run)))
            atomic_or(of_frame(b.roots) + 4 * (root / 16), 1u << root % 16);
    }
}

/* A pixel goes to layer 1 if an odd number of cuts lie in its row up to it. */
template <int PIXEL>
DEV void deal_runs(const LFVOwnersArgs &a)
{
    const LFVBlobsArgs &b = a.blobs;
    const int row = block_x() * WARPS + warp_index();
    u32 cuts_before = 0;

    pdl_wait();
    for (int first = 0; b.gray.y + row < b.gray.y_end && first < b.words; first += 32) {
        const int column = first + lane_index();
        const u32 bits = bits_at(b, column, row);
        u32 odd = bits_at(b, column, row + b.layer_rows);

        UNROLL
        for (int shift = 1; shift < 32; shift *= 2)
            odd ^= odd << shift;
        const u32 odd_lanes = ballot_sync(odd >> 31);

        odd ^= -((cuts_before + popc(odd_lanes & ((1u << lane_index()) - 1))) & 1);
        cuts_before += popc(odd_lanes);
        for (int layer = 0; bits && layer < 2; layer++)
            plant_runs<PIXEL>(a, layer, column, row, bits & (layer ? odd : ~odd));
    }
}

/* A thread takes a place in the list. */
template <int PIXEL>
DEV void read_labels(const LFVBlobsArgs &a)
{
    const u64 sums = sums_at(a, own_word());

    pdl_wait();
    if ((u32)own_word() >= load_32(LIST_FIELD(a, kept)))
        return;
    const int root = load_32(sums + offsetof(LFVBlobSums, first)), row = root / (32 * a.words);

    store_32(sums + offsetof(LFVBlobSums, label),
             gray_at<PIXEL>(source_of(a), a.gray, first_pixel(a, 0) + root - 32 * a.words * row,
                            a.gray.y + row));
}

KERNEL_INSTANCE(find_cuts, parts, 0, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(find_cuts, u8, 1, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(find_cuts, u16, 2, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(deal_runs, parts, 0, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(deal_runs, u8, 1, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(deal_runs, u16, 2, LFV_BLOBS_THREADS, LFVOwnersArgs)
KERNEL_INSTANCE(read_labels, u8, 1, LFV_BLOBS_THREADS, LFVBlobsArgs)
KERNEL_INSTANCE(read_labels, u16, 2, LFV_BLOBS_THREADS, LFVBlobsArgs)
