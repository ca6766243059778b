/*
 * Separable convolution on the tensor cores with both passes fused, for few taps.
 * mma.cuh has the method and the lanes. The row pass stays in registers, and one tile in shared
 * memory serves any number of outputs.
 *
 *             halo |  warp 0   |  warp 1   |  warp 2   |  warp 3   | halo
 *     group 0      | cell cell | cell cell | cell cell | cell cell |       A group is 16 rows.
 *     group 1      | cell cell |     :     |     :     |     :     |
 *        :         0           32          64          96          128 samples
 *
 * A warp walks down its 32 columns. It makes the row pass of each group, and then the column pass
 * over the last groups, two for each k-step.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "mma.cuh"

static_assert(LFV_FUSED_W == LFV_FUSED_THREADS, "a warp takes 32 columns");

/* What a kernel is made for: the bytes of a sample, the limbs of taps and mid, and the k-steps. */
template <int BYTES_, int LIMBS_, int ACROSS_, int DOWN_>
struct Shape {
    static const int BYTES = BYTES_, LIMBS = LIMBS_, ACROSS = ACROSS_, DOWN = DOWN_;
    static const int H = LFV_FUSED_H(BYTES, DOWN), ROWS = LFV_FUSED_ROWS(BYTES, DOWN),
                     PITCH = LFV_FUSED_PITCH(BYTES, ACROSS);
    static const int STAGE = LFV_FUSED_TILE(BYTES, ACROSS, DOWN); /* where the stage starts */
    static const bool STAGED = LFV_FUSED_STAGED(BYTES, DOWN);
};

/* A lane's part of a cell after the row pass: for each set of columns, a word for each limb. */
template <int LIMBS>
struct MidCell {
    u32 limb[2][LIMBS];
};

/* A warp's two cells of 16 rows. */
template <int LIMBS>
struct MidGroup {
    MidCell<LIMBS> cell[2];
};

/* The fragments of both passes, as [k-step][limb]. */
template <class S>
struct Taps {
    Words<4> across[S::ACROSS][S::LIMBS], down[S::DOWN][S::LIMBS];

    METHOD void load(u64 at)
    {
        UNROLL
        for (int i = 0; i < S::LIMBS * S::ACROSS; i++)
            across[i / S::LIMBS][i % S::LIMBS] = load_fragment(at, i);
        UNROLL
        for (int i = 0; i < S::LIMBS * S::DOWN; i++)
            down[i / S::LIMBS][i % S::LIMBS] = load_fragment(at, S::LIMBS * S::ACROSS + i);
    }
};

/* Adds the products of those limbs of taps and samples that count 256^power times. */
template <int N, int TAP_LIMBS, int LIMBS>
DEV void add_power(u32 *sum, const Words<4> (&taps)[N][TAP_LIMBS], const u32 (&limb)[N][LIMBS][2],
                   int power)
{
    UNROLL
    for (int i = 0; i < TAP_LIMBS * N; i++) {
        const int k = i / TAP_LIMBS, tap_limb = i % TAP_LIMBS, own_limb = power - tap_limb;

        if (own_limb >= 0 && own_limb < LIMBS)
            mma_u8(sum, taps[k][tap_limb], limb[k][own_limb][0], limb[k][own_limb][1]);
    }
}

/*
 * Taps of two limbs times samples, plus round. Horner's rule lets all powers of 256 share four
 * registers, whose sums wrap as unsigned ones do.
 */
template <int N, int LIMBS>
DEV void fir(u32 *sum, const Words<4> (&taps)[N][2], const u32 (&limb)[N][LIMBS][2], u32 round)
{
    UNROLL
    for (int power = LIMBS; power >= 0; power--) {
        UNROLL
        for (int i = 0; i < 4; i++)
            sum[i] = power == LIMBS ? 0 : sum[i] * 256 + (power ? 0 : round);
        add_power(sum, taps, limb, power);
    }
}

/*
 * Taps of three limbs times samples, rounded and shifted. The two highest powers go by Horner's
 * rule. The others are carried upwards, and drop a byte each time, which the shift would drop too.
 */
