/*
 * FIR filtering on the tensor cores, as the product of a Toeplitz matrix and the picture.
 * The fragments are those of mma.m16n8k32, in "Matrix Fragments for mma.m16n8k32" of the PTX ISA.
 *
 *          32 inputs         8 lines      8 lines
 *     | a b c . . . . |     | : : : |    | : : : |     One mma_u8() is one k-step. It takes 32
 *     | . a b c . . . |  x  | : : : | =  | : : : |     inputs to 16 outputs, in 8 rows or columns
 *     | . . a b c . . |     | : : : |    16 outputs    at once. More taps take more k-steps.
 *
 * The instruction multiplies bytes. Wider taps and samples are split into bytes, their limbs, as in
 * multiple-precision arithmetic, so every sum is exact.
 *
 * The unit of work is a cell of 16x16 samples. Lane 4 g + t of a warp holds:
 *
 *     read for the row pass    row g of 8     columns 8 t to 8 t + 7 of the k-step's 32
 *     after the row pass       rows 2 t, 2 t + 1, 2 t + 8 and 2 t + 9, in a word for each limb,
 *                              of column 4 (g / 2) + g % 2 (set 0), and of that + 2 (set 1)
 *     after the column pass    rows g and g + 8     columns 4 t to 4 t + 3
 *
 * The second line is just what the column pass wants from that lane, so no sample changes lanes
 * between the passes. toeplitz.c permutes the rows and columns of the matrices to make it so.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVOLVE_MMA_CUH
#define LFV_CUDA_CONVOLVE_MMA_CUH

#include "args.h"
#include "cuda/device/plane.cuh"

DEV Words<4> load_fragment(u64 taps, int index)
{
    return load_words<4>(taps + (index * 32 + lane_index()) * 16);
}

/* The offset of a lane's 8 samples within one k-step of 8 rows. */
template <int BYTES>
DEV int lane_offset(int pitch)
{
    return (lane_index() >> 2) * pitch + (lane_index() & 3) * 8 * BYTES;
}

/*
 * Reads 8 samples from shared memory, a limb in each pair of words. A format has spare bits above
 * its levels (HEADROOM) or below them, never both, so one instruction does for valid_levels().
 */
template <int BYTES, bool HEADROOM>
DEV void read_limbs(u32 (*limb)[2], int offset, u32 valid)
{
    Words<2 *BYTES> w = shared<Words<2 * BYTES>>(offset);

    UNROLL
    for (int i = 0; i < 2; i++) {
        if constexpr (BYTES == 1) {
            limb[0][i] = w.v[i];
        } else {
            const u32 a = HEADROOM ? min_u16x2(w.v[2 * i], valid) : w.v[2 * i] & valid;
            const u32 b = HEADROOM ? min_u16x2(w.v[2 * i + 1], valid) : w.v[2 * i + 1] & valid;

            limb[0][i] = prmt(a, b, 0x6420);
            limb[1][i] = prmt(a, b, 0x7531);
        }
    }
}

/* Byte low and the next of four values, each gathered into one word. */
DEV void gather_bytes(u32 &first, u32 &second, u32 a, u32 b, u32 c, u32 d, int low)
{
    u32 ab = prmt(a, b, 0x5140 + 0x1111 * low), cd = prmt(c, d, 0x5140 + 0x1111 * low);

    first = prmt(ab, cd, 0x5410);
    second = prmt(ab, cd, 0x7632);
}

/*
 * A lane's four samples of the upper or lower half of a cell, from results as [set][register].
 * A byte is taken from the top of its word, and a 16-bit sample from the bottom.
 */
template <int BYTES>
DEV Words<BYTES> pack_results(const u32 (*v)[4], int half)
{
    const int pick = BYTES == 1 ? 0x73 : 0x5410;
    const u32 left = prmt(v[0][2 * half], v[0][2 * half + 1], pick);
    const u32 right = prmt(v[1][2 * half], v[1][2 * half + 1], pick);

    if constexpr (BYTES == 1)
        return { { prmt(left, right, 0x5410) } };
    else
        return { { left, right } };
}

/* Stores 32x16 results of a column pass, as [cell][set][register]. */
template <int BYTES>
DEV void store_results(const Plane &p, int x, int y, u32 (*v)[2][4])
{
    const int t = lane_index() & 3;

    UNROLL
    for (int half = 0; half < 2; half++) {
        const int row = y + (lane_index() >> 2) + 8 * half;
        const Words<BYTES> left = pack_results<BYTES>(v[0], half);
        const Words<BYTES> right = pack_results<BYTES>(v[1], half);

        if constexpr (BYTES == 1) {
            /* Neighbours trade a word, so that four lanes fill a sector of 32 bytes. */
            const u32 a = left.v[0], b = right.v[0];
            const u32 got = shfl(t & 1 ? a : b, thread_index() ^ 1);

            store_pixels<2>(p, x + 4 * t + 12 * (t & 1), row,
                            { { t & 1 ? got : a, t & 1 ? b : got } });
        } else {
            store_pixels(p, x + 8 * t, row, left);
            store_pixels(p, x + 8 * t + 32, row, right);
        }
    }
}

#endif /* LFV_CUDA_CONVOLVE_MMA_CUH */
