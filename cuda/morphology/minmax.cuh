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
template <class Sample, bool MAX>
struct MinMax {
    static const int BYTES = sizeof(Sample);
    u32 odd, even;

    MinMax() = default;

    METHOD explicit MinMax(u32 word) : odd(word), even(word << 8)
    {
    }

    /* The GPU's comparison passes over NaN, which is left only where there was nothing else. */
    METHOD u32 word() const
    {
        if (is_float<Sample>)
            return pick(odd, identity().odd);
        return BYTES == 1 ? prmt(even, odd, 0x7351) : odd;
    }

    static METHOD u32 pick(u32 a, u32 b)
    {
        if (is_float<Sample>)
            return as_bits(MAX ? max_float(as_float(a), as_float(b))
                               : min_float(as_float(a), as_float(b)));
        return MAX ? max_u16x2(a, b) : min_u16x2(a, b);
    }

    /* The value that never wins. */
    static METHOD MinMax identity()
    {
        return MinMax(is_float<Sample> ? (MAX ? 0xFF800000 : 0x7F800000) : (MAX ? 0 : 0xFFFFFFFF));
    }
};

template <class Sample, bool MAX>
DEV MinMax<Sample, MAX> combine(MinMax<Sample, MAX> a, MinMax<Sample, MAX> b)
{
    b.odd = a.pick(a.odd, b.odd);
    if (sizeof(Sample) == 1)
        b.even = a.pick(a.even, b.even);
    return b;
}

template <class M>
DEV M combine(M a, M b, M c)
{
    return combine(combine(a, b), c);
}

#define MINMAX_KERNEL(name, threads, Args, Sample, which, is_max)              \
    KERNEL_WITH_OCCUPANCY(threads, 16) name##_##Sample##_##which(const Args a) \
    {                                                                          \
        name<sizeof(Sample), MinMax<Sample, is_max>>(a);                       \
    }

/* Defines NAME_TYPE_min, which erodes, and NAME_TYPE_max, which dilates. */
#define MINMAX_KERNELS(name, threads, Args)             \
    MINMAX_KERNEL(name, threads, Args, u8, min, false)  \
    MINMAX_KERNEL(name, threads, Args, u8, max, true)   \
    MINMAX_KERNEL(name, threads, Args, u16, min, false) \
    MINMAX_KERNEL(name, threads, Args, u16, max, true)  \
    MINMAX_KERNEL(name, threads, Args, f32, min, false) \
    MINMAX_KERNEL(name, threads, Args, f32, max, true)

#endif /* LFV_CUDA_MORPHOLOGY_MINMAX_CUH */