template <int N, int LIMBS>
DEV void wide_fir(u32 *out, const Words<4> (&taps)[N][3], const u32 (&limb)[N][LIMBS][2], int shift)
{
    const int DROPPED = 8 * (LIMBS - 1);
    const u64 round = 1ull << (shift - 1);
    u32 low[4], high[4];

    UNROLL
    for (int power = 0; power < LIMBS; power++) {
        UNROLL
        for (int i = 0; i < 4; i++)
            low[i] = power ? low[i] >> 8 : (u32)round % (1 << DROPPED);
        add_power(low, taps, limb, power);
    }
    UNROLL
    for (int power = LIMBS + 1; power >= LIMBS; power--) {
        UNROLL
        for (int i = 0; i < 4; i++)
            high[i] = power > LIMBS ? 0 : high[i] * 256;
        add_power(high, taps, limb, power);
    }
    UNROLL
    for (int i = 0; i < 4; i++)
        out[i] =
            ((u64)high[i] * 256 + (low[i] + (u32)(round >> DROPPED))) >> ((shift - DROPPED) & 31);
}

/* The row pass of one cell. */
template <class S, bool HEADROOM>
DEV void filter_rows(MidCell<S::LIMBS> &mid, int offset, const Taps<S> &taps, int shift, u32 valid)
{
    u32 value[2][4];

    UNROLL
    for (int half = 0; half < 2; half++) {
        u32 limb[S::ACROSS][S::BYTES][2];

        UNROLL
        for (int c = 0; c < S::ACROSS; c++)
            read_limbs<S::BYTES, HEADROOM>(limb[c],
                                           offset + 8 * half * S::PITCH + 32 * c * S::BYTES, valid);
        if constexpr (S::LIMBS == 3) {
            wide_fir(value[half], taps.across, limb, shift);
        } else {
            fir(value[half], taps.across, limb, 1 << (shift - 1));
            UNROLL
            for (int i = 0; i < 4; i++)
                value[half][i] >>= S::BYTES == 1 ? 0 : shift;
        }
    }
    UNROLL
    for (int s = 0; s < 2; s++) {
        const u32 *upper = &value[0][2 * s], *lower = &value[1][2 * s];
        u32 unused;

        gather_bytes(mid.limb[s][0], mid.limb[s][1], upper[0], upper[1], lower[0], lower[1],
                     S::BYTES == 1);
        if constexpr (S::LIMBS == 3)
            gather_bytes(mid.limb[s][2], unused, upper[0], upper[1], lower[0], lower[1], 2);
    }
}

/* The column pass of one set of 8 columns of one cell, from two groups of 16 rows a k-step. */
template <class S>
DEV void filter_columns(u32 *out, const MidGroup<S::LIMBS> *groups, int cell, int set,
                        const Taps<S> &taps, int shift, int low_bits)
{
    u32 limb[S::DOWN][S::LIMBS][2]; /* [k-step][limb][its upper or lower 16 rows] */

    UNROLL
    for (int group = 0; group < 2 * S::DOWN; group++) {
        UNROLL
        for (int i = 0; i < S::LIMBS; i++)
            limb[group / 2][i][group % 2] = groups[group].cell[cell].limb[set][i];
    }
    if constexpr (S::LIMBS == 3)
        wide_fir(out, taps.down, limb, shift);
    else
        fir(out, taps.down, limb, 1u << (shift - 1));
    UNROLL
    for (int i = 0; i < 4 && S::BYTES == 2; i++)
        out[i] = (S::LIMBS == 3 ? out[i] : out[i] >> shift) << low_bits;
}

/*
 * A warp takes 32 columns down the tile. The loop must be unrolled: ptxas 13.0 loses fragments
 * that are carried around a loop when registers are short.
 */
