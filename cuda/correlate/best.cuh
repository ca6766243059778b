/*
 * The best of a template's places.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CORRELATE_BEST_CUH
#define LFV_CUDA_CORRELATE_BEST_CUH

#include "vision/correlate/score.h"
#include "cuda/device/plane.cuh"

/*
 * As lfv_best_place(). Groups of so many lanes, a power of two, each look through scores of their
 * own, and each lane gets its group's result. The whole warp must call it.
 */
DEV int best_place(const float *scores, int count, int lanes)
{
    float highest = 0;
    int best = 0;

    UNROLL_4
    for (int i = thread_index() & (lanes - 1); i < count; i += lanes) {
        best = scores[i] > highest ? i : best;
        highest = LFV_MAX(scores[i], highest);
    }
    for (int apart = 1; apart < lanes; apart *= 2) {
        const float other = as_float(shfl(as_bits(highest), thread_index() ^ apart));
        const int place = shfl(best, thread_index() ^ apart);

        best = other > highest || (other == highest && place < best) ? place : best;
        highest = LFV_MAX(other, highest);
    }
    return best;
}

#endif /* LFV_CUDA_CORRELATE_BEST_CUH */
