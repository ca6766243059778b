/*
 * Follows corners by vision/corners/lucas_kanade.h. A block takes one, and its threads share the
 * pixels of the window. All of them take each step, so that only sums pass between them.
 *
 * Shared memory holds the warps' sums, the earlier window with a margin of one, and its gradients.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/device/reduce.cuh"

const int THREADS = LFV_FOLLOW_THREADS, WARPS = THREADS / 32;

/* Gives each thread the sums of all. A bias keeps those of a warp from being negative. */
template <int N>
DEV void sum_over_block(int64_t *sums)
{
    const int64_t bias = (int64_t)1 << 47;

    UNROLL
    for (int k = 0; k < N; k++) {
        const int64_t of_warp = (int64_t)warp_sum_64(sums[k] + bias) - 32 * bias;

        if (!lane_index())
            shared<int64_t>(8 * (k * WARPS + warp_index())) = of_warp;
    }
    syncthreads();
    UNROLL
    for (int k = 0; k < N; k++) {
        sums[k] = 0;
        UNROLL
        for (int warp = 0; warp < WARPS; warp++)
            sums[k] += shared<int64_t>(8 * (k * WARPS + warp));
    }
    syncthreads();
}

/* Calls visit(index, column, row) for the thread's pixels of a square. */
template <class Visit>
DEV void for_square(int side, Visit visit)
{
    UNROLL_4
    for (int k = thread_index(); k < side * side; k += THREADS) {
        const int j = divide(k, side);

        visit(k, k - j * side, j);
    }
}

DEV int level_at(const LFVGrayPlane &plane, const LFVWindowPlace &place, int i, int j)
{
    const int x = place.x + i, y = place.y + j;

    return lfv_window_level(
        &place, lfv_plane_nearest(&plane, x, y), lfv_plane_nearest(&plane, x + 1, y),
        lfv_plane_nearest(&plane, x, y + 1), lfv_plane_nearest(&plane, x + 1, y + 1));
}

struct Window {
    const int side;

    METHOD int &earlier(int i, int j) const
    {
        return shared<int>(LFV_FOLLOW_SCRATCH + 4 * ((j + 1) * (side + 2) + i + 1));
    }

    METHOD int &gradient(int axis, int k) const
    {
        return shared<int>(LFV_FOLLOW_SCRATCH +
                           4 * ((side + 2) * (side + 2) + axis * side * side + k));
    }
};

/* Reads the earlier window, and returns whether it is of use. */
DEV bool begin_level(LFVFollower &f, const LFVFollowArgs &a, const Window &w)
{
    const LFVGrayPlane plane = lfv_pyramid_plane(&a.method.pyramid, (u16 *)a.earlier, f.level);
    const LFVWindowPlace place = lfv_window_place(&a.method, &f, 0, 0);
    int64_t sums[3] = {};

    for_square(w.side + 2, [&](int k, int i, int j) {
        w.earlier(i - 1, j - 1) = level_at(plane, place, i - 1, j - 1);
    });
    syncthreads();
    for_square(w.side, [&](int k, int i, int j) {
        const bool counts = lfv_window_has(&place, &plane, i, j);
        const int across = w.gradient(0, k) =
            counts ? lfv_scharr(&w.earlier(i, j), 1, w.side + 2) : 0;
        const int down = w.gradient(1, k) =
            counts ? lfv_scharr(&w.earlier(i, j), w.side + 2, 1) : 0;

        sums[0] += (int64_t)across * across;
        sums[1] += (int64_t)across * down;
        sums[2] += (int64_t)down * down;
    });
    sum_over_block<3>(sums);
    return lfv_follower_take_tensor(&f, sums);
}

/* Calls add(index, earlier level, later level) for each pixel at the present guess, to add to sums.
 */
template <int N, class Add>
DEV void compare(int64_t *sums, const LFVFollower &f, const LFVFollowArgs &a, const Window &w,
                 Add add)
{
    const LFVGrayPlane plane = lfv_pyramid_plane(&a.method.pyramid, (u16 *)a.later, f.level);
    const LFVWindowPlace place = lfv_window_place(&a.method, &f, f.dx, f.dy);

    for_square(w.side,
               [&](int k, int i, int j) { add(k, w.earlier(i, j), level_at(plane, place, i, j)); });
    sum_over_block<N>(sums);
}

KERNEL(LFV_FOLLOW_THREADS) follow_corners(const LFVFollowArgs a)
{
    LFVFollowed *point = (LFVFollowed *)a.points + block_x();
    const Window w = { a.method.window };
    int64_t likeness[5] = {};

    pdl_wait();
    LFVFollower f = { point->x, point->y };

    for (f.level = a.method.pyramid.top + 1; f.level && !f.is_lost;) {
        lfv_follower_descend(&f);
        bool is_going = begin_level(f, a, w);

        for (int step = 0; is_going && step < LFV_MOST_STEPS; step++) {
            int64_t sums[2] = {};

            compare<2>(sums, f, a, w, [&](int k, int earlier, int later) {
                sums[0] += (int64_t)(later - earlier) * w.gradient(0, k);
                sums[1] += (int64_t)(later - earlier) * w.gradient(1, k);
            });
            is_going = lfv_follower_step(&f, &a.method, sums);
        }
    }
    if (!f.is_lost)
        compare<5>(likeness, f, a, w, [&](int k, int64_t earlier, int64_t later) {
            likeness[0] += earlier;
            likeness[1] += later;
            likeness[2] += earlier * earlier;
            likeness[3] += later * later;
            likeness[4] += earlier * later;
        });
    /* Sums of 0 have no likeness, and so stand for a corner that is lost already. */
    if (!thread_index())
        *point = lfv_follower_end(&f, &a.method, likeness);
}
