/*
 * The minimum or maximum of each sample of a word: SIMD within a register.
 * The kernels take it as their parameter M, and so serve both erosion and dilation.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_MORPHOLOGY_MINMAX_CUH
#define LFV_CUDA_MORPHOLOGY_MINMAX_CUH

#include "args.h"
#include "cuda/device/plane.cuh"

/*
 * The GPU compares pairs of 16 bits, and there the high byte decides first. So a word of bytes is
 * compared twice, as it is and shifted up, whatever its low bytes hold.
 */
template <int BYTES, bool MAX>
struct MinMax {
    u32 odd, even;

    MinMax() = default;

    METHOD explicit MinMax(u32 word) : odd(word), even(word << 8)
    {
    }

    METHOD u32 word() const
    {
        return BYTES == 1 ? prmt(even, odd, 0x7351) : odd;
    }

    static METHOD u32 pick(u32 a, u32 b)
    {
        if (BYTES == 4)
            return as_bits(MAX ? max_float(as_float(a), as_float(b))
                               : min_float(as_float(a), as_float(b)));
        return MAX ? max_u16x2(a, b) : min_u16x2(a, b);
    }

    /* The value that never wins. */
    static METHOD MinMax identity()
    {
        return MinMax(BYTES == 4 ? (MAX ? 0xFF800000 : 0x7F800000) : (MAX ? 0 : 0xFFFFFFFF));
    }
};

template <int BYTES, bool MAX>
DEV MinMax<BYTES, MAX> combine(MinMax<BYTES, MAX> a, MinMax<BYTES, MAX> b)
{
    b.odd = a.pick(a.odd, b.odd);
    if (BYTES == 1)
        b.even = a.pick(a.even, b.even);
    return b;
}

template <class M>
DEV M combine(M a, M b, M c)
{
    return combine(combine(a, b), c);
}

/* Defines NAME_BYTES_0, which erodes, and NAME_BYTES_1, which dilates. */
#define MINMAX_KERNEL(name, threads, Args, bytes, max)                      \
    KERNEL_WITH_OCCUPANCY(threads, 16) name##_##bytes##_##max(const Args a) \
    {                                                                       \
        name<bytes, MinMax<bytes, max>>(a);                                 \
    }

#define MINMAX_KERNELS(name, threads, Args)  \
    MINMAX_KERNEL(name, threads, Args, 1, 0) \
    MINMAX_KERNEL(name, threads, Args, 1, 1) \
    MINMAX_KERNEL(name, threads, Args, 2, 0) \
    MINMAX_KERNEL(name, threads, Args, 2, 1) \
    MINMAX_KERNEL(name, threads, Args, 4, 0) \
    MINMAX_KERNEL(name, threads, Args, 4, 1)

#endif /* LFV_CUDA_MORPHOLOGY_MINMAX_CUH */
