/*
 * Kernels of any length with taps of up to 24 unsigned bits, in two passes on the matrix units.
 * Between the passes each lane's digits wait in global memory, in the order of the lanes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "mma.cuh"

/* A cell is 16x16 samples, digit by digit. */
template <int DIGITS>
DEV u64 cell_at(const LFVPassPlane &pass, int column, int group)
{
    return pass.mid + ((u64)group * (pass.mid_pitch / 16) + column) * (DIGITS * LFV_BANDED_CELL);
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
template <int BYTES, int DIGITS>
DEV void filter_rows(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame), PITCH = LFV_BANDED_PITCH * BYTES;
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int x = (a.strip + block_x() * LFV_BANDED_W) * BYTES, band = block_y() - p.first_row;
    const int left = pass.row.anchor << p.log2_pixel, start = x - LFV_ALIGN(left, 16 * BYTES);
    const int end =
        LFV_MIN(x + LFV_BANDED_W * BYTES, p.x1) - left + ((pass.row.count - 1) << p.log2_pixel);
    u32 sum[4][BYTES + DIGITS - 1][4] = {};

    pdl_wait();
    if (x >= p.x1)
        return;
    NO_UNROLL
    for (int first = 0; first < pass.row.chunks; first += LFV_BANDED_SEGMENT) {
        const int count = LFV_MIN(LFV_BANDED_SEGMENT, pass.row.chunks - first);
        const int from = start + 32 * BYTES * first;

        if (first)
            syncthreads();
        load_tile<LFV_PASS_THREADS>(
            p, a.frame.border,
            { from, opt_barrier(band * LFV_BANDED_H - pass.column.anchor), PITCH, LFV_BANDED_H,
              opt_barrier(LFV_MAX(from, x - left)),
              LFV_MIN(from + (LFV_BANDED_W - 16 + 32 * count) * BYTES, end) });
        NO_UNROLL
        for (int c = 0; c < count; c++) {
            const int offset = lane_offset<BYTES>(PITCH) + (16 * warp_index() + 32 * c) * BYTES;
            Words<4> taps[DIGITS];

            UNROLL
            for (int k = 0; k < DIGITS; k++)
                taps[k] = load_fragment(pass.row.taps, DIGITS * (first + c) + k);
            UNROLL
            for (int r = 0; r < 4; r++) {
                u32 digit[BYTES][2];

                read_digits<BYTES>(digit, offset + 8 * r * PITCH, a.frame.valid);
                UNROLL
                for (int i = 0; i < DIGITS * BYTES; i++)
                    mma_u8(sum[r][i / DIGITS + i % DIGITS], taps[i % DIGITS], digit[i / DIGITS][0],
                           digit[i / DIGITS][1]);
            }
        }
    }
    UNROLL
    for (int group = 0; group < 2; group++) {
        const u64 cell =
            cell_at<DIGITS>(pass, block_x() * (LFV_BANDED_W / 16) + warp_index(), 2 * band + group);
        Words<2> digit[4];

        UNROLL
        for (int s = 0; s < 2; s++) {
            u32 v[4];

            UNROLL
            for (int i = 0; i < 4; i++)
                v[i] = combine<BYTES + DIGITS - 1>(sum[2 * group + i / 2], 2 * s + i % 2,
                                                   pass.row.round << a.frame.shift,
                                                   pass.row.shift + a.frame.shift);
            gather_bytes(digit[0].v[s], digit[1].v[s], v[0], v[1], v[2], v[3], 0);
            gather_bytes(digit[2].v[s], digit[3].v[s], v[0], v[1], v[2], v[3], 2);
        }
        UNROLL
        for (int k = 0; k < DIGITS; k++)
            store_words(cell + LFV_BANDED_CELL * k + 8 * lane_index(), digit[k]);
    }
}

/* Brings the block's two cells of these groups into shared memory. */
template <int DIGITS>
DEV void load_cells(const LFVPassPlane &pass, int first, int count)
{
    const int CHUNKS = 2 * DIGITS * LFV_BANDED_CELL / 16;

    NO_UNROLL
    for (int i = thread_index(); i < CHUNKS * LFV_MIN(count, pass.mid_rows / 16 - first);
         i += LFV_PASS_THREADS)
        cp_async_16(shared_address(16 * i),
                    cell_at<DIGITS>(pass, 2 * block_x(), first + i / CHUNKS) + 16 * (i % CHUNKS));
    cp_async_wait_all();
    syncthreads();
}

/* A warp takes 32x16 samples. A block's warps stand above each other, and share their cells. */
template <int BYTES, int DIGITS>
DEV void filter_columns(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame), CELL = DIGITS * LFV_BANDED_CELL;
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int x = (a.strip + block_x() * LFV_BANDED_COLUMNS_W) * BYTES,
              y = (block_y() - p.first_row) * LFV_BANDED_COLUMNS_H;
    u32 sum[4][2 * DIGITS - 1][4] = {}, out[2][2][4];

    pdl_wait();
    if (x >= p.x1)
        return;
    NO_UNROLL
    for (int first = 0; first < pass.column.chunks; first += LFV_BANDED_SEGMENT) {
        const int count = LFV_MIN(LFV_BANDED_SEGMENT, pass.column.chunks - first);

        if (first)
            syncthreads();
        load_cells<DIGITS>(pass, y / 16 + 2 * first, LFV_BANDED_GROUPS(count));
        NO_UNROLL
        for (int c = 0; c < count; c++) {
            const int cells = 2 * CELL * (warp_index() + 2 * c) + 8 * lane_index();
            Words<4> taps[DIGITS];

            UNROLL
            for (int k = 0; k < DIGITS; k++)
                taps[k] = load_fragment(pass.column.taps, DIGITS * (first + c) + k);
            UNROLL
            for (int k = 0; k < 2 * DIGITS; k++) {
                const Words<2> above = shared<Words<2>>(cells + LFV_BANDED_CELL * k);
                const Words<2> below = shared<Words<2>>(cells + LFV_BANDED_CELL * k + 2 * CELL);

                UNROLL
                for (int i = 0; i < 2 * DIGITS; i++)
                    mma_u8(sum[k / DIGITS * 2 + i % 2][k % DIGITS + i / 2], taps[i / 2],
                           above.v[i % 2], below.v[i % 2]);
            }
        }
    }
    UNROLL
    for (int i = 0; i < 16; i++)
        out[i / 8][i / 4 % 2][i % 4] =
            combine<2 * DIGITS - 1>(sum[i / 4], i % 4, pass.column.round, pass.column.shift)
            << (BYTES == 1 ? 24 : a.frame.shift);
    store_results<BYTES>(p, x, y + 16 * warp_index(), out);
}

#define BANDED(bytes, digits)                              \
    KERNEL_WITH_OCCUPANCY(LFV_PASS_THREADS, 5 - (digits))  \
    banded_rows_##bytes##_##digits(const LFVPassArgs a)    \
    {                                                      \
        filter_rows<bytes, digits>(a);                     \
    }                                                      \
    KERNEL_WITH_OCCUPANCY(LFV_PASS_THREADS, 5 - (digits))  \
    banded_columns_##bytes##_##digits(const LFVPassArgs a) \
    {                                                      \
        filter_columns<bytes, digits>(a);                  \
    }

BANDED(1, 2)
BANDED(2, 2)
BANDED(2, 3)
