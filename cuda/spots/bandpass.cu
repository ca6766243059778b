/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The band-pass: a Gaussian minus a box filter, both separable, fused in shared memory. The levels
 * of a tile and its halo are read once, and both filters take each pass together.
 *
 *     rows                warp w takes rows 6 w to 6 w + 5, and so on; a lane for each column
 *     columns             warp w takes rows 4 w to 4 w + 3, and slides the box down them
 */

#include "args.h"
#include "cuda/blobs/union_find.cuh"

#define ROWS (LFV_BAND_TILE / LFV_SPOTS_WARPS) /* of a thread's results */

static_assert(LFV_BAND_TILE == 32, "a lane for each column");
static_assert(LFV_BAND_SHARED(LFV_SPOT_MAX_RADIUS) <= 48 << 10, "shared memory");

/* Rows and columns count from the corner of the halo. Each row's pitch is a constant. */
DEV u16 *levels_at(int halo, int row, int column)
{
    return &shared<u16>(LFV_BAND_PASSES(halo) + 2 * (row * LFV_BAND_PITCH + column));
}

/* The horizontal passes of the lane's column. */
DEV u32 &blurred_at(int row)
{
    return shared<u32>(4 * (2 * row * LFV_BAND_TILE + lane_index()));
}

DEV u32 &summed_at(int row)
{
    return shared<u32>(4 * ((2 * row + 1) * LFV_BAND_TILE + lane_index()));
}

/* left and top are the tile's, in the picture. A thread keeps to one column, with BATCH loads in
 * flight. */
template <int PIXEL>
DEV void load_levels(const LFVSpotsArgs &a, int halo, int left, int top)
{
    const Plane p = source_of(a.list);
    const int BATCH = 7, side = LFV_BAND_TILE + 2 * halo, groups = divide(LFV_BLOBS_THREADS, side);
    const int group = divide(thread_index(), side), column = thread_index() - group * side;
    const int x = LFV_CLIP(left - halo + column, 0, (p.x1 - p.x0) / PIXEL - 1);

    NO_UNROLL
    for (int row = BATCH * group; row < side && group < groups; row += BATCH * groups) {
        u32 pixels[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++)
            pixels[k] = pixel_at<PIXEL>(p, x, LFV_CLIP(top - halo + row + k, 0, p.h - 1));
        UNROLL
        for (int k = 0; k < BATCH; k++)
            if (row + k < side)
                levels_at(halo, row, column)[k * LFV_BAND_PITCH] =
                    gray_of<PIXEL>(a.list.gray, pixels[k]) ^ a.method.flip;
    }
}

/* Each tap serves BATCH rows. Those past the Gaussian's radius are 0. */
DEV void filter_rows(const LFVSpotMethod &m, int halo)
{
    const int BATCH = 6, side = LFV_BAND_TILE + 2 * halo;

    NO_UNROLL
    for (int first = BATCH * warp_index(); first < side; first += BATCH * LFV_SPOTS_WARPS) {
        /* The last batch is moved up to fit, and leaves the rows that it repeats to their own. */
        const int row = LFV_MIN(first, side - BATCH);
        const u16 *centre = levels_at(halo, row, halo + lane_index());
        u32 sum[BATCH], blur[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++) {
            sum[k] = centre[k * LFV_BAND_PITCH];
            blur[k] = m.tap[0] * sum[k];
        }
        NO_UNROLL
        for (int i = 1; i <= halo; i++) {
            const u32 in_square = i <= m.radius;

            UNROLL
            for (int k = 0; k < BATCH; k++) {
                const u32 pair =
                    (centre - i)[k * LFV_BAND_PITCH] + (centre + i)[k * LFV_BAND_PITCH];

                blur[k] += m.tap[i] * pair;
                sum[k] += in_square * pair;
            }
        }
        UNROLL
        for (int k = 0; k < BATCH; k++) {
            if (row + k >= first) {
                blurred_at(row + k) = lfv_band_row(blur[k]);
                summed_at(row + k) = sum[k];
            }
        }
    }
}

/* The Gaussian down ROWS results, from this row on. */
DEV void blur_columns(u64 *blur, const LFVSpotMethod &m, int first)
{
    UNROLL
    for (int k = 0; k < ROWS; k++)
        blur[k] = (u64)m.tap[0] * blurred_at(first + k);
    NO_UNROLL
    for (int i = 1; i <= m.blur_radius; i++) {
        UNROLL
        for (int k = 0; k < ROWS; k++)
            blur[k] += (u64)m.tap[i] * (blurred_at(first - i + k) + blurred_at(first + i + k));
    }
}

template <int PIXEL>
DEV void bandpass(const LFVSpotsArgs &a)
{
    const LFVSpotMethod &m = a.method;
    const LFVKernelGray &g = a.list.gray;
    const int halo = lfv_band_halo(m.radius, m.blur_radius), first = halo + ROWS * warp_index();
    const int left = block_x() * LFV_BAND_TILE, top = block_y() * LFV_BAND_TILE;
    const int x = left + lane_index(), y = top + ROWS * warp_index();
    const bool in_every_row = m.x + x >= g.common.x0 && m.x + x < g.common.x1;
    u32 square = 0;
    u64 blur[ROWS];

    pdl_wait();
    clear_counters(a.list);
    load_levels<PIXEL>(a, halo, m.x + left, m.y + top);
    syncthreads();
    filter_rows(m, halo);
    syncthreads();
    blur_columns(blur, m, first);
    for (int i = -m.radius; i < m.radius; i += 2)
        square += summed_at(first + i) + summed_at(first + i + 1);
    UNROLL
    for (int k = 0; k < ROWS; k++) {
        if (y + k >= m.h || x >= m.w)
            return;
        const bool is_inside = in_every_row || inside_bits(g, load_32(g.spans + 4 * (m.y + y + k)),
                                                           m.x + x, m.y + y + k, 1);
        const u64 at = 4 * (u64)((y + k) * m.w + x);
        const u32 blurred = lfv_band_blurred(blur[k]);

        square += summed_at(first + m.radius + k);
        store_32(of_frame(a.weights) + at,
                 is_inside ? lfv_band_weight(blurred, square, m.per_pixel) : LFV_NO_WEIGHT);
        if (a.blurred.first)
            store_32(of_frame(a.blurred) + at, blurred);
        square -= summed_at(first - m.radius + k);
    }
}

GRAY_KERNELS(bandpass, LFV_BLOBS_THREADS, LFVSpotsArgs)
