/*
 * Separable convolution of floats, with sums in float or double. As vision/convolve/taps.h asks,
 * each product is rounded and added in tap order, so arithmetic sets the time of long filters.
 *
 * A thread makes four neighbouring outputs of a few rows, and slides a window of registers past
 * the taps. So each value is loaded, and widened to the sum's type, once for four products:
 *
 *     along a row: two chunks               down the columns: four rows
 *     | a b c d | e f g h |                 | a b c d |  <- tap k, for output row 0
 *         ^ ^ ^   ^                         | e f g h |  <- tap k, for output row 1
 *         tap k, for outputs 0 to 3         :         :
 *
 * Short filters do both passes in one tile of shared memory. Others keep the rows in mid.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/plane.cuh"

static_assert(LFV_DIRECT_COLUMNS_W == 4 * 32 && LFV_DIRECT_COLUMNS_H == 4 * LFV_PASS_THREADS / 32,
              "a thread has 4x4 outputs");

/* Four neighbouring values or sums. */
template <class Real>
struct Quad {
    Real v[4];

    Quad() = default;

    METHOD explicit Quad(Real all) : v{ all, all, all, all }
    {
    }

    /* The barriers keep a chunk's load in one piece. */
    METHOD explicit Quad(const Words<4> &w)
    {
        UNROLL
        for (int i = 0; i < 4; i++)
            v[i] = as_float(opt_barrier(w.v[i]));
    }

    METHOD Words<4> words() const
    {
        return { { as_bits((float)v[0]), as_bits((float)v[1]), as_bits((float)v[2]),
                   as_bits((float)v[3]) } };
    }
};

/* The launcher pads taps to whole groups of four. The padding is skipped, as 0 times NaN is NaN. */
template <class Real>
DEV Quad<Real> next_taps(u64 &at)
{
    Quad<Real> taps;

    if constexpr (sizeof(Real) == 4) {
        taps = Quad<Real>(load_words<4>(at));
    } else {
        UNROLL
        for (int j = 0; j < 4; j++)
            taps.v[j] = load_double(at + 8 * j);
    }
    at += sizeof(taps);
    return taps;
}

/* The rows that a thread filters along at once. */
template <class Real>
constexpr int ROWS = 16 / sizeof(Real);

/* Loads the chunk after the low one into high, and adds the products of taps k to k + 3. */
template <class Real>
DEV void add_group(Quad<Real> *sum, const Quad<Real> *low, Quad<Real> *high, const Quad<Real> &taps,
                   int k, int count, int at, int pitch)
{
    UNROLL
    for (int r = 0; r < ROWS<Real>; r++)
        high[r] = Quad<Real>(shared<Words<4>>(at + r * pitch));
    UNROLL
    for (int j = 0; j < 4; j++) {
        if ((u32)(k + j) >= (u32)count)
            continue;
        UNROLL
        for (int i = 0; i < 4 * ROWS<Real>; i++) {
            const int r = i / 4, from = j + i % 4;
            const Real value = from < 4 ? low[r].v[from % 4] : high[r].v[from % 4];

            sum[r].v[i % 4] = add_rn(sum[r].v[i % 4], mul_rn(taps.v[j], value));
        }
    }
}

/* at is the chunk of shared memory in which the first tap meets its value. */
template <class Real>
DEV void filter_along(Words<4> *out, const LFVPassTaps &t, int at, int pitch)
{
    Quad<Real> sum[ROWS<Real>], even[ROWS<Real>], odd[ROWS<Real>];
    u64 taps_at = t.taps;

    UNROLL
    for (int r = 0; r < ROWS<Real>; r++) {
        sum[r] = Quad<Real>(t.bias);
        even[r] = Quad<Real>(shared<Words<4>>(at + r * pitch));
    }
    NO_UNROLL
    for (int k = -LFV_REAL_SKEW(t.anchor); k < t.count; k += 8, at += 32) {
        add_group(sum, even, odd, next_taps<Real>(taps_at), k, t.count, at + 16, pitch);
        if (k + 4 >= t.count)
            break;
        add_group(sum, odd, even, next_taps<Real>(taps_at), k + 4, t.count, at + 32, pitch);
    }
    UNROLL
    for (int r = 0; r < ROWS<Real>; r++)
        out[r] = sum[r].words();
}

/* Where the column pass gets its rows, one after the other. */
struct SharedRows {
    int at, pitch;

    METHOD Words<4> next()
    {
        at += pitch;
        return shared<Words<4>>(at - pitch);
    }
};

struct GlobalRows {
    u64 at;
    int pitch;

    METHOD Words<4> next()
    {
        at += pitch;
        return load_words<4>(at - pitch);
    }
};

