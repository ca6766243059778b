/*
 * lfv_estimate_step() without a gain, for a vector of pixels. A compiler widens all of it to 64
 * bits for the sake of one product, and then takes several times as long.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "background.h"

#if LFV_HAVE_AVX2
#include "vision/base/vectors.h"

#define LANES (LFV_VECTOR_BYTES / 4)

#if LFV_VECTOR_BITS == 512
LFV_VECTOR_INLINE LFVVector take_even_and_odd(LFVVector even, LFVVector odd)
{
    return _mm512_mask_blend_epi32(0xAAAA, even, odd);
}

LFV_VECTOR_INLINE LFVVector negate_where_equal(LFVVector value, LFVVector a, LFVVector b)
{
    return _mm512_mask_sub_epi32(value, _mm512_cmpeq_epi32_mask(a, b), _mm512_setzero_si512(),
                                 value);
}

LFV_VECTOR_INLINE LFVVector load_levels(int bytes, const void *at)
{
    return bytes == 1 ? _mm512_cvtepu8_epi32(_mm_loadu_si128(at))
                      : _mm512_cvtepu16_epi32(_mm256_loadu_si256(at));
}

LFV_VECTOR_INLINE void store_levels(int bytes, void *at, LFVVector levels)
{
    if (bytes == 1)
        _mm_storeu_si128(at, _mm512_cvtusepi32_epi8(levels));
    else
        _mm256_storeu_si256(at, _mm512_cvtusepi32_epi16(levels));
}
#else
LFV_VECTOR_INLINE LFVVector take_even_and_odd(LFVVector even, LFVVector odd)
{
    return _mm256_blend_epi32(even, odd, 0xAA);
}

LFV_VECTOR_INLINE LFVVector negate_where_equal(LFVVector value, LFVVector a, LFVVector b)
{
    const LFVVector is_equal = _mm256_cmpeq_epi32(a, b);

    return _mm256_sub_epi32(_mm256_xor_si256(value, is_equal), is_equal);
}

LFV_VECTOR_INLINE LFVVector load_levels(int bytes, const void *at)
{
    return bytes == 1 ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(at))
                      : _mm256_cvtepu16_epi32(_mm_loadu_si128(at));
}

LFV_VECTOR_INLINE void store_levels(int bytes, void *at, LFVVector levels)
{
    const __m128i words =
        _mm_packus_epi32(_mm256_castsi256_si128(levels), _mm256_extracti128_si256(levels, 1));

    if (bytes == 1)
        _mm_storel_epi64(at, _mm_packus_epi16(words, words));
    else
        _mm_storeu_si128(at, words);
}
#endif

/* Each distance times the rate, rounded. The even lanes are multiplied, and then the odd ones. */
LFV_VECTOR_INLINE LFVVector scale_by_rate(LFVVector distance, LFVVector rate)
{
    /* In each lane of 64 bits, for which the two widths have no intrinsic of one name. */
    const LFVVector half = V(srli_epi64)(V(set1_epi32)(1 << (LFV_RATE_BITS - 1)), 32);
    const LFVVector even = V(add_epi64)(V(mul_epu32)(distance, rate), half);
    const LFVVector odd = V(add_epi64)(V(mul_epu32)(V(srli_epi64)(distance, 32), rate), half);

    return take_even_and_odd(V(srli_epi64)(even, LFV_RATE_BITS),
                             V(slli_epi64)(odd, 32 - LFV_RATE_BITS));
}

LFV_VECTOR_INLINE int step_as(int bytes, const LFVBackgroundPlan *plan, uint8_t *out,
                              const uint8_t *gray, uint32_t *estimate, int n, int depth)
{
    const int fraction = 32 - (bytes == 1 ? 8 : depth), learns = plan->rate;
    const LFVVector rate = V(set1_epi32)(plan->rate);
    const LFVVector half = V(set1_epi32)(1 << (fraction - 1));
    const LFVVector shows_darker = V(set1_epi32)(-!!(plan->sign & LFV_SIGN_DARKER));
    const LFVVector shows_lighter = V(set1_epi32)(-!!(plan->sign & LFV_SIGN_LIGHTER));
    int x;

    for (x = 0; x + LANES <= n; x += LANES) {
        const LFVVector target = V(slli_epi32)(load_levels(bytes, gray + bytes * x), fraction);
        const LFVVector old = lfv_load_vector(estimate + x);
        const LFVVector higher = V(max_epu32)(target, old);
        /* One of the two is 0. */
        const LFVVector lighter = V(sub_epi32)(higher, old);
        const LFVVector darker = V(sub_epi32)(higher, target);
        const LFVVector shown =
            V_WHOLE(or)(V_WHOLE(and)(lighter, shows_lighter), V_WHOLE(and)(darker, shows_darker));

        if (learns) {
            const LFVVector step = scale_by_rate(V_WHOLE(or)(lighter, darker), rate);

            lfv_store_vector(estimate + x,
                             V(add_epi32)(old, negate_where_equal(step, higher, old)));
        }
        store_levels(bytes, out + bytes * x, V(srli_epi32)(V(add_epi32)(shown, half), fraction));
    }
    return x;
}

LFV_VECTOR_TARGET int LFV_VECTOR_NAME(lfv_background_step)(const LFVTask *task, void *out,
                                                           const void *gray, uint32_t *estimate)
{
    const LFVSpec *in = task->in;

    return LFV_FOR_BYTES(in->fmt.bytes, step_as, task->plan, out, gray, estimate, in->w,
                         in->fmt.depth);
}
#endif
