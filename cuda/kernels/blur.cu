/*
 * Short kernels of 16-bit taps: both passes in registers, any number of them from one tile.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "fragments.cuh"

/* Two digits of each of N chunks. */
template <int N>
struct Taps {
    Words<4> across[N][2], down[N][2];

    METHOD void load(u64 at)
    {
        UNROLL
        for (int i = 0; i < 2 * N; i++) {
            across[i / 2][i % 2] = load_fragment(at, i);
            down[i / 2][i % 2] = load_fragment(at, 2 * N + i);
        }
    }
};

/* The row pass of 16x16 samples, as mid[set][digit]. */
template <int BYTES, int N>
DEV void filter_rows(u32 (*mid)[2], int offset, const Words<4> (*taps)[2], int bits, u32 valid)
{
    const int PITCH = LFV_BLUR_PITCH(BYTES, N);
    u32 value[2][4];

    UNROLL
    for (int half = 0; half < 2; half++) {
        const u32 round = 1 << (bits - 1);
        u32 sum[3][4] = { { round, round, round, round } };

        UNROLL
        for (int c = 0; c < N; c++) {
            u32 digit[BYTES][2];

            read_digits<BYTES>(digit, offset + 8 * half * PITCH + 32 * c * BYTES, valid);
            UNROLL
            for (int i = 0; i < 2 * BYTES; i++)
                multiply_matrices(sum[i / 2 + i % 2], taps[c][i % 2], digit[i / 2][0],
                                  digit[i / 2][1]);
        }
        UNROLL
        for (int i = 0; i < 4; i++) {
            u32 total = (sum[2][i] * 256 + sum[1][i]) * 256 + sum[0][i];

            value[half][i] = BYTES == 1 ? total : total >> bits;
        }
    }
    UNROLL
    for (int s = 0; s < 2; s++)
        gather_bytes(mid[s][0], mid[s][1], value[0][2 * s], value[0][2 * s + 1], value[1][2 * s],
                     value[1][2 * s + 1], BYTES == 1);
}

/* The column pass of one set of 8 columns of one tile, from 2 N groups of 16 rows. */
template <int BYTES, int N>
DEV void filter_columns(u32 *out, const u32 (*mid)[2][2][2], int tile, int set, const Taps<N> &taps,
                        int depth, int shift)
{
    const u32 round = 1u << (31 - depth);
    u32 sum[3][4] = { { round, round, round, round } };

    UNROLL
    for (int i = 0; i < 4 * N; i++) {
        const int c = i / 4, tap = i % 2, digit = i / 2 % 2;

        multiply_matrices(sum[tap + digit], taps.down[c][tap], mid[2 * c][tile][set][digit],
                          mid[2 * c + 1][tile][set][digit]);
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
        u32 total = (sum[2][i] * 256 + sum[1][i]) * 256 + sum[0][i];

        out[i] = BYTES == 1 ? total : total >> (32 - depth) << shift;
    }
}

/*
 * A warp takes 32 columns down the tile. The loop must be unrolled: ptxas 13.0 loses fragments
 * that are carried around a loop when registers are short.
 */
template <int BYTES, int N>
DEV void filter_strip(const LFVKernelFrame &f, const Plane &p, const Taps<N> &taps, int x, int y)
{
    const int PITCH = LFV_BLUR_PITCH(BYTES, N), GROUPS = LFV_BLUR_ROWS(BYTES, N) / 16;
    const int depth = BYTES == 1 ? 8 : f.depth, bits = BYTES == 1 ? 8 : depth + f.shift;
    const int offset = lane_offset<BYTES>(PITCH) + (8 + 32 * warp_index()) * BYTES;
    u32 mid[GROUPS][2][2][2];

    UNROLL
    for (int group = 0; group < GROUPS; group++) {
        const int oldest = group - (2 * N - 1);
        u32 out[2][2][4];

        UNROLL
        for (int tile = 0; tile < 2; tile++)
            filter_rows<BYTES, N>(mid[group][tile], offset + 16 * (group * PITCH + tile * BYTES),
                                  taps.across, bits, f.valid);
        if (oldest < 0)
            continue;
        UNROLL
        for (int i = 0; i < 4; i++)
            filter_columns<BYTES>(out[i / 2][i % 2], mid + oldest, i / 2, i % 2, taps, depth,
                                  f.shift);
        store_results<BYTES>(p, x, y + 16 * oldest, out);
    }
}

template <int BYTES, int N>
DEV void blur(const LFVBlurArgs &a)
{
    const int slot = plane_slot(a.frame), W = LFV_BLUR_W * BYTES;
    Plane p = a.frame.plane[slot];
    const int x = block_x() * W, y = (block_y() - p.first_row) * LFV_BLUR_H(BYTES, N),
              reach = a.reach[slot];
    Taps<N> taps;

    taps.load(a.output[0][slot].taps);
    await_turn();
    if (x >= p.x1)
        return;
    load_tile<LFV_BLUR_THREADS>(p, a.frame.border,
                                { x - 16 * N * BYTES, y - LFV_BLUR_REACH(N),
                                  LFV_BLUR_PITCH(BYTES, N), LFV_BLUR_ROWS(BYTES, N),
                                  LFV_MAX(x, p.x0) - reach, LFV_MIN(x + W, p.x1) + reach });
    ROLLED
    for (int i = 0; i < a.nb_outputs; i++) {
        if (i)
            taps.load(a.output[i][slot].taps);
        p.dst = a.output[i][slot].dst;
        filter_strip<BYTES, N>(a.frame, p, taps, afresh(x + 32 * BYTES * warp_index()), afresh(y));
    }
}

#define BLUR(bytes, n, blocks)                                                     \
    DENSE_KERNEL(LFV_BLUR_THREADS, blocks) blur_##bytes##_##n(const LFVBlurArgs a) \
    {                                                                              \
        blur<bytes, n>(a);                                                         \
    }

BLUR(1, 1, 8)
BLUR(1, 2, 4)
BLUR(1, 3, 2)
BLUR(2, 1, 6)
BLUR(2, 2, 3)
