/*
 * Kernels of any length with taps of up to 24 unsigned bits, in two passes on the matrix units.
 * Between the passes each lane's digits wait in global memory, in the order of the lanes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "fragments.cuh"

DEV u64 cell_at(const LFVPassPlane &pass, int column, int group)
{
    return pass.mid + ((u64)group * (pass.mid_pitch / 16) + column) * LFV_BANDED_CELL_BYTES +
           8 * lane_index();
}

/* Sums of like powers of 256, into one number that is rounded and scaled. */
template <int POWERS>
DEV u32 combine(const u32 (*sum)[4], int i, u64 round, int shift)
{
    UNROLL
    for (int k = 0; k < POWERS; k++)
        round += (u64)sum[k][i] << 8 * k;
    return round >> shift;
}

/* A warp takes 16 columns of the block's 32 rows. */
template <int BYTES>
DEV void filter_rows(const LFVPassArgs &a)
{
    const int slot = plane_slot(a.frame), PITCH = LFV_BANDED_PITCH * BYTES;
    const Plane p = a.frame.plane[slot];
    const LFVPassPlane pass = a.pass[slot];
    const int x = block_x() * LFV_BANDED_W * BYTES, band = block_y() - p.first_row;
    const int left = pass.row.anchor << p.log2_pixel, start = x - LFV_ALIGN(left, 16 * BYTES);
    const int end = LFV_MIN(x + LFV_BANDED_W * BYTES, p.x1) - left + ((pass.row.count - 1) << p.log2_pixel);
    u32 sum[4][BYTES + 2][4] = {};

    await_turn();
    if (x >= p.x1)
        return;
    for (int first = 0; first < pass.row.chunks; first += LFV_BANDED_SEGMENT) {
        const int count = LFV_MIN(LFV_BANDED_SEGMENT, pass.row.chunks - first);
        const int from = start + 32 * BYTES * first;

        if (first)
            barrier();
        load_tile<LFV_PASS_THREADS>(p, a.frame.border,
                                    { from, band * LFV_BANDED_H - pass.column.anchor, PITCH,
                                      LFV_BANDED_H, LFV_MAX(from, x - left),
                                      LFV_MIN(from + (LFV_BANDED_W - 16 + 32 * count) * BYTES, end) });
        for (int c = 0; c < count; c++) {
            const int offset = lane_offset<BYTES>(PITCH) + (16 * warp_index() + 32 * c) * BYTES;
            Words<4> taps[3];

            UNROLL
            for (int k = 0; k < 3; k++)
                taps[k] = load_fragment(pass.row.taps, 3 * (first + c) + k);
            UNROLL
            for (int r = 0; r < 4; r++) {
                u32 digit[BYTES][2];

                read_digits<BYTES>(digit, offset + 8 * r * PITCH, a.frame.valid);
                UNROLL
                for (int i = 0; i < 3 * BYTES; i++)
                    multiply_matrices(sum[r][i / 3 + i % 3], taps[i % 3], digit[i / 3][0], digit[i / 3][1]);
            }
        }
    }
    UNROLL
    for (int group = 0; group < 2; group++) {
        const u64 cell = cell_at(pass, block_x() * (LFV_BANDED_W / 16) + warp_index(), 2 * band + group);
        Words<2> digit[4];

        UNROLL
        for (int s = 0; s < 2; s++) {
            u32 v[4];

            UNROLL
            for (int i = 0; i < 4; i++)
                v[i] = combine<BYTES + 2>(sum[2 * group + i / 2], 2 * s + i % 2,
                                          pass.row.round << a.frame.shift, pass.row.shift + a.frame.shift);
            gather_bytes(digit[0].v[s], digit[1].v[s], v[0], v[1], v[2], v[3], 0);
            gather_bytes(digit[2].v[s], digit[3].v[s], v[0], v[1], v[2], v[3], 2);
        }
        UNROLL
        for (int k = 0; k < 3; k++)
            store_words(cell + 256 * k, digit[k]);
    }
}

/* A warp takes 32x16 samples. A block's warps stand above each other, and share cells in L1. */
template <int BYTES>
DEV void filter_columns(const LFVPassArgs &a)
{
    const int slot = plane_slot(a.frame);
    const Plane p = a.frame.plane[slot];
    const LFVPassPlane pass = a.pass[slot];
    const int x = block_x() * LFV_BANDED_COLUMNS_W * BYTES;
    const int group = (block_y() - p.first_row) * (LFV_BANDED_COLUMNS_H / 16) + warp_index();
    u32 out[2][2][4];

    await_turn();
    if (x >= p.x1 || 16 * group >= p.h)
        return;
    UNROLL
    for (int m = 0; m < 2; m++) {
        u32 sum[2][5][4] = {};

        for (int c = 0; c < pass.column.chunks; c++) {
            Words<4> taps[3];
            Words<2> above[3], below[3];

            UNROLL
            for (int k = 0; k < 3; k++) {
                taps[k] = load_fragment(pass.column.taps, 3 * c + k);
                above[k] = load_words<2>(cell_at(pass, 2 * block_x() + m, group + 2 * c) + 256 * k);
                below[k] = load_words<2>(cell_at(pass, 2 * block_x() + m, group + 2 * c + 1) + 256 * k);
            }
            UNROLL
            for (int i = 0; i < 18; i++) {
                const int s = i % 2, tap = i / 2 % 3, digit = i / 6;

                multiply_matrices(sum[s][tap + digit], taps[tap], above[digit].v[s], below[digit].v[s]);
            }
        }
        UNROLL
        for (int i = 0; i < 8; i++)
            out[m][i / 4][i % 4] = combine<5>(sum[i / 4], i % 4, pass.column.round, pass.column.shift)
                                   << (BYTES == 1 ? 24 : a.frame.shift);
    }
    store_results<BYTES>(p, x, 16 * group, out);
}

#define BANDED(bytes)                                                     \
    KERNEL(LFV_PASS_THREADS) banded_rows_##bytes(const LFVPassArgs a)     \
    {                                                                     \
        filter_rows<bytes>(a);                                            \
    }                                                                     \
    KERNEL(LFV_PASS_THREADS) banded_columns_##bytes(const LFVPassArgs a)  \
    {                                                                     \
        filter_columns<bytes>(a);                                         \
    }

BANDED(1)
BANDED(2)
