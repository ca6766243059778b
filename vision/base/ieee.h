/*
 * Floating-point steps that give the same bits on both processors. Each is rounded by itself: C is
 * built with -ffp-contract=off, and no compiler fuses a PTX instruction that names its rounding.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_IEEE_H
#define LFV_VISION_BASE_IEEE_H

#include "common.h"

LFV_INLINE float lfv_multiply(float a, float b)
{
#if LFV_ON_GPU
    asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    return a * b;
#endif
}

LFV_INLINE double lfv_multiply_double(double a, double b)
{
#if LFV_ON_GPU
    asm("mul.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
#else
    return a * b;
#endif
}

LFV_INLINE float lfv_sqrt(float a)
{
#if LFV_ON_GPU
    asm("sqrt.rn.f32 %0, %0;" : "+f"(a));
    return a;
#else
    return __builtin_sqrtf(a);
#endif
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
