/*
 * Morphology with a disk, a diamond or a cross: any symmetric structuring element whose columns
 * grow towards the middle one. The cost follows its width plus its height, by Horner's scheme.
 *
 * For each of its pixels, a thread keeps the extreme of a column, which grows by a row at both
 * ends, and that of the shape so far. To widen the shape, it takes both neighbours' shapes and its
 * own column. So the outermost columns go in first, and are pushed outwards by those that follow:
 *
 *                                                                c
 *                                   b                          b c b
 *     a      grow and widen:      a b a      and again:      a b c b a
 *                                   b                          b c b
 *                                                                c
 *
 *     byte   0        16           496      512      The lanes at both ends are the halo.
 *     rows   | lane 0 | lane 1 ... | lane 31 |       A warp has LFV_NESTED_ROWS rows.
 *
 * Shared memory holds the rows for LFV_NESTED_STAGE steps of growth: one tile in the first stage,
 * and then one above the block's rows and one below.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "minmax.cuh"

const int ROWS = LFV_NESTED_ROWS, PITCH = LFV_NESTED_PITCH;

static_assert(PITCH == 16 * 32, "a lane has one chunk of a row");

/* The four bytes that start N bytes into low, and go on into high. */
template <int N, class M>
DEV M bytes_from(M low, M high)
{
    const u32 odd = funnel_shift_right(low.odd, high.odd, 16);
    const u32 even = funnel_shift_right(low.even, high.even, 16);
    M out = N == 0 ? low : high;

    if (N == 1 || N == 2 || N == 3) {
        out.odd = N == 1 ? even : N == 2 ? odd : high.even;
        out.even = N == 1 ? low.odd : N == 2 ? even : odd;
    }
    return out;
}

template <int PIXEL, class M>
DEV void widen(M (&shape)[4], const M (&column)[4])
{
    M row[6] = { shape[3], shape[0], shape[1], shape[2], shape[3], shape[0] };

    row[0].odd = shfl(row[0].odd, thread_index() - 1);
    if (PIXEL > 1)
        row[5].odd = shfl(row[5].odd, thread_index() + 1);
    if (M::BYTES == 1)
        row[5].even = shfl(row[5].even, thread_index() + 1);
    if (M::BYTES == 1 && PIXEL > 1)
        row[0].even = shfl(row[0].even, thread_index() - 1);
    UNROLL
    for (int i = 0; i < 4; i++)
        shape[i] = combine(bytes_from<4 - PIXEL>(row[i], row[i + 1]),
                           bytes_from<PIXEL>(row[i + 1], row[i + 2]), column[i]);
}

template <class M>
DEV void grow(M (&column)[4], int above, int below)
{
    const Words<4> a = shared<Words<4>>(above), b = shared<Words<4>>(below);

    UNROLL
    for (int i = 0; i < 4; i++)
        column[i] = combine(column[i], M(a.v[i]), M(b.v[i]));
}

/*
 * Loads the rows for n steps of growth, after those that are done. tile is the block's own rows.
 * Returns where the rows below start in shared memory; those above start it.
 */
DEV int load_stage(const Plane &p, int border, const Tile &tile, int done, int n)
{
    const int below = (done ? tile.rows + n : n) * PITCH;

    NO_UNROLL
    for (int half = 0; half <= !!done; half++) {
        Tile t = tile;

        t.x -= half * below;
        t.y += half ? done : -done - n;
        t.rows += done ? n : 2 * n;
        load_tile<LFV_NESTED_THREADS>(p, border, t);
    }
    return below;
}

/* Steps first to n of a stage, in which this thread's first chunks lie at above and below. */
template <int PIXEL, class M>
DEV void run_stage(M (&shape)[ROWS][4], M (&column)[ROWS][4], const LFVNestedArgs &a, int done,
                   int n, int above, int below)
{
    NO_UNROLL
    for (int k = !!done; k <= n; k++) {
        int columns = a.columns[done + k];

        UNROLL
        for (int r = 0; r < ROWS; r++)
            grow(column[r], above + (r - k) * PITCH, below + (r + k) * PITCH);
        NO_UNROLL
        for (; columns; columns--) {
            UNROLL
            for (int r = 0; r < ROWS; r++)
                widen<PIXEL>(shape[r], column[r]);
        }
    }
}

template <int BYTES, class M>
DEV void nested(const LFVNestedArgs &a)
{
    const Plane p = own_plane(a.frame);
    const int reach = a.reach_x << p.log2_pixel, halo = LFV_ALIGN(reach, 16), w = PITCH - 2 * halo;
    const int x = block_x() * w, y = (block_y() - p.first_row) * LFV_NESTED_H;
    const Tile tile = { x - halo, y, PITCH, LFV_NESTED_H, x - reach, LFV_MIN(x + w, p.x1) + reach };
    const int chunk = 16 * lane_index(), own = ROWS * warp_index() * PITCH + chunk;
    M shape[ROWS][4], column[ROWS][4];

    pdl_wait();
    if (x >= p.x1)
        return;
    UNROLL
    for (int i = 0; i < 4 * ROWS; i++)
        shape[i / 4][i % 4] = column[i / 4][i % 4] = M::identity();
    NO_UNROLL
    for (int done = 0;; done += LFV_NESTED_STAGE) {
        const int n = LFV_MIN(a.reach_y - done, LFV_NESTED_STAGE), above = own + n * PITCH;
        const int below = own + load_stage(p, a.frame.border, tile, done, n);

        if (BYTES == 1 && p.log2_pixel == 0)
            run_stage<1>(shape, column, a, done, n, above, below);
        else if (BYTES <= 2 && p.log2_pixel == 1)
            run_stage<2>(shape, column, a, done, n, above, below);
        else
            run_stage<4>(shape, column, a, done, n, above, below);
        if (done + n == a.reach_y)
            break;
        syncthreads();
    }
    if (chunk < halo || chunk >= halo + w)
        return;
    UNROLL
    for (int r = 0; r < ROWS; r++) {
        Words<4> out;

        UNROLL
        for (int i = 0; i < 4; i++)
            out.v[i] =
                BYTES == 2 ? valid_levels(shape[r][i].word(), a.frame.valid) : shape[r][i].word();
        store_pixels(p, tile.x + chunk, y + ROWS * warp_index() + r, out);
    }
}

MINMAX_KERNELS(nested, LFV_NESTED_THREADS, LFVNestedArgs)
