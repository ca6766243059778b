/*
 * lfv_estimate_step() without a gain, for eight pixels at a time. A compiler widens all of it to 64
 * bits for the sake of one product, and then takes several times as long.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "background.h"

#if LFV_HAVE_AVX2
#include <immintrin.h>

#define LANES 8

/* Each distance times the rate, rounded. The even lanes are multiplied, and then the odd ones. */
LFV_AVX2 LFV_INLINE __m256i scale_by_rate(__m256i distance, __m256i rate)
{
    const __m256i half = _mm256_set1_epi64x(1 << (LFV_RATE_BITS - 1));
    const __m256i even = _mm256_add_epi64(_mm256_mul_epu32(distance, rate), half);
    const __m256i odd =
        _mm256_add_epi64(_mm256_mul_epu32(_mm256_srli_epi64(distance, 32), rate), half);

    return _mm256_blend_epi32(_mm256_srli_epi64(even, LFV_RATE_BITS),
                              _mm256_slli_epi64(odd, 32 - LFV_RATE_BITS), 0xAA);
}

LFV_AVX2 LFV_INLINE __m256i load_levels(int bytes, const uint8_t *at)
{
    return bytes == 1 ? _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)at))
                      : _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)at));
}

LFV_AVX2 LFV_INLINE void store_levels(int bytes, uint8_t *at, __m256i levels)
{
    const __m128i words =
        _mm_packus_epi32(_mm256_castsi256_si128(levels), _mm256_extracti128_si256(levels, 1));

    if (bytes == 1)
        _mm_storel_epi64((__m128i *)at, _mm_packus_epi16(words, words));
    else
        _mm_storeu_si128((__m128i *)at, words);
}

LFV_AVX2 LFV_INLINE int step_as(int bytes, const LFVBackgroundPlan *plan, uint8_t *out,
                                const uint8_t *gray, uint32_t *estimate, int n, int depth)
{
    const int fraction = 32 - (bytes == 1 ? 8 : depth), learns = plan->rate;
    const __m256i rate = _mm256_set1_epi32(plan->rate);
    const __m256i half = _mm256_set1_epi32(1 << (fraction - 1));
    const __m256i shows_darker = _mm256_set1_epi32(-!!(plan->sign & LFV_SIGN_DARKER));
    const __m256i shows_lighter = _mm256_set1_epi32(-!!(plan->sign & LFV_SIGN_LIGHTER));
    int x;

    for (x = 0; x + LANES <= n; x += LANES) {
        const __m256i target = _mm256_slli_epi32(load_levels(bytes, gray + bytes * x), fraction);
        const __m256i old = _mm256_loadu_si256((const __m256i *)(estimate + x));
        const __m256i higher = _mm256_max_epu32(target, old);
        /* One of the two is 0. */
        const __m256i lighter = _mm256_sub_epi32(higher, old);
        const __m256i darker = _mm256_sub_epi32(higher, target);
        const __m256i shown = _mm256_or_si256(_mm256_and_si256(lighter, shows_lighter),
                                              _mm256_and_si256(darker, shows_darker));

        if (learns) {
            const __m256i step = scale_by_rate(_mm256_or_si256(lighter, darker), rate);
            const __m256i falls = _mm256_cmpeq_epi32(higher, old);

            _mm256_storeu_si256(
                (__m256i *)(estimate + x),
                _mm256_add_epi32(old, _mm256_sub_epi32(_mm256_xor_si256(step, falls), falls)));
        }
        store_levels(bytes, out + bytes * x,
                     _mm256_srli_epi32(_mm256_add_epi32(shown, half), fraction));
    }
    return x;
}

LFV_AVX2 int lfv_background_step_avx2(const LFVTask *task, void *out, const void *gray,
                                      uint32_t *estimate)
{
    const LFVSpec *in = task->in;

    return LFV_FOR_BYTES(in->fmt.bytes, step_as, task->plan, out, gray, estimate, in->w,
                         in->fmt.depth);
}
#endif
