/*
 * The search for corners, by vision/corners/strength.h.
 *
 * In find_peaks, a block takes a tile of 64x16 pixels through shared memory. Each stage has a halo
 * of one pixel less: the gray values, the gradients, and the strengths. Then each thread looks for
 * a peak in a square of 2x2 pixels. list_candidates keeps the peaks that are strong enough, once
 * the strongest pixel of all is known.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/pyramid/plane.cuh"
#include "vision/base/bitmap.h"
#include "vision/corners/strength.h"

const int W = LFV_SEARCH_W, H = LFV_SEARCH_H;

static_assert(W * H == 4 * LFV_SEARCH_THREADS, "a thread for each square");

/* Calls visit(index, x, y) for each pixel of the tile and of a halo, in the picture's coordinates.
 */
template <int HALO, class Visit>
DEV void for_tile(Visit visit)
{
    UNROLL
    for (int first = 0; first < LFV_SEARCH_SIZE(HALO); first += LFV_SEARCH_THREADS) {
        const int i = first + thread_index();

        if (i < LFV_SEARCH_SIZE(HALO))
            visit(i, block_x() * W + i % (W + 2 * HALO) - HALO,
                  block_y() * H + i / (W + 2 * HALO) - HALO);
    }
    syncthreads();
}

/* The index of the same pixel in the stage before, whose halo is wider by one. */
template <int HALO>
DEV int in_stage_before(int i)
{
    return i + 2 * (i / (W + 2 * HALO)) + (W + 2 * HALO + 2) + 1;
}

DEV int mirrored(int i, int n)
{
    return (u32)i < (u32)n ? i : index_outside(i, n, LFV_BORDER_MIRROR);
}

/* They take the place of the gray values. */
DEV const float *find_strengths(const LFVGrayPlane &plane)
{
    int *gray = &shared<int>(0);
    float *gx = &shared<float>(4 * LFV_SEARCH_SIZE(3)), *gy = gx + LFV_SEARCH_SIZE(2),
          *strengths = &shared<float>(0);

    for_tile<3>([&](int i, int x, int y) {
        gray[i] = lfv_plane_row(&plane, mirrored(y, plane.h))[mirrored(x, plane.w)];
    });
    /* In the mirror a slope is reversed, but the products are to be those of the picture. */
    for_tile<2>([&](int i, int x, int y) {
        const int *own = gray + in_stage_before<2>(i), *up = own - (W + 6), *down = own + (W + 6);
        const int across =
            lfv_sobel_side(up[1], own[1], down[1]) - lfv_sobel_side(up[-1], own[-1], down[-1]);
        const int along =
            lfv_sobel_side(down[-1], *down, down[1]) - lfv_sobel_side(up[-1], *up, up[1]);

        gx[i] = (float)((u32)x < (u32)plane.w ? across : -across);
        gy[i] = (float)((u32)y < (u32)plane.h ? along : -along);
    });
    for_tile<1>([&](int i, int x, int y) {
        float sums[3];

        UNROLL
        for (int k = 0; k < 3; k++) {
            const float *p = (k < 2 ? gx : gy) + in_stage_before<1>(i),
                        *q = (k ? gy : gx) + in_stage_before<1>(i);
            const auto column = [&](int at) {
                return lfv_sum_of_three(p[at - (W + 4)] * q[at - (W + 4)], p[at] * q[at],
                                        p[at + W + 4] * q[at + W + 4]);
            };

            sums[k] = lfv_sum_of_three(column(-1), column(0), column(1));
        }
        strengths[i] = lfv_corner_strength(sums[0], sums[1], sums[2]);
    });
    return strengths;
}

KERNEL(LFV_SEARCH_THREADS) find_peaks(const LFVSearchArgs a)
{
    const LFVGrayPlane plane = of_frame(a.gray);
    const int left = block_x() * W + 2 * lane_index(), top = block_y() * H + 2 * warp_index();
    const u64 greatest = of_frame(a.totals) + offsetof(LFVCornerTotals, strongest);
    u32 strongest = 0;
    u64 peak = 0;

    pdl_wait();
    const float *first =
        find_strengths(plane) + (2 * warp_index() + 1) * (W + 2) + 2 * lane_index() + 1;

    UNROLL
    for (int k = 0; k < 4; k++) {
        const int x = left + k % 2, y = top + k / 2;
        const float *own = first + k / 2 * (W + 2) + k % 2;

        if (x >= plane.w || y >= plane.h ||
            !(load_32(a.inside + 4 * lfv_bitmap_word(a.bitmap_pitch, x, y)) >> x % 32 & 1))
            continue;
        strongest = LFV_MAX(strongest, as_bits(*own));
        if (x > 0 && y > 0 && x < plane.w - 1 && y < plane.h - 1 &&
            lfv_is_strongest(own - (W + 2), own, own + W + 2))
            peak = lfv_candidate(*own, x, y);
    }
    if (left < plane.w && top < plane.h)
        store_64(of_frame(a.peaks) + 8 * (u64)(top / 2 * LFV_DIV_UP(plane.w, 2) + left / 2), peak);
    strongest = warp_max(strongest);
    if (!lane_index() && strongest > load_volatile(greatest))
        atomic_max(greatest, strongest);
}

KERNEL(LFV_SEARCH_THREADS) list_candidates(const LFVSearchArgs a)
{
    const int square = block_x() * LFV_SEARCH_THREADS + thread_index();

    pdl_wait();
    if (square >= LFV_DIV_UP(a.gray.w, 2) * LFV_DIV_UP(a.gray.h, 2))
        return;
    const u64 peak = load_64(of_frame(a.peaks) + 8 * (u64)square);
    const float strongest =
        as_float(load_32(of_frame(a.totals) + offsetof(LFVCornerTotals, strongest)));

    if (lfv_candidate_strength(peak) > a.quality * strongest)
        store_64(of_frame(a.list) + 8 * (u64)atomic_add(of_frame(a.totals), 1), peak);
}
