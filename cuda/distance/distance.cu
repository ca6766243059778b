/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The exact Euclidean distance transform, in two separable phases. A zero is a pixel that does not
 * pass. Columns are cut into bands of 32 rows, as in the parallel banding algorithm (Cao et al.,
 * I3D 2010), so that a pixel's nearest zero in its column comes from one word and two distances.
 *
 *     distance_pack    a thread for each column of each band: 32 pixels to a word
 *     distance_sweep   a thread for each column and direction, through all bands
 *     distance_rows    a block for each row
 *
 * In a row, the column of the nearest zero never goes back as x rises. So it is found by divide and
 * conquer for every 32nd pixel, an anchor, and the other pixels look only between those of the
 * anchors on their two sides.
 *
 *     pixel     0 ... 31 | 32 ... 63 | 64 ... 95 | 96 ...
 *     anchor           1 |         2 |         3 |           a warp each: 2, then 1 and 3
 *     the rest    warp 0 |    warp 1 |    warp 2 |           a lane each
 */

#include "args.h"
#include "vision/distance/metric.h"
#include "cuda/device/gray.cuh"

#define WARPS (LFV_DISTANCE_THREADS / 32)

static_assert(LFV_BAND_ROWS == 32, "a band's column is a word");

DEV u64 band_word(const LFVDistanceArgs &a, const LFVFrameMemory &array, int band, int x)
{
    return of_frame(array) + 4 * (band * a.w + x);
}

template <int PIXEL>
DEV void distance_pack(const LFVDistanceArgs &a)
{
    const Plane p = in_own_frame(a.plane, a.batch);
    const LFVKernelGray g = a.gray;
    const int x = block_x() * LFV_DISTANCE_THREADS + thread_index(), y = LFV_BAND_ROWS * block_y();
    u32 gray[LFV_BAND_ROWS], zeros = 0;

    pdl_wait();
    if (x >= a.w)
        return;
    const LFVThreshold threshold = frame_threshold(g);

    UNROLL
    for (int i = 0; i < LFV_BAND_ROWS; i++)
        gray[i] = gray_at<PIXEL>(p, g, x, LFV_MIN(y + i, p.h - 1));
    UNROLL
    for (int i = 0; i < LFV_BAND_ROWS; i++)
        zeros |= (u32)(y + i < p.h && (int)(gray[i] ^ threshold.flip) < threshold.lowest) << i;
    store_32(band_word(a, a.zeros, block_y(), x), zeros);
}

GRAY_KERNELS(distance_pack, LFV_DISTANCE_THREADS, LFVDistanceArgs)

/* The first row of the grid goes down, and the second up. BATCH words are in flight at once. */
KERNEL(LFV_SWEEP_THREADS) distance_sweep(const LFVDistanceArgs a)
{
    const int BATCH = 32, x = block_x() * LFV_SWEEP_THREADS + thread_index();
    const bool upwards = block_y();
    const int start = upwards ? a.bands - 1 : 0, step = upwards ? -1 : 1;
    const LFVFrameMemory distances = upwards ? a.below : a.above;
    int distance = LFV_FAR;

    pdl_wait();
    for (int done = 0; x < a.w && done < a.bands; done += BATCH) {
        u32 zeros[BATCH];

        UNROLL
        for (int k = 0; k < BATCH; k++)
            zeros[k] = done + k < a.bands
                           ? load_32(band_word(a, a.zeros, start + step * (done + k), x))
                           : 0;
        UNROLL
        for (int k = 0; k < BATCH; k++) {
            if (done + k < a.bands)
                store_32(band_word(a, distances, start + step * (done + k), x), distance);
            distance =
                zeros[k] ? 1 + clz(upwards ? brev(zeros[k]) : zeros[k]) : distance + LFV_BAND_ROWS;
        }
    }
}

/* Shared memory holds each pixel's distance within its column, and then each anchor's column. */
DEV u16 &height_at(int x)
{
    return shared<u16>(2 * x);
}

DEV u16 &nearest_column(const LFVDistanceArgs &a, int anchor)
{
    return shared<u16>(2 * (a.w + anchor));
}

DEV int height_in_column(const LFVDistanceArgs &a, int x, int y)
{
    const int band = y / LFV_BAND_ROWS, row = y % LFV_BAND_ROWS;
    const u32 zeros = load_32(band_word(a, a.zeros, band, x));
    const int above = load_32(band_word(a, a.above, band, x));
    const int below = load_32(band_word(a, a.below, band, x));
    const int up = zeros << (31 - row) ? clz(zeros << (31 - row)) : above + row;
    const int down = zeros >> row ? ctz(zeros >> row) : below + 31 - row;

    return LFV_MIN(LFV_MIN(up, down), LFV_FAR);
}

struct Nearest {
    u32 squared;
    int column;
};

/*
 * The first of the nearest to pixel x, among every step-th column from the offset on. It lies
 * between those of two anchors, of which 0 and any past the last stand for the ends of the row.
 */
DEV Nearest search(const LFVDistanceArgs &a, int x, int left, int right, int offset, int step)
{
    const int reach = height_at(x);
    const int first = left ? nearest_column(a, left) : 0;
    const int last = right <= a.w / 32 ? nearest_column(a, right) : a.w - 1;
    const int end = LFV_MIN(last, x + reach);
    Nearest best = { ~0u, 0 };

    for (int column = LFV_MAX(first, x - reach) + offset; column <= end; column += step) {
        const u32 squared = lfv_squared_distance(x - column, height_at(column));

        if (squared < best.squared)
            best = { squared, column };
    }
    return best;
}

/* Anchor n is pixel 32 n - 1. Each round takes those halfway between the ones that are known. */
DEV void find_anchors(const LFVDistanceArgs &a)
{
    const int count = a.w / 32;

    for (int gap = (1 << (32 - clz(count))) / 2; gap; gap /= 2) {
        for (int n = gap * (1 + 2 * warp_index()); n <= count; n += 2 * gap * WARPS) {
            const Nearest own = search(a, 32 * n - 1, n - gap, n + gap, lane_index(), 32);
            const u32 least = ~warp_max(~own.squared);
            const u32 column = ~warp_max(own.squared == least ? ~own.column : 0);

            if (!lane_index())
                nearest_column(a, n) = column;
        }
        syncthreads();
    }
}

KERNEL(LFV_DISTANCE_THREADS) distance_rows(const LFVDistanceArgs a)
{
    const int y = block_x();
    const u64 row = a.dst + a.batch.dst[block_z()] + (int64_t)y * a.dst_pitch;

    pdl_wait();
    for (int x = thread_index(); x < a.w; x += LFV_DISTANCE_THREADS)
        height_at(x) = height_in_column(a, x, y);
    syncthreads();
    find_anchors(a);
    for (int x = thread_index(); x < a.w; x += LFV_DISTANCE_THREADS) {
        const u32 squared = height_at(x) ? search(a, x, x / 32, x / 32 + 1, 0, 1).squared : 0;

        store_16(row + 2 * x, lfv_distance_level(squared, a.scale));
    }
}
