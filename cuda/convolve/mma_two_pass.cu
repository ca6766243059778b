/*
 * Separable convolution on the tensor cores in two passes, for any number of taps of up to 24
 * unsigned bits. mma.cuh has the method and the lanes.
 *
 *     rows                                    columns
 *     | warp 0 | warp 1 | ... | warp 7 |      | cell cell |  warp 0
 *     |  cell  |  cell  |     |  cell  |      | cell cell |  warp 1
 *     |  cell  |  cell  |     |  cell  |      :           :  (8 warps)
 *     0        16                     128     0          32 samples
 *
 * A warp has two cells, and goes through the k-steps in segments that fit in shared memory.
 *
 * Between the passes a cell waits in global memory (mid), limb by limb and in the order of the
 * lanes, so each lane stores and loads 8 bytes in a row.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "mma.cuh"

static_assert(LFV_MMA_W == LFV_PASS_THREADS / 32 * 16 && LFV_MMA_H == 2 * 16, "the row pass");
static_assert(LFV_MMA_COLUMNS_H == LFV_PASS_THREADS / 32 * 16, "the column pass");

template <int LIMBS>
DEV u64 cell_at(const LFVPassPlane &pass, int column, int group)
{
    return pass.mid + ((u64)group * (pass.mid_pitch / 16) + column) * (LIMBS * LFV_MMA_CELL);
}

/* Sums of like powers of 256, into one number that is rounded and scaled. */
template <int POWERS>
DEV u32 join_limbs(const u32 (*sum)[4], int i, u64 round, int shift)
{
    UNROLL
    for (int k = 0; k < POWERS; k++)
        round += (u64)sum[k][i] << 8 * k;
    return round >> shift;
}

/* A warp takes 16 columns of the block's 32 rows. */
template <int BYTES, int LIMBS, bool HEADROOM>
DEV void filter_rows(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame), PITCH = LFV_MMA_PITCH * BYTES;
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int x = (a.strip + block_x() * LFV_MMA_W) * BYTES, tile_y = block_y() - p.first_row;
    const int left = pass.row.anchor << p.log2_pixel, start = x - LFV_ALIGN(left, 16 * BYTES);
    const int end =
        LFV_MIN(x + LFV_MMA_W * BYTES, p.x1) - left + ((pass.row.count - 1) << p.log2_pixel);
    u32 sum[4][BYTES + LIMBS - 1][4] = {};

    pdl_wait();
    if (x >= p.x1)
        return;
    NO_UNROLL
    for (int first = 0; first < pass.row.k_steps; first += LFV_MMA_SEGMENT) {
        const int count = LFV_MIN(LFV_MMA_SEGMENT, pass.row.k_steps - first);
        const int from = start + 32 * BYTES * first;

        if (first)
            syncthreads();
        load_tile<LFV_PASS_THREADS>(p, a.frame.border,
                                    { from, opt_barrier(tile_y * LFV_MMA_H - pass.column.anchor),
                                      PITCH, LFV_MMA_H, opt_barrier(LFV_MAX(from, x - left)),
                                      LFV_MIN(from + (LFV_MMA_W - 16 + 32 * count) * BYTES, end) });
        NO_UNROLL
        for (int c = 0; c < count; c++) {
            const int offset = lane_offset<BYTES>(PITCH) + (16 * warp_index() + 32 * c) * BYTES;
            Words<4> taps[LIMBS];

            UNROLL
            for (int k = 0; k < LIMBS; k++)
                taps[k] = load_fragment(pass.row.taps, LIMBS * (first + c) + k);
            UNROLL
            for (int r = 0; r < 4; r++) {
                u32 limb[BYTES][2];

                read_limbs<BYTES, HEADROOM>(limb, offset + 8 * r * PITCH, a.frame.valid);
                UNROLL
                for (int i = 0; i < LIMBS * BYTES; i++)
                    mma_u8(sum[r][i / LIMBS + i % LIMBS], taps[i % LIMBS], limb[i / LIMBS][0],
                           limb[i / LIMBS][1]);
            }
        }
    }
    UNROLL
    for (int group = 0; group < 2; group++) {
        const u64 cell =
            cell_at<LIMBS>(pass, block_x() * (LFV_MMA_W / 16) + warp_index(), 2 * tile_y + group);
        Words<2> limb[4];

        UNROLL
        for (int s = 0; s < 2; s++) {
            u32 v[4];

            UNROLL
            for (int i = 0; i < 4; i++)
                v[i] = join_limbs<BYTES + LIMBS - 1>(sum[2 * group + i / 2], 2 * s + i % 2,
                                                     pass.row.round << a.frame.shift,
                                                     pass.row.shift + a.frame.shift);
            gather_bytes(limb[0].v[s], limb[1].v[s], v[0], v[1], v[2], v[3], 0);
            gather_bytes(limb[2].v[s], limb[3].v[s], v[0], v[1], v[2], v[3], 2);
        }
        UNROLL
        for (int k = 0; k < LIMBS; k++)
            store_words(cell + LFV_MMA_CELL * k + 8 * lane_index(), limb[k]);
    }
}