/* Makes and stores the chunk at byte x of four rows from y. It reads rows for the padding too. */
template <class Real, class Rows>
DEV void filter_down(const Plane &p, int x, int y, const LFVPassTaps &t, Rows rows)
{
    Quad<Real> sum[4], window[4];
    u64 taps_at = t.taps;

    UNROLL
    for (int r = 0; r < 4; r++)
        sum[r] = Quad<Real>(t.bias);
    UNROLL
    for (int r = 0; r < 3; r++)
        window[r] = Quad<Real>(rows.next());
    NO_UNROLL
    for (int k = 0; k < t.count; k += 4) {
        const Quad<Real> taps = next_taps<Real>(taps_at);
        Words<4> ahead[4];

        UNROLL
        for (int j = 0; j < 4; j++)
            ahead[j] = rows.next();
        UNROLL
        for (int j = 0; j < 4 && k + j < t.count; j++) {
            window[(j + 3) % 4] = Quad<Real>(ahead[j]);
            UNROLL
            for (int i = 0; i < 16; i++)
                sum[i / 4].v[i % 4] = add_rn(sum[i / 4].v[i % 4],
                                             mul_rn(taps.v[j], window[(j + i / 4) % 4].v[i % 4]));
        }
    }
    UNROLL
    for (int r = 0; r < 4; r++)
        store_pixels(p, x, y + r, sum[r].words());
}

/* Loads the rows under w bytes from (x, y). */
DEV void load_rows(const LFVPassArgs &a, const Plane &p, const LFVPassPlane &pass, int x, int y,
                   int w)
{
    const int first = x - 4 * pass.row.anchor;
    const int end = first + LFV_MIN(w, p.x1 - x) + 4 * (pass.row.count - 1);

    load_tile<LFV_PASS_THREADS>(
        p, a.frame.border,
        { first & ~15, y - pass.column.anchor, pass.tile_pitch, pass.tile_rows, first, end });
}

template <class Real>
DEV void real_rows(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame), ACROSS = LFV_DIRECT_W / 4;
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int x = 4 * (a.strip + block_x() * LFV_DIRECT_W);
    const int y = (block_y() - p.first_row) * pass.tile_rows;
    const int chunk = thread_index() % ACROSS, column = block_x() * LFV_DIRECT_W + 4 * chunk;

    pdl_wait();
    if (x >= p.x1)
        return;
    load_rows(a, p, pass, x, y, 4 * LFV_DIRECT_W);
    NO_UNROLL
    for (int row = ROWS<Real> * (thread_index() / ACROSS);
         row < pass.tile_rows && column < pass.mid_pitch;
         row += ROWS<Real> * LFV_PASS_THREADS / ACROSS) {
        Words<4> out[ROWS<Real>];

        filter_along<Real>(out, pass.row, 16 * chunk + row * pass.tile_pitch, pass.tile_pitch);
        UNROLL
        for (int r = 0; r < ROWS<Real>; r++)
            store_words(pass.mid + 4 * ((u64)(y + row + r) * pass.mid_pitch + column), out[r]);
    }
}

template <class Real>
DEV void real_columns(const LFVPassArgs &a)
{
    const int layer = plane_layer(a.frame);
    const Plane p = a.frame.plane[layer];
    const LFVPassPlane pass = a.pass[layer];
    const int column = block_x() * LFV_DIRECT_COLUMNS_W + 4 * lane_index();
    const int x = 4 * (a.strip + column);
    const int y = (block_y() - p.first_row) * LFV_DIRECT_COLUMNS_H + 4 * warp_index();

    pdl_wait();
    if (x < p.x1 && y < p.h)
        filter_down<Real>(
            p, x, y, pass.column,
            GlobalRows{ pass.mid + 4 * ((u64)y * pass.mid_pitch + column), 4 * pass.mid_pitch });
}

KERNEL_INSTANCE(real_rows, f32, float, LFV_PASS_THREADS, LFVPassArgs)
KERNEL_INSTANCE(real_rows, f64, double, LFV_PASS_THREADS, LFVPassArgs)
KERNEL_INSTANCE(real_columns, f32, float, LFV_PASS_THREADS, LFVPassArgs)
KERNEL_INSTANCE(real_columns, f64, double, LFV_PASS_THREADS, LFVPassArgs)

/* The row pass replaces the tile's rows, which come in fours. */
KERNEL_WITH_OCCUPANCY(LFV_PASS_THREADS, 4) real_fused(const LFVPassArgs a)
{
    const int layer = plane_layer(a.frame), chunk = 16 * lane_index(), STEP = LFV_DIRECT_COLUMNS_H;
    const Plane p = own_plane(a.frame);
    const LFVPassPlane pass = a.pass[layer];
    const int x = 4 * block_x() * LFV_DIRECT_COLUMNS_W, pitch = pass.tile_pitch;
    const int y = (block_y() - p.first_row) * pass.fused_rows;

    for (int row = 0; row < pass.fused_rows; row += STEP)
        prefetch_pixels<LFV_PASS_THREADS, 4 * LFV_DIRECT_COLUMNS_W, STEP>(p, x, y + row);
    pdl_wait();
    if (x >= p.x1)
        return;
    load_rows(a, p, pass, x, y, 4 * LFV_DIRECT_COLUMNS_W);
    NO_UNROLL
    for (int top = 0; top < pass.tile_rows; top += STEP) {
        const int row = top + 4 * warp_index();
        Words<4> out[4] = {};

        if (row < pass.tile_rows)
            filter_along<float>(out, pass.row, chunk + row * pitch, pitch);
        syncthreads();
        UNROLL
        for (int r = 0; r < 4 && row < pass.tile_rows; r++)
            shared<Words<4>>((row + r) * pitch + chunk) = out[r];
    }
    syncthreads();
    NO_UNROLL
    for (int row = 4 * warp_index(); row < pass.fused_rows; row += STEP)
        filter_down<float>(p, x + chunk, y + row, pass.column,
                           SharedRows{ row * pitch + chunk, pitch });
}
