/*
 * The second step of yuv420_to_rgb.c for 16 pixels at a time: chroma is resampled along the row,
 * and the matrix is applied. One instruction multiplies a pair of U and V and adds the products,
 * which no compiler finds in the plain loop. The even and the odd pixels each have a register:
 *
 *     chroma   | U0 V0 | U1 V1 | ... | U7  V7  |
 *     luma     | Y0 Y1 | Y2 Y3 | ... | Y14 Y15 |
 *     even     |   0   |   2   | ... |   14    |
 *     odd      |   1   |   3   | ... |   15    |
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>

#include "convert.h"

#if LFV_HAVE_AVX2
#include <immintrin.h>

#define PIXELS 16
#define SHIFT  (LFV_CONVERT_FRACTION_BITS + 8)

typedef struct Terms {
    __m256i weight[2][3]; ///< by the parity of the pixel
    __m256i luma_gain[2];
    __m256i chroma_gain[3], bias[3]; ///< by the place of the channel in a pixel
} Terms;

LFV_AVX2 LFV_INLINE __m256i pair_of(int first, int second)
{
    assert(first == (int16_t)first && second == (int16_t)second);
    return _mm256_set1_epi32((int)((uint32_t)second << 16 | (uint16_t)first));
}

LFV_AVX2 LFV_INLINE Terms spread_terms(const LFVConvertPlane *plane, int blue)
{
    const LFVConvertChannel *channels = plane->channel;
    Terms t = { .luma_gain = { pair_of(channels->gain[0], 0), pair_of(0, channels->gain[0]) } };

    for (int i = 0; i < 3; i++) {
        const int32_t *gain = channels[i].gain;

        for (int parity = 0; parity < 2; parity++)
            t.weight[parity][i] =
                _mm256_set1_epi16((int16_t)lfv_doubling_weight(&plane->source[1].x, parity, i));
        /* Blue's gain is too large for a word, so it gets U twice, with half of the gain each. */
        t.chroma_gain[i] =
            i == blue ? pair_of(gain[1] / 2, gain[1] - gain[1] / 2) : pair_of(gain[1], gain[2]);
        t.bias[i] = _mm256_set1_epi32((int)channels[i].bias);
    }
    return t;
}

LFV_AVX2 LFV_INLINE __m256i resample(const __m256i *weight, const uint16_t *chroma)
{
    __m256i sum = _mm256_setzero_si256();

    for (int i = 0; i < 3; i++)
        sum = _mm256_add_epi16(
            sum, _mm256_mullo_epi16(weight[i],
                                    _mm256_loadu_si256((const __m256i *)(chroma + 2 * (i - 1)))));
    return sum;
}

/* One channel of all 16 pixels as words, which are yet to be clipped. */
LFV_AVX2 LFV_INLINE __m256i channel_of(const Terms *t, int c, int blue, const __m256i *luma,
                                       const __m256i *chroma)
{
    const __m256i u_twice = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13));
    __m256i sum[2];

    for (int parity = 0; parity < 2; parity++)
        sum[parity] = _mm256_add_epi32(
            _mm256_add_epi32(luma[parity], t->bias[c]),
            _mm256_madd_epi16(c == blue ? _mm256_shuffle_epi8(chroma[parity], u_twice)
                                        : chroma[parity],
                              t->chroma_gain[c]));
    return _mm256_blend_epi16(_mm256_srai_epi32(sum[0], SHIFT),
                              _mm256_srai_epi32(sum[1], SHIFT - 16), 0xAA);
}

/* Each half of a register is packed by itself, so the halves are sorted last. */
LFV_AVX2 LFV_INLINE void store_pixels(uint8_t *dst, __m256i first, __m256i second, __m256i third)
{
    const __m256i outer = _mm256_packus_epi16(first, third);
    const __m256i inner = _mm256_packus_epi16(second, _mm256_set1_epi16(255));
    const __m256i front = _mm256_unpacklo_epi8(outer, inner);
    const __m256i back = _mm256_unpackhi_epi8(outer, inner);
    const __m256i low = _mm256_unpacklo_epi16(front, back);
    const __m256i high = _mm256_unpackhi_epi16(front, back);

    _mm256_storeu_si256((__m256i *)dst, _mm256_permute2x128_si256(low, high, 0x20));
    _mm256_storeu_si256((__m256i *)dst + 1, _mm256_permute2x128_si256(low, high, 0x31));
}

LFV_AVX2 LFV_INLINE int convert_as(int blue, uint8_t *dst, const LFVConvertPlane *plane,
                                   const uint8_t *luma, const uint16_t *chroma, int n)
{
    const Terms t = spread_terms(plane, blue);
    int x;

    for (x = 0; x + PIXELS <= n; x += PIXELS) {
        const __m256i levels =
            _mm256_mullo_epi16(_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(luma + x))),
                               _mm256_set1_epi16(LFV_SOURCE_UNIT));
        const __m256i scaled[] = { _mm256_madd_epi16(levels, t.luma_gain[0]),
                                   _mm256_madd_epi16(levels, t.luma_gain[1]) };
        const __m256i pairs[] = { resample(t.weight[0], chroma + x),
                                  resample(t.weight[1], chroma + x) };

        store_pixels(dst + 4 * x, channel_of(&t, 0, blue, scaled, pairs),
                     channel_of(&t, 1, blue, scaled, pairs),
                     channel_of(&t, 2, blue, scaled, pairs));
    }
    return x;
}

LFV_AVX2 int lfv_yuv420_to_rgb_avx2(uint8_t *dst, const LFVConvertPlane *plane, const uint8_t *luma,
                                    const uint16_t *chroma, int n)
{
    return plane->channel[0].gain[1] ? convert_as(0, dst, plane, luma, chroma, n)
                                     : convert_as(2, dst, plane, luma, chroma, n);
}
#endif
