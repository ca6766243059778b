/*
 * Morphology with a 3x3 square or cross about its centre: a separable stencil, with both passes in
 * registers. It is the usual case, and too small to pay for rect.cu's second trip through shared
 * memory.
 *
 *     byte  0      16           256         word | chunk | word
 *     row 0 | t0   | t1   | ... |           . . . . . . . . . .    A thread reads six rows of its
 *         4 | t16  | t17  | ... |           . .  | x x x |  . .    chunk, with a word to each side,
 *           :                   :           . .  | x x x |  . .    and writes the middle four.
 *        28 | t112 | t113 | ... |                    :
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "minmax.cuh"

static_assert(LFV_SQUARE_W == 16 * 16, "16 threads across");

/* A cross takes only its middle row across. */
template <int BYTES, class M, bool IS_CROSS>
DEV void three_by_three(const LFVKernelFrame &f)
{
    const Plane p = own_plane(f);
    const int x = block_x() * LFV_SQUARE_W, y = (block_y() - p.first_row) * LFV_SQUARE_H;
    const int pixel = 1 << p.log2_pixel, column = 16 * (thread_index() & 15);
    const int row = LFV_SQUARE_ROWS * (thread_index() >> 4);
    M across[LFV_SQUARE_ROWS + 2][4], centre[LFV_SQUARE_ROWS + 2][4];

    prefetch_pixels<LFV_SQUARE_THREADS, LFV_SQUARE_W, LFV_SQUARE_H>(p, x, y);
    pdl_wait();
    if (x >= p.x1)
        return;
    load_tile<LFV_SQUARE_THREADS>(p, f.border,
                                  { x - 16, y - 1, LFV_SQUARE_PITCH, LFV_SQUARE_H + 2, x - pixel,
                                    LFV_MIN(x + LFV_SQUARE_W, p.x1) + pixel });
    UNROLL
    for (int r = 0; r < LFV_SQUARE_ROWS + 2; r++) {
        const int at = (row + r) * LFV_SQUARE_PITCH + 16 + column;
        const Words<4> c = shared<Words<4>>(at);
        const u32 w[6] = {
            shared<u32>(at - 4), c.v[0], c.v[1], c.v[2], c.v[3], shared<u32>(at + 16)
        };
        Words<4> out;

        UNROLL
        for (int i = 0; i < 4; i++) {
            centre[r][i] = M(w[i + 1]);
            across[r][i] = combine(M(prmt(w[i], w[i + 1], 0x7654 - 0x1111 * pixel)), centre[r][i],
                                   M(prmt(w[i + 1], w[i + 2], 0x3210 + 0x1111 * pixel)));
        }
        if (r < 2)
            continue;
        UNROLL
        for (int i = 0; i < 4; i++) {
            const u32 word = combine((IS_CROSS ? centre : across)[r - 2][i], across[r - 1][i],
                                     (IS_CROSS ? centre : across)[r][i])
                                 .word();

            out.v[i] = BYTES == 2 ? valid_levels(word, f.valid) : word;
        }
        store_pixels(p, x + column, y + row + r - 2, out);
    }
}

template <int BYTES, class M>
DEV void square(const LFVKernelFrame &f)
{
    three_by_three<BYTES, M, false>(f);
}

template <int BYTES, class M>
DEV void cross(const LFVKernelFrame &f)
{
    three_by_three<BYTES, M, true>(f);
}

MINMAX_KERNELS(square, LFV_SQUARE_THREADS, LFVKernelFrame)
MINMAX_KERNELS(cross, LFV_SQUARE_THREADS, LFVKernelFrame)
