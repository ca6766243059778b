/*
 * Separable convolution on the tensor cores with both passes fused, for few taps of 16 bits.
 * mma.cuh has the method and the lanes. The row pass stays in registers, and one tile in shared
 * memory serves any number of outputs.
 *
 *             halo |  warp 0   |  warp 1   |  warp 2   |  warp 3   | halo
 *     group 0      | cell cell | cell cell | cell cell | cell cell |       A group is 16 rows.
 *     group 1      | cell cell |     :     |     :     |     :     |
 *        :         0           32          64          96          128 samples
 *
 * A warp walks down its 32 columns. It makes the row pass of each group, and then the column pass
 * over the last 2 N groups. N is the number of k-steps.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "mma.cuh"

#define STAGE LFV_FUSED_TILE(1, 1) /* where the stage starts */

static_assert(LFV_FUSED_W == LFV_FUSED_THREADS, "a warp takes 32 columns");

/* A lane's part of a cell after the row pass: for each set of columns, a word for each limb. */
struct MidCell {
    u32 limb[2][2];
};

/* A warp's two cells of 16 rows. */
struct MidGroup {
    MidCell cell[2];
};

/* The fragments of both passes, as [k-step][limb]. */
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
 * Taps of two limbs times samples of LIMBS, plus round. Horner's rule lets all powers of 256
 * share four registers, whose sums wrap as unsigned ones do.
 */
template <int LIMBS, int N>
DEV void fir(u32 *sum, const Words<4> (*taps)[2], const u32 (*limb)[LIMBS][2], u32 round)
{
    UNROLL
    for (int power = LIMBS; power >= 0; power--) {
        UNROLL
        for (int i = 0; i < 4; i++)
            sum[i] = power == LIMBS ? 0 : sum[i] * 256 + (power ? 0 : round);
        UNROLL
        for (int i = 0; i < 2 * N; i++) {
            const int k = i / 2, tap_limb = i % 2, own_limb = power - tap_limb;

            if (own_limb >= 0 && own_limb < LIMBS)
                mma_u8(sum, taps[k][tap_limb], limb[k][own_limb][0], limb[k][own_limb][1]);
        }
    }
}

/* The row pass of one cell. */
template <int BYTES, int N, bool HEADROOM>
DEV void filter_rows(MidCell &mid, int offset, const Words<4> (*taps)[2], int bits, u32 valid)
{
    const int PITCH = LFV_FUSED_PITCH(BYTES, N);
    u32 value[2][4];

    UNROLL
    for (int half = 0; half < 2; half++) {
        u32 limb[N][BYTES][2];

        UNROLL
        for (int c = 0; c < N; c++)
            read_limbs<BYTES, HEADROOM>(limb[c], offset + 8 * half * PITCH + 32 * c * BYTES, valid);
        fir<BYTES, N>(value[half], taps, limb, 1 << (bits - 1));
        UNROLL
        for (int i = 0; i < 4; i++)
            value[half][i] >>= BYTES == 1 ? 0 : bits;
    }
    UNROLL
    for (int s = 0; s < 2; s++)
        gather_bytes(mid.limb[s][0], mid.limb[s][1], value[0][2 * s], value[0][2 * s + 1],
                     value[1][2 * s], value[1][2 * s + 1], BYTES == 1);
}

/* The column pass of one set of 8 columns of one cell, from 2 N groups of 16 rows. */
template <int BYTES, int N>
DEV void filter_columns(u32 *out, const MidGroup *groups, int cell, int set, const Taps<N> &taps,
                        int depth, int shift)
{
    u32 limb[N][2][2]; /* [k-step][limb][its upper or lower 16 rows] */

    UNROLL
    for (int group = 0; group < 2 * N; group++) {
        UNROLL
        for (int i = 0; i < 2; i++)
            limb[group / 2][i][group % 2] = groups[group].cell[cell].limb[set][i];
    }
    fir<2, N>(out, taps.down, limb, 1u << (31 - depth));
    UNROLL
    for (int i = 0; i < 4; i++)
        out[i] = BYTES == 1 ? out[i] : out[i] >> (32 - depth) << shift;
}

/*
 * A warp takes 32 columns down the tile. The loop must be unrolled: ptxas 13.0 loses fragments
 * that are carried around a loop when registers are short.
 */
