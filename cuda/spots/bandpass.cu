/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The band-pass: a Gaussian minus a box filter, both separable, fused in shared memory. The levels
 * of a tile and its halo are read once, and both filters take each pass together.
 *
 *     levels and rows     warp w takes rows w, w + 8, ...; a lane for each column
 *     columns             warp w takes rows 4 w to 4 w + 3, and slides the box down them
 */

#include "args.h"
#include "cuda/blobs/union_find.cuh"

#define ROWS (LFV_BAND_TILE / LFV_SPOTS_WARPS) /* of a thread's results */

static_assert(LFV_BAND_TILE == 32, "a lane for each column");
static_assert(LFV_BAND_SHARED(LFV_SPOT_MAX_RADIUS) <= 48 << 10, "shared memory");

/* Rows and columns count from the corner of the halo. */
DEV u16 &level_at(int halo, int row, int column)
{
    return shared<u16>(LFV_BAND_PASSES(halo) + 2 * (row * (LFV_BAND_TILE + 2 * halo) + column));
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

/* left and top are the tile's, in the picture. */
template <int PIXEL>
DEV void load_levels(const LFVSpotsArgs &a, int halo, int left, int top)
{
    const Plane p = a.list.plane;
    const LFVKernelGray g = a.list.gray;
    const int side = LFV_BAND_TILE + 2 * halo, last = (p.x1 - p.x0) / PIXEL - 1;

    for (int column = lane_index(); column < side; column += 32) {
        const int x = LFV_CLIP(left - halo + column, 0, last);

        /* ROWS loads are in flight at once. */
        for (int row = warp_index(); row < side; row += ROWS * LFV_SPOTS_WARPS) {
            u32 gray[ROWS];

            UNROLL
            for (int k = 0; k < ROWS; k++)
                gray[k] = gray_at<PIXEL>(
                    p, g, x, LFV_CLIP(top - halo + row + k * LFV_SPOTS_WARPS, 0, p.h - 1));
            UNROLL
            for (int k = 0; k < ROWS; k++)
                if (row + k * LFV_SPOTS_WARPS < side)
                    level_at(halo, row + k * LFV_SPOTS_WARPS, column) = gray[k] ^ a.method.flip;
        }
    }
}

/* The taps past the Gaussian's radius are 0. */
DEV void filter_rows(const LFVSpotMethod &m, int halo)
{
    const int column = halo + lane_index();

    for (int row = warp_index(); row < LFV_BAND_TILE + 2 * halo; row += LFV_SPOTS_WARPS) {
        u32 sum = level_at(halo, row, column), blur = m.tap[0] * sum;

        for (int i = 1; i <= halo; i++) {
            const u32 pair = level_at(halo, row, column - i) + level_at(halo, row, column + i);

            blur += m.tap[i] * pair;
            sum += i <= m.radius ? pair : 0;
        }
        blurred_at(row) = lfv_band_row(blur);
        summed_at(row) = sum;
    }
}

template <int PIXEL>
DEV void bandpass(const LFVSpotsArgs &a)
{
    const LFVSpotMethod &m = a.method;
    const LFVKernelGray &g = a.list.gray;
    const int halo = lfv_band_halo(m.radius, m.blur_radius), first = halo + ROWS * warp_index();
    const int left = block_x() * LFV_BAND_TILE, top = block_y() * LFV_BAND_TILE;
    const int x = left + lane_index();
    u32 square = 0;

    pdl_wait();
    clear_counters(a.list);
    load_levels<PIXEL>(a, halo, m.x + left, m.y + top);
    syncthreads();
    filter_rows(m, halo);
    syncthreads();
    for (int i = -m.radius; i < m.radius; i++)
        square += summed_at(first + i);
    for (int row = first; row < first + ROWS && top + row - halo < m.h && x < m.w; row++) {
        const int y = top + row - halo;
        const u32 span = load_32(g.spans + 4 * (m.y + y));
        u64 blur = (u64)m.tap[0] * blurred_at(row);

        for (int i = 1; i <= m.blur_radius; i++)
            blur += (u64)m.tap[i] * (blurred_at(row - i) + blurred_at(row + i));
        square += summed_at(row + m.radius);
        store_32(a.weights + 4 * (u64)(y * m.w + x),
                 inside_bits(g, span, m.x + x, m.y + y, 1)
                     ? lfv_band_weight(blur, square, m.per_pixel)
                     : LFV_NO_WEIGHT);
        square -= summed_at(row - m.radius);
    }
}

GRAY_KERNELS(bandpass, LFV_BLOBS_THREADS, LFVSpotsArgs)
