/*
 * Canny's edge detector ("A computational approach to edge detection", PAMI 1986). Hysteresis is
 * done by labelling, so it takes a fixed number of launches for edges of any length. Strong ridges
 * are edges anyway, so only the weak ones are labelled, and those that touch a strong one are kept.
 *
 *     find_ridges   ->   labelling   ->   mark_strong   ->   mark_kept   ->   write_edges
 *     a bit a pixel      of blobs/        flags roots        of blobs/        a pointwise kernel
 *
 *     pixel   0        32       64
 *     row  0  | warp 0 | warp 1 |     find_ridges keeps a tile's gray values in shared memory, and
 *          8  | warp 2 | warp 3 |     then its magnitudes. Each lane then has a column of 8 rows,
 *             :                 :     and the warp's votes make a word of each.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/blobs/union_find.cuh"
#include "cuda/device/pointwise.cuh"

/* Rows of the tile, from its first pixel. Magnitudes have a halo of 1, and gray values of 2. */
DEV u64 *magnitude_row(int y)
{
    return &shared<u64>(8 * ((y + 1) * (LFV_RIDGE_W + 2) + 1));
}

DEV u16 *gray_row(int y)
{
    return &shared<u16>(8 * (LFV_RIDGE_W + 2) * (LFV_RIDGE_H + 2) +
                        2 * ((y + 2) * (LFV_RIDGE_W + 4) + 2));
}

DEV LFVGradient gradient_at(int x, int y)
{
    return lfv_sobel(gray_row(y - 1), gray_row(y), gray_row(y + 1), x);
}

/* With a replicated border. A thread keeps to one column, and has all of its loads in flight. */
template <int PIXEL>
DEV void load_gray(const LFVCannyArgs &a, int left, int top)
{
    const int WIDTH = LFV_RIDGE_W + 4, STEP = LFV_RIDGE_THREADS / WIDTH,
              COUNT = (LFV_RIDGE_H + 4) / STEP;
    const int x = thread_index() % WIDTH - 2, y = thread_index() / WIDTH * COUNT - 2;
    const Plane p = source_of(a.ccl);
    u32 pixels[COUNT];

    static_assert(COUNT * STEP == LFV_RIDGE_H + 4, "the threads cover the rows");
    if (thread_index() >= STEP * WIDTH)
        return;
    UNROLL
    for (int i = 0; i < COUNT; i++)
        pixels[i] = pixel_at<PIXEL>(p, LFV_CLIP(left + x, 0, a.w - 1),
                                    LFV_CLIP(top + y + i, 0, a.ccl.rows - 1));
    UNROLL
    for (int i = 0; i < COUNT; i++)
        gray_row(y + i)[x] = gray_of<PIXEL>(a.ccl.gray, pixels[i]);
}

/* They are 0 outside the picture. A thread keeps to one column here too, and so reuses its rows. */
DEV void find_magnitudes(const LFVCannyArgs &a, int left, int top)
{
    const int WIDTH = LFV_RIDGE_W + 2, STEP = LFV_RIDGE_THREADS / WIDTH,
              COUNT = LFV_DIV_UP(LFV_RIDGE_H + 2, STEP);
    const int x = thread_index() % WIDTH - 1, y = thread_index() / WIDTH * COUNT - 1;
    const int rows = (u32)(left + x) < (u32)a.w ? a.ccl.rows : 0;
    u16 gray[COUNT + 2][3];

    if (thread_index() >= STEP * WIDTH)
        return;
    UNROLL
    for (int i = 0; i < COUNT + 2; i++) {
        UNROLL
        for (int k = 0; k < 3; k++)
            gray[i][k] = y + i <= LFV_RIDGE_H + 2 ? gray_row(y + i - 1)[x + k - 1] : 0;
    }
    UNROLL
    for (int i = 0; i < COUNT; i++) {
        const u64 magnitude =
            lfv_magnitude(lfv_sobel(gray[i], gray[i + 1], gray[i + 2], 1), a.limits.l2);

        if (y + i <= LFV_RIDGE_H)
            magnitude_row(y + i)[x] = (u32)(top + y + i) < (u32)rows ? magnitude : 0;
    }
}