template <int BYTES, int N, bool HEADROOM>
DEV void filter_strip(const LFVKernelFrame &f, const Plane &p, const Taps<N> &taps, int x, int y)
{
    const int PITCH = LFV_FUSED_PITCH(BYTES, N), GROUPS = LFV_FUSED_ROWS(BYTES, N) / 16;
    const int depth = BYTES == 1 ? 8 : f.depth, bits = BYTES == 1 ? 8 : depth + f.shift;
    const int offset = lane_offset<BYTES>(PITCH) + (8 + 32 * warp_index()) * BYTES;
    MidGroup mid[GROUPS];

    static_assert(GROUPS * 16 == LFV_FUSED_ROWS(BYTES, N), "a tile is whole groups");

    UNROLL
    for (int group = 0; group < GROUPS; group++) {
        const int oldest = group - (2 * N - 1);
        u32 out[2][2][4]; /* [cell][set][register] */

        UNROLL
        for (int cell = 0; cell < 2; cell++)
            filter_rows<BYTES, N, HEADROOM>(mid[group].cell[cell],
                                            offset + 16 * (group * PITCH + cell * BYTES),
                                            taps.across, bits, f.valid);
        if (oldest < 0)
            continue;
        UNROLL
        for (int i = 0; i < 4; i++)
            filter_columns<BYTES>(out[i / 2][i % 2], mid + oldest, i / 2, i % 2, taps, depth,
                                  f.shift);
        if constexpr (LFV_FUSED_STAGED(BYTES, N)) {
            UNROLL
            for (int i = 0; i < 4; i++) {
                const int row = 16 * oldest + 8 * (i % 2) + (lane_index() >> 2);
                const int column = 32 * warp_index() + 16 * (i / 2) + 4 * (lane_index() & 3);

                shared<Words<1>>(STAGE + row * LFV_FUSED_STAGE_PITCH + column) =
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
    const int STEP = LFV_FUSED_THREADS / (W / 16);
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

template <int BYTES, int N, bool HEADROOM>
DEV void mma_fused(const LFVFusedArgs &a)
{
    const int layer = plane_layer(a.frame), W = LFV_FUSED_W * BYTES;
    Plane p = a.frame.plane[layer];
    const int x = block_x() * W, y = (block_y() - p.first_row) * LFV_FUSED_H(BYTES, N),
              reach = a.reach[layer];
    Taps<N> taps;

    prefetch_pixels<LFV_FUSED_THREADS, W, LFV_FUSED_H(BYTES, N)>(p, x, y);
    taps.load(a.output[0][layer].taps);
    const int ROWS = LFV_FUSED_ROWS(BYTES, N), TILE_W = W + 32 * N * BYTES;
    const Tile tile = { x - 16 * N * BYTES,        y - LFV_FUSED_REACH(N),
                        LFV_FUSED_PITCH(BYTES, N), ROWS,
                        LFV_MAX(x, p.x0) - reach,  LFV_MIN(x + W, p.x1) + reach };

    if (is_whole(p, tile.x, TILE_W) && tile.y >= 0 && tile.y + ROWS <= p.h) {
        wait_and_load_inner_tile<TILE_W, ROWS>(p, tile);
    } else {
        pdl_wait();
        if (x >= p.x1)
            return;
        load_tile<LFV_FUSED_THREADS>(p, a.frame.border, tile);
    }
    NO_UNROLL
    for (int i = 0; i < a.nb_outputs; i++) {
        if (i)
            taps.load(a.output[i][layer].taps);
        p.dst = a.output[i][layer].dst;
        if constexpr (LFV_FUSED_STAGED(BYTES, N)) {
            if (i)
                syncthreads();
            filter_strip<BYTES, N, HEADROOM>(a.frame, p, taps, 0, 0);
            syncthreads();
            UNROLL
            for (int r = 0; r < LFV_FUSED_H(1, 1); r += 16) {
                const int t = opt_barrier(thread_index()), row = r + t / 8, column = t % 8 * 16;

                store_pixels(p, x + column, y + row,
                             shared<Words<4>>(STAGE + row * LFV_FUSED_STAGE_PITCH + column));
            }
        } else {
            const int own = opt_barrier(x + 32 * BYTES * warp_index());

            filter_strip<BYTES, N, HEADROOM>(a.frame, p, taps, own, opt_barrier(y));
        }
    }
}

#define FUSED(Sample, k_steps, blocks)                    \
    KERNEL_WITH_OCCUPANCY(LFV_FUSED_THREADS, blocks)      \
    mma_fused_##Sample##_k##k_steps(const LFVFusedArgs a) \
    {                                                     \
        if (sizeof(Sample) == 2 && has_headroom(a.frame)) \
            mma_fused<sizeof(Sample), k_steps, true>(a);  \
        else                                              \
            mma_fused<sizeof(Sample), k_steps, false>(a); \
    }

FUSED(u8, 1, 8)
FUSED(u8, 2, 4)
FUSED(u8, 3, 2)
FUSED(u16, 1, 6)
FUSED(u16, 2, 3)
