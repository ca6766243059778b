/*
 * The second step of yuv420_to_rgb.c for 16 or 32 pixels at once: chroma is resampled along the
 * row, and the matrix is applied. One instruction multiplies a pair of U and V and adds the
 * products, which no compiler finds in the plain loop. The even and the odd pixels each have a
 * register:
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
#include "vision/base/vectors.h"

#define PIXELS (LFV_VECTOR_BYTES / 2)
#define SHIFT  (LFV_CONVERT_FRACTION_BITS + 8)

typedef struct Terms {
    ptrdiff_t first[2]; ///< by the parity of the pixel, in words
    LFVVector weight[2][2];
    LFVVector luma_gain[2];
    LFVVector chroma_gain[3], bias[3]; ///< by the place of the channel in a pixel
} Terms;

#if LFV_VECTOR_BITS == 512
#define in_each_lane(lane)           _mm512_broadcast_i32x4(lane)
#define load_bytes(at)               _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)(at)))
#define take_even_and_odd(even, odd) _mm512_mask_blend_epi16(0xAAAAAAAA, even, odd)

LFV_VECTOR_INLINE void store_lanes_in_turn(uint8_t *dst, LFVVector a, LFVVector b)
{
    const LFVVector front = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    const LFVVector back = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);

    lfv_store_vector(dst, _mm512_permutex2var_epi64(a, front, b));
    lfv_store_vector(dst + LFV_VECTOR_BYTES, _mm512_permutex2var_epi64(a, back, b));
}
#else
#define in_each_lane(lane)           _mm256_broadcastsi128_si256(lane)
#define load_bytes(at)               _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(at)))
#define take_even_and_odd(even, odd) _mm256_blend_epi16(even, odd, 0xAA)

LFV_VECTOR_INLINE void store_lanes_in_turn(uint8_t *dst, LFVVector a, LFVVector b)
{
    lfv_store_vector(dst, _mm256_permute2x128_si256(a, b, 0x20));
    lfv_store_vector(dst + LFV_VECTOR_BYTES, _mm256_permute2x128_si256(a, b, 0x31));
}
#endif

LFV_VECTOR_INLINE LFVVector pair_of(int first, int second)
{
    assert(first == (int16_t)first && second == (int16_t)second);
    return V(set1_epi32)((int)((uint32_t)second << 16 | (uint16_t)first));
}

LFV_VECTOR_INLINE Terms spread_terms(const LFVConvertPlane *plane, int blue)
{
    const LFVConvertChannel *channels = plane->channel;
    Terms t;

    for (int parity = 0; parity < 2; parity++) {
        const LFVDoubling across = lfv_doubling(&plane->source[1].x, parity);

        t.first[parity] = 2 * across.first;
        for (int i = 0; i < 2; i++)
            t.weight[parity][i] = V(set1_epi16)((int16_t)across.weight[i]);
        t.luma_gain[parity] =
            parity ? pair_of(0, channels->gain[0]) : pair_of(channels->gain[0], 0);
    }
    for (int i = 0; i < 3; i++) {
        const int32_t *gain = channels[i].gain;

        /* Blue's gain is too large for a word, so it gets U twice, with half of the gain each. */
        t.chroma_gain[i] =
            i == blue ? pair_of(gain[1] / 2, gain[1] - gain[1] / 2) : pair_of(gain[1], gain[2]);
        t.bias[i] = V(set1_epi32)((int)channels[i].bias);
    }
    return t;
}

LFV_VECTOR_INLINE LFVVector resample(const LFVVector *weight, const uint16_t *chroma)
{
    return V(add_epi16)(V(mullo_epi16)(weight[0], lfv_load_vector(chroma)),
                        V(mullo_epi16)(weight[1], lfv_load_vector(chroma + 2)));
}

/* One channel of all pixels as words, which are yet to be clipped. */
LFV_VECTOR_INLINE LFVVector channel_of(const Terms *t, int c, int blue, const LFVVector *luma,
                                       const LFVVector *chroma)
{
    const LFVVector u_twice =
        in_each_lane(_mm_setr_epi8(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13));
    LFVVector sum[2];

    for (int parity = 0; parity < 2; parity++)
        sum[parity] = V(add_epi32)(
            V(add_epi32)(luma[parity], t->bias[c]),
            V(madd_epi16)(c == blue ? V(shuffle_epi8)(chroma[parity], u_twice) : chroma[parity],
                          t->chroma_gain[c]));
    return take_even_and_odd(V(srai_epi32)(sum[0], SHIFT), V(srai_epi32)(sum[1], SHIFT - 16));
}

/* Each lane of 128 bits is packed by itself, so the lanes are sorted last. */
LFV_VECTOR_INLINE void store_pixels(uint8_t *dst, LFVVector first, LFVVector second,
                                    LFVVector third)
{
    const LFVVector outer = V(packus_epi16)(first, third);
    const LFVVector inner = V(packus_epi16)(second, V(set1_epi16)(255));
    const LFVVector front = V(unpacklo_epi8)(outer, inner);
    const LFVVector back = V(unpackhi_epi8)(outer, inner);
    const LFVVector low = V(unpacklo_epi16)(front, back);
    const LFVVector high = V(unpackhi_epi16)(front, back);

    store_lanes_in_turn(dst, low, high);
}

LFV_VECTOR_INLINE int convert_as(int blue, uint8_t *dst, const LFVConvertPlane *plane,
                                 const uint8_t *luma, const uint16_t *chroma, int n)
{
    const Terms t = spread_terms(plane, blue);
    int x;

    for (x = 0; x + PIXELS <= n; x += PIXELS) {
        const LFVVector levels =
            V(mullo_epi16)(load_bytes(luma + x), V(set1_epi16)(LFV_SOURCE_UNIT));
        const LFVVector scaled[] = { V(madd_epi16)(levels, t.luma_gain[0]),
                                     V(madd_epi16)(levels, t.luma_gain[1]) };
        const LFVVector pairs[] = { resample(t.weight[0], chroma + x + t.first[0]),
                                    resample(t.weight[1], chroma + x + t.first[1]) };

        store_pixels(dst + 4 * x, channel_of(&t, 0, blue, scaled, pairs),
                     channel_of(&t, 1, blue, scaled, pairs),
                     channel_of(&t, 2, blue, scaled, pairs));
    }
    return x;
}

LFV_VECTOR_TARGET int LFV_VECTOR_NAME(lfv_yuv420_to_rgb)(uint8_t *dst, const LFVConvertPlane *plane,
                                                         const uint8_t *luma,
                                                         const uint16_t *chroma, int n)
{
    return plane->channel[0].gain[1] ? convert_as(0, dst, plane, luma, chroma, n)
                                     : convert_as(2, dst, plane, luma, chroma, n);
}
#endif