template <int PIXEL>
DEV void find_ridges(const LFVCannyArgs &a)
{
    const int ROWS = LFV_RIDGE_W * LFV_RIDGE_H / LFV_RIDGE_THREADS;
    const int left = block_x() * LFV_RIDGE_W, top = block_y() * LFV_RIDGE_H;
    const int x = thread_index() % LFV_RIDGE_W, first = thread_index() / LFV_RIDGE_W * ROWS;
    const int column = (left + x) / 32, own_row = top + first + lane_index();
    u32 weak = 0, strong = 0; /* lane i keeps the words of row i */

    pdl_wait();
    load_gray<PIXEL>(a, left, top);
    syncthreads();
    find_magnitudes(a, left, top);
    syncthreads();
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const int y = first + i;
        const u64 magnitude = magnitude_row(y)[x];
        const bool is_ridge =
            magnitude > a.limits.low && lfv_is_ridge(gradient_at(x, y), magnitude_row(y - 1),
                                                     magnitude_row(y), magnitude_row(y + 1), x);
        const u32 ridges = ballot_sync(is_ridge), high = ballot_sync(magnitude > a.limits.high);

        if (lane_index() == i) {
            weak = ridges & ~high;
            strong = ridges & high;
        }
    }
    if (lane_index() < ROWS && own_row < a.ccl.rows && column < a.ccl.words) {
        store_32(of_frame(a.ccl.bits) + 4 * (own_row * a.ccl.words + column), weak);
        store_32(of_frame(a.strong) + 4 * (own_row * a.ccl.words + column), strong);
    }
}

GRAY_KERNELS(find_ridges, LFV_RIDGE_THREADS, LFVCannyArgs)

DEV u32 word_of(const LFVBlobsArgs &ccl, const LFVFrameMemory &bitmap, int column, int y)
{
    return (u32)column < (u32)ccl.words && (u32)y < (u32)ccl.rows
               ? load_32(of_frame(bitmap) + 4 * (y * ccl.words + column))
               : 0;
}

/* A thread takes one word. */
KERNEL(LFV_BLOBS_THREADS) mark_strong(const LFVCannyArgs a)
{
    const int row = own_word() / a.ccl.words, column = own_word() - row * a.ccl.words;
    u32 strong[3] = {}; /* in three rows: the word before, this one, and the next */

    pdl_wait();
    const u32 weak = bits_at(a.ccl, column, row);

    if (!weak)
        return;
    UNROLL
    for (int i = 0; i < 9; i++)
        strong[i % 3] |= word_of(a.ccl, a.strong, column + i % 3 - 1, row + i / 3 - 1);
    set_areas(a.ccl, weak,
              strong[0] >> 31 | strong[1] << 1 | strong[1] | strong[1] >> 1 | strong[2] << 31,
              LFV_KEPT);
}

template <int PIXEL>
struct PaintEdges {
    const LFVBlobsArgs &ccl;
    const LFVFrameMemory &strong;
    int x0;

    METHOD u32 kept_word(int column, int y) const
    {
        return word_of(ccl, ccl.roots, column, y) | word_of(ccl, strong, column, y);
    }

    METHOD void operator()(Words<4> &chunk, int byte, int y) const
    {
        const int x = (byte - x0) / PIXEL;
        const u32 bits = funnel_shift_right(kept_word(x >> 5, y), kept_word((x >> 5) + 1, y), x);

        /* A product moves each of a word's bits to the bottom of its pixel. */
        UNROLL
        for (int i = 0; i < 4; i++) {
            const u32 own = bits >> 4 / PIXEL * i & ((1 << 4 / PIXEL) - 1);
            const u32 flags = PIXEL == 1   ? own * 0x204081 & 0x01010101
                              : PIXEL == 2 ? own * 0x8001 & 0x10001
                                           : own;

            chunk.v[i] = flags * pixel_of<PIXEL>(ccl.gray, ccl.gray.max_value);
        }
    }
};

template <int PIXEL>
DEV void write_edges(const LFVCannyArgs &a)
{
    const PointwiseThread at(a.output);

    pdl_wait();
    map_gray(at, PaintEdges<PIXEL>{ a.ccl, a.strong, at.p.x0 });
}

GRAY_KERNELS(write_edges, LFV_POINTWISE_THREADS, LFVCannyArgs)