/* Brings the block's two cells of these groups into shared memory. */
template <int LIMBS>
DEV void load_cells(const LFVPassPlane &pass, int first, int count)
{
    const int CHUNKS = 2 * LIMBS * LFV_MMA_CELL / 16;

    NO_UNROLL
    for (int i = thread_index(); i < CHUNKS * LFV_MIN(count, pass.mid_rows / 16 - first);
         i += LFV_PASS_THREADS)
        cp_async_16(shared_address(16 * i),
                    cell_at<LIMBS>(pass, 2 * block_x(), first + i / CHUNKS) + 16 * (i % CHUNKS));
    cp_async_wait_all();
    syncthreads();
}

/* A warp takes 32x16 samples. A block's warps stand above each other, and share their cells. */
template <int BYTES, int LIMBS>
DEV void filter_columns(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame), CELL = LIMBS * LFV_MMA_CELL;
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int x = (a.strip + block_x() * LFV_MMA_COLUMNS_W) * BYTES,
              y = (block_y() - p.first_row) * LFV_MMA_COLUMNS_H;
    u32 sum[4][2 * LIMBS - 1][4] = {}, out[2][2][4];

    pdl_wait();
    if (x >= p.x1)
        return;
    NO_UNROLL
    for (int first = 0; first < pass.column.k_steps; first += LFV_MMA_SEGMENT) {
        const int count = LFV_MIN(LFV_MMA_SEGMENT, pass.column.k_steps - first);

        if (first)
            syncthreads();
        load_cells<LIMBS>(pass, y / 16 + 2 * first, LFV_MMA_GROUPS(count));
        NO_UNROLL
        for (int c = 0; c < count; c++) {
            const int cells = 2 * CELL * (warp_index() + 2 * c) + 8 * lane_index();
            Words<4> taps[LIMBS];

            UNROLL
            for (int k = 0; k < LIMBS; k++)
                taps[k] = load_fragment(pass.column.taps, LIMBS * (first + c) + k);
            UNROLL
            for (int k = 0; k < 2 * LIMBS; k++) {
                const Words<2> above = shared<Words<2>>(cells + LFV_MMA_CELL * k);
                const Words<2> below = shared<Words<2>>(cells + LFV_MMA_CELL * k + 2 * CELL);

                UNROLL
                for (int i = 0; i < 2 * LIMBS; i++)
                    mma_u8(sum[k / LIMBS * 2 + i % 2][k % LIMBS + i / 2], taps[i / 2],
                           above.v[i % 2], below.v[i % 2]);
            }
        }
    }
    UNROLL
    for (int i = 0; i < 16; i++)
        out[i / 8][i / 4 % 2][i % 4] =
            join_limbs<2 * LIMBS - 1>(sum[i / 4], i % 4, pass.column.round, pass.column.shift)
            << (BYTES == 1 ? 24 : a.frame.shift);
    store_results<BYTES>(p, x, y + 16 * warp_index(), out);
}

#define TWO_PASS(Sample, n)                               \
    KERNEL_WITH_OCCUPANCY(LFV_PASS_THREADS, 5 - (n))      \
    mma_rows_##Sample##_limbs##n(const LFVPassArgs a)     \
    {                                                     \
        if (sizeof(Sample) == 2 && has_headroom(a.frame)) \
            filter_rows<sizeof(Sample), n, true>(a);      \
        else                                              \
            filter_rows<sizeof(Sample), n, false>(a);     \
    }                                                     \
    KERNEL_WITH_OCCUPANCY(LFV_PASS_THREADS, 5 - (n))      \
    mma_columns_##Sample##_limbs##n(const LFVPassArgs a)  \
    {                                                     \
        filter_columns<sizeof(Sample), n>(a);             \
    }

TWO_PASS(u8, 2)
TWO_PASS(u16, 2)
TWO_PASS(u16, 3)
