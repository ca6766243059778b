/*
 * Sorting networks that the compiler unrolls, and prunes to the values that are used. Each register
 * holds two 16-bit values, which belong to separate lists. The merge is Batcher's odd-even merge,
 * for lists of any length (Knuth, The Art of Computer Programming, volume 3, section 5.3.4).
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_MEDIAN_SORTING_CUH
#define LFV_CUDA_MEDIAN_SORTING_CUH

#include "cuda/device/ptx.cuh"

template <int N>
struct Sorted {
    u32 v[N + (N == 0)]; /* ascending; an array cannot be empty */
};

/* COUNT values, from FIRST on in steps of STEP. */
template <int FIRST, int COUNT, int STEP, int N>
DEV Sorted<COUNT> select(const Sorted<N> &list)
{
    Sorted<COUNT> out = {};

    UNROLL
    for (int i = 0; i < COUNT; i++)
        out.v[i] = list.v[FIRST + i * STEP];
    return out;
}

template <int A, int B>
DEV Sorted<A + B> merge(const Sorted<A> &a, const Sorted<B> &b)
{
    if constexpr (!A) {
        return b;
    } else if constexpr (!B) {
        return a;
    } else if constexpr (A + B == 2) {
        return { { min_u16x2(a.v[0], b.v[0]), max_u16x2(a.v[0], b.v[0]) } };
    } else {
        const int EVEN = (A + 1) / 2 + (B + 1) / 2, ODD = A / 2 + B / 2;
        const Sorted<EVEN> even = merge(select<0, (A + 1) / 2, 2>(a), select<0, (B + 1) / 2, 2>(b));
        const Sorted<ODD> odd = merge(select<1, A / 2, 2>(a), select<1, B / 2, 2>(b));
        Sorted<A + B> out;

        out.v[0] = even.v[0];
        /* If the last pair below is complete, it overwrites this. */
        out.v[A + B - 1] = EVEN > ODD ? even.v[EVEN - 1] : odd.v[ODD - 1];
        UNROLL
        for (int i = 0; i < LFV_MIN(ODD, EVEN - 1); i++) {
            out.v[2 * i + 1] = min_u16x2(odd.v[i], even.v[i + 1]);
            out.v[2 * i + 2] = max_u16x2(odd.v[i], even.v[i + 1]);
        }
        return out;
    }
}

/* A merge sort of N values that lie STEP apart. */
template <int N, int STEP>
DEV Sorted<N> sort(const u32 *values)
{
    if constexpr (N == 1)
        return { { *values } };
    else
        return merge(sort<N / 2, STEP>(values), sort<N - N / 2, STEP>(values + N / 2 * STEP));
}

/* Those that can still be the median when UNSEEN more values have come: UNSEEN + 1 in the middle.
 */
template <int UNSEEN, int N>
DEV Sorted<LFV_MIN(N, UNSEEN + 1)> candidates(const Sorted<N> &list)
{
    const int COUNT = LFV_MIN(N, UNSEEN + 1);

    static_assert((N + UNSEEN) % 2 == 1, "as many lie above the median as below it");
    return select<(N - COUNT) / 2, COUNT, 1>(list);
}

#endif /* LFV_CUDA_MEDIAN_SORTING_CUH */
