/*
 * Floating-point steps that give the same bits on both processors. The four basic operations need
 * none, as C and the kernels are both built without fusing a multiplication with an addition.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_IEEE_H
#define LFV_VISION_BASE_IEEE_H

#include "common.h"

LFV_INLINE float lfv_sqrt(float a)
{
#if LFV_ON_GPU
    asm("sqrt.rn.f32 %0, %0;" : "+f"(a));
    return a;
#else
    return __builtin_sqrtf(a);
#endif
}

LFV_INLINE double lfv_sqrt_double(double a)
{
#if LFV_ON_GPU
    asm("sqrt.rn.f64 %0, %0;" : "+d"(a));
    return a;
#else
    return __builtin_sqrt(a);
#endif
}

LFV_INLINE uint32_t lfv_float_bits(float a)
{
    const union {
        float real;
        uint32_t bits;
    } both = { a };

    return both.bits;
}

LFV_INLINE float lfv_float_of_bits(uint32_t bits)
{
    const union {
        uint32_t bits;
        float real;
    } both = { bits };

    return both.real;
}

LFV_INLINE uint64_t lfv_double_bits(double a)
{
    const union {
        double real;
        uint64_t bits;
    } both = { a };

    return both.bits;
}

LFV_INLINE double lfv_double_of_bits(uint64_t bits)
{
    const union {
        uint64_t bits;
        double real;
    } both = { bits };

    return both.real;
}

/** Rounds towards zero, and clips to the levels. */
LFV_INLINE uint32_t lfv_truncate(float a, uint32_t max_value)
{
#if LFV_ON_GPU
    uint32_t whole;

    asm("cvt.rzi.u32.f32 %0, %1;" : "=r"(whole) : "f"(a));
    return LFV_MIN(whole, max_value);
#else
    return (uint32_t)LFV_CLIP(a, 0, (float)max_value);
#endif
}

#endif /* LFV_VISION_BASE_IEEE_H */