template <class S, bool HEADROOM>
DEV void filter_strip(const LFVKernelFrame &f, const LFVFusedArgs::LFVFusedOutput &output,
                      const Plane &p, const Taps<S> &taps, int x, int y)
{
    const int BYTES = S::BYTES, GROUPS = S::ROWS / 16;
    const int row_shift = BYTES == 1 ? 8 : output.row_shift + f.shift,
              column_shift = BYTES == 1 ? 24 : output.column_shift;
    const int offset = lane_offset<BYTES>(S::PITCH) + (8 + 32 * warp_index()) * BYTES;
    MidGroup<S::LIMBS> mid[GROUPS];

    static_assert(GROUPS * 16 == S::ROWS, "a tile is whole groups");

    UNROLL
    for (int group = 0; group < GROUPS; group++) {
        const int oldest = group - (2 * S::DOWN - 1);
        u32 out[2][2][4]; /* [cell][set][register] */

        UNROLL
        for (int cell = 0; cell < 2; cell++)
            filter_rows<S, HEADROOM>(mid[group].cell[cell],
                                     offset + 16 * (group * S::PITCH + cell * BYTES), taps,
                                     row_shift, f.valid);
        if (oldest < 0)
            continue;
        UNROLL
        for (int i = 0; i < 4; i++)
            filter_columns(out[i / 2][i % 2], mid + oldest, i / 2, i % 2, taps, column_shift,
                           f.shift);
        if constexpr (S::STAGED) {
            UNROLL
            for (int i = 0; i < 4; i++) {
                const int row = 16 * oldest + 8 * (i % 2) + (lane_index() >> 2);
                const int column = 32 * warp_index() + 16 * (i / 2) + 4 * (lane_index() & 3);

                shared<Words<1>>(S::STAGE + row * LFV_FUSED_STAGE_PITCH + column) =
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

template <class S, bool HEADROOM>
DEV void mma_fused(const LFVFusedArgs &a)
{
    const int layer = plane_layer(a.frame), W = LFV_FUSED_W * S::BYTES,
              HALO = 16 * S::ACROSS * S::BYTES;
    Plane p = own_plane(a.frame);
    const int x = block_x() * W, y = (block_y() - p.first_row) * S::H, reach = a.reach[layer];
    Taps<S> taps;

    prefetch_pixels<LFV_FUSED_THREADS, W, S::H>(p, x, y);
    taps.load(a.output[0][layer].taps);
    const Tile tile = { x - HALO, y - LFV_FUSED_REACH(S::DOWN), S::PITCH,
                        S::ROWS,  LFV_MAX(x, p.x0) - reach,     LFV_MIN(x + W, p.x1) + reach };

    if (is_whole(p, tile.x, W + 2 * HALO) && tile.y >= 0 && tile.y + S::ROWS <= p.h) {
        wait_and_load_inner_tile<W + 2 * HALO, S::ROWS>(p, tile);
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
        p.dst = a.output[i][layer].dst + a.frame.batch.dst[block_z()];
        if constexpr (S::STAGED) {
            if (i)
                syncthreads();
            filter_strip<S, HEADROOM>(a.frame, a.output[i][layer], p, taps, 0, 0);
            syncthreads();
            UNROLL
            for (int r = 0; r < S::H; r += 16) {
                const int t = opt_barrier(thread_index()), row = r + t / 8, column = t % 8 * 16;

                store_pixels(p, x + column, y + row,
                             shared<Words<4>>(S::STAGE + row * LFV_FUSED_STAGE_PITCH + column));
            }
        } else {
            const int own = opt_barrier(x + 32 * S::BYTES * warp_index());

            filter_strip<S, HEADROOM>(a.frame, a.output[i][layer], p, taps, own, opt_barrier(y));
        }
    }
}

#define FUSED(Sample, limbs, across, down, blocks)                               \
    KERNEL_WITH_OCCUPANCY(LFV_FUSED_THREADS, blocks)                             \
    mma_fused_##Sample##_limbs##limbs##_k##across##x##down(const LFVFusedArgs a) \
    {                                                                            \
        typedef Shape<sizeof(Sample), limbs, across, down> S;                    \
                                                                                 \
        if (sizeof(Sample) == 2 && has_headroom(a.frame))                        \
            mma_fused<S, true>(a);                                               \
        else                                                                     \
            mma_fused<S, false>(a);                                              \
    }

FUSED(u8, 2, 1, 1, 8)
FUSED(u8, 2, 2, 1, 7) /* interleaved channels reach further across */
FUSED(u8, 2, 2, 2, 4)
FUSED(u8, 2, 3, 3, 2)
FUSED(u16, 2, 1, 1, 6)
FUSED(u16, 2, 2, 2, 3)
FUSED(u16, 3, 1, 1, 4)
FUSED(u16, 3, 2, 2, 2)
