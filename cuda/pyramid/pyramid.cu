/*
 * The gray values of a picture, and all higher levels of their pyramid, in one launch. A block
 * takes a tile of 64x64 pixels, which is one pixel of the highest level that there can be.
 *
 * A thread takes 4x4 pixels, and so makes its part of levels 0, 1 and 2 by itself. For each further
 * level, a quarter as many threads each add four sums in shared memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "plane.cuh"
#include "cuda/device/gray.cuh"

/* Four gray values of a row. Those outside the picture are 0. */
template <int PIXEL>
DEV void load_four(u32 *gray, const Plane &p, const LFVKernelGray &g, int x, int y)
{
    const int at = p.x0 + x * PIXEL;

    if (y < p.h && at % (4 * PIXEL) == 0 && is_whole(p, at, 4 * PIXEL)) {
        const Words<PIXEL> words = load_words<PIXEL>(src_at(p, at, y));

        UNROLL
        for (int i = 0; i < 4; i++)
            gray[i] = gray_of<PIXEL>(g, words.v[i * PIXEL / 4] >> 8 * (i * PIXEL % 4));
        return;
    }
    UNROLL
    for (int i = 0; i < 4; i++)
        gray[i] = y < p.h && at + i * PIXEL < p.x1 ? gray_at<PIXEL>(p, g, x + i, y) : 0;
}

DEV void store_mean(const LFVPyramidArgs &a, int level, int x, int y, u32 sum)
{
    const LFVGrayPlane plane = lfv_pyramid_plane(&a.pyramid, (u16 *)of_frame(a.levels), level);

    if (level <= a.pyramid.top && x < plane.w && y < plane.h)
        store_16((u64)(lfv_plane_row(&plane, y) + x), lfv_pyramid_mean(&a.pyramid, sum, level));
}

/* The sums of each level follow those of the level below it. */
DEV void reduce_in_block(const LFVPyramidArgs &a, u32 own_sum)
{
    int below = 0;

    shared<u32>(4 * thread_index()) = own_sum;
    UNROLL
    for (int level = 3; level <= LFV_PYRAMID_TOP; level++) {
        const int side = LFV_PYRAMID_TILE >> level, x = thread_index() % side,
                  y = thread_index() / side;
        const int here = below + 4 * 4 * side * side, corner = below + 4 * (4 * side * y + 2 * x);

        if (level > a.pyramid.top)
            return;
        syncthreads();
        if (y < side) {
            const u32 sum = shared<u32>(corner) + shared<u32>(corner + 4) +
                            shared<u32>(corner + 8 * side) + shared<u32>(corner + 8 * side + 4);

            shared<u32>(here + 4 * thread_index()) = sum;
            store_mean(a, level, block_x() * side + x, block_y() * side + y, sum);
        }
        below = here;
    }
}

template <int PIXEL>
DEV void gray_pyramid(const LFVPyramidArgs &a)
{
    const int ACROSS = LFV_PYRAMID_TILE / 4;
    const Plane p = in_own_frame(a.plane, a.batch);
    const LFVGrayPlane plane = lfv_pyramid_plane(&a.pyramid, (u16 *)of_frame(a.levels), 0);
    const int x = block_x() * LFV_PYRAMID_TILE + thread_index() % ACROSS * 4;
    const int y = block_y() * LFV_PYRAMID_TILE + thread_index() / ACROSS * 4;
    u32 gray[4][4], total = 0;

    pdl_wait();
    UNROLL
    for (int j = 0; j < 4; j++)
        load_four<PIXEL>(gray[j], p, a.gray, x, y + j);
    UNROLL
    for (int j = 0; j < 4; j++)
        if (x < plane.w && y + j < plane.h)
            store_words<2>((u64)(lfv_plane_row(&plane, y + j) + x),
                           { { gray[j][0] | gray[j][1] << 16, gray[j][2] | gray[j][3] << 16 } });
    if (!a.pyramid.top)
        return;
    UNROLL
    for (int k = 0; k < 4; k++) {
        const int i = k % 2 * 2, j = k / 2 * 2;
        const u32 sum = gray[j][i] + gray[j][i + 1] + gray[j + 1][i] + gray[j + 1][i + 1];

        store_mean(a, 1, (x + i) / 2, (y + j) / 2, sum);
        total += sum;
    }
    store_mean(a, 2, x / 4, y / 4, total);
    reduce_in_block(a, total);
}

GRAY_KERNELS(gray_pyramid, LFV_PYRAMID_THREADS, LFVPyramidArgs)
