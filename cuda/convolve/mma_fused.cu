/*
 * Short kernels of 16-bit taps: both passes in registers, any number of them from one tile.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "mma.cuh"

#define STAGE LFV_BLUR_TILE(1, 1) /* where the stage starts */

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

/*
 * Taps of two digits times samples of DIGITS, plus round. Horner's rule lets all powers of 256
 * share four registers, whose sums wrap as unsigned ones do.
 */
template <int DIGITS, int N>
DEV void weigh(u32 *sum, const Words<4> (*taps)[2], const u32 (*digit)[DIGITS][2], u32 round)
{
    UNROLL
    for (int power = DIGITS; power >= 0; power--) {
        UNROLL
        for (int i = 0; i < 4; i++)
            sum[i] = power == DIGITS ? 0 : sum[i] * 256 + (power ? 0 : round);
        UNROLL
        for (int i = 0; i < 2 * N; i++) {
            const int c = i / 2, tap = i % 2, d = power - tap;

            if (d >= 0 && d < DIGITS)
                mma_u8(sum, taps[c][tap], digit[c][d][0], digit[c][d][1]);
        }
    }
}

/* The row pass of 16x16 samples, as mid[set][digit]. */
template <int BYTES, int N>
DEV void filter_rows(u32 (*mid)[2], int offset, const Words<4> (*taps)[2], int bits, u32 valid)
{
    const int PITCH = LFV_BLUR_PITCH(BYTES, N);
    u32 value[2][4];

    UNROLL
    for (int half = 0; half < 2; half++) {
        u32 digit[N][BYTES][2];

        UNROLL
        for (int c = 0; c < N; c++)
            read_digits<BYTES>(digit[c], offset + 8 * half * PITCH + 32 * c * BYTES, valid);
        weigh<BYTES, N>(value[half], taps, digit, 1 << (bits - 1));
        UNROLL
        for (int i = 0; i < 4; i++)
            value[half][i] >>= BYTES == 1 ? 0 : bits;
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
    u32 digit[N][2][2];

    UNROLL
    for (int i = 0; i < 4 * N; i++)
        digit[i / 4][i % 2][i / 2 % 2] = mid[i / 2][tile][set][i % 2];
    weigh<2, N>(out, taps.down, digit, 1u << (31 - depth));
    UNROLL
    for (int i = 0; i < 4; i++)
        out[i] = BYTES == 1 ? out[i] : out[i] >> (32 - depth) << shift;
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
        if constexpr (LFV_BLUR_STAGED(BYTES, N)) {
            UNROLL
            for (int i = 0; i < 4; i++) {
                const int row = 16 * oldest + 8 * (i % 2) + (lane_index() >> 2);
                const int column = 32 * warp_index() + 16 * (i / 2) + 4 * (lane_index() & 3);

                shared<Words<1>>(STAGE + row * LFV_BLUR_STAGE_PITCH + column) =
                    pack_results<1>(out[i / 2], i % 2);
            }
        } else {
            store_results<BYTES>(p, x, y + 16 * oldest, out);
        }
    }
}

/*
 * pdl_wait() and load_tile() for a tile of W bytes and H rows that lies in whole chunks of the
 * picture. With its size known, next to nothing stands between the wait and the first load.
 */
template <int W, int H>
DEV void wait_and_load_inner_tile(const Plane &p, const Tile &t)
{
    const int STEP = LFV_BLUR_THREADS / (W / 16);
    const int row = (u32)thread_index() / (W / 16), x = 16 * thread_index() - row * W;
    const u32 to = shared_address(row * t.pitch + x);
    u64 from = src_at(p, t.x + x, t.y + row);

    pdl_wait();
    if (row < STEP) {
        UNROLL
        for (int i = 0; i < H; i += STEP, from += (int64_t)STEP * p.src_pitch)
            if (i + STEP <= H || i + row < H)
                cp_async_16(to + i * t.pitch, from);
    }
    cp_async_wait_all();
    syncthreads();
}

template <int BYTES, int N>
DEV void blur(const LFVBlurArgs &a)
{
    const int layer = plane_layer(a.frame), W = LFV_BLUR_W * BYTES;
    Plane p = a.frame.plane[layer];
    const int x = block_x() * W, y = (block_y() - p.first_row) * LFV_BLUR_H(BYTES, N),
              reach = a.reach[layer];
    Taps<N> taps;

    prefetch_pixels<LFV_BLUR_THREADS, W, LFV_BLUR_H(BYTES, N)>(p, x, y);
    taps.load(a.output[0][layer].taps);
    const int ROWS = LFV_BLUR_ROWS(BYTES, N), SPAN = W + 32 * N * BYTES;
    const Tile tile = { x - 16 * N * BYTES,       y - LFV_BLUR_REACH(N),
                        LFV_BLUR_PITCH(BYTES, N), ROWS,
                        LFV_MAX(x, p.x0) - reach, LFV_MIN(x + W, p.x1) + reach };

    if (is_whole(p, tile.x, SPAN) && tile.y >= 0 && tile.y + ROWS <= p.h) {
        wait_and_load_inner_tile<SPAN, ROWS>(p, tile);
    } else {
        pdl_wait();
        if (x >= p.x1)
            return;
        load_tile<LFV_BLUR_THREADS>(p, a.frame.border, tile);
    }
    NO_UNROLL
    for (int i = 0; i < a.nb_outputs; i++) {
        if (i)
            taps.load(a.output[i][layer].taps);
        p.dst = a.output[i][layer].dst;
        if constexpr (LFV_BLUR_STAGED(BYTES, N)) {
            if (i)
                syncthreads();
            filter_strip<BYTES, N>(a.frame, p, taps, 0, 0);
            syncthreads();
            UNROLL
            for (int r = 0; r < LFV_BLUR_H(1, 1); r += 16) {
                const int t = opt_barrier(thread_index()), row = r + t / 8, column = t % 8 * 16;

                store_pixels(p, x + column, y + row,
                             shared<Words<4>>(STAGE + row * LFV_BLUR_STAGE_PITCH + column));
            }
        } else {
            const int own = opt_barrier(x + 32 * BYTES * warp_index());

            filter_strip<BYTES, N>(a.frame, p, taps, own, opt_barrier(y));
        }
    }
}

#define BLUR(bytes, n, blocks)                                                              \
    KERNEL_WITH_OCCUPANCY(LFV_BLUR_THREADS, blocks) blur_##bytes##_##n(const LFVBlurArgs a) \
    {                                                                                       \
        blur<bytes, n>(a);                                                                  \
    }

BLUR(1, 1, 8)
BLUR(1, 2, 4)
BLUR(1, 3, 2)
BLUR(2, 1, 6)
BLUR(2, 2, 3)
