/*
 * Lanczos interpolation of both pictures of a pair at once, each in one half of a register.
 *
 * Two rows are interleaved, so that one instruction multiplies both by their weights and adds them.
 * That gives the sums down eight columns, which are then weighted across in 64 bits. Levels are
 * made signed first, and as the weights add up to 1, the result is off by just as much.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "piv.h"

#if LFV_HAVE_AVX2
#include <immintrin.h>

#define READ_COLUMNS 8

LFV_AVX2 LFV_INLINE __m256i load_both(const void *earlier, const void *later)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(earlier)),
                                   _mm_loadu_si128(later), 1);
}

/* Adds the products of two rows, each by its weight in the word that all of weights holds. */
LFV_AVX2 LFV_INLINE void add_two_rows(__m256i *sums, const uint16_t *earlier, const uint16_t *later,
                                      int pitch, __m256i weights)
{
    const __m256i sign = _mm256_set1_epi16(INT16_MIN);
    const __m256i upper = _mm256_xor_si256(load_both(earlier, later), sign);
    const __m256i lower = _mm256_xor_si256(load_both(earlier + pitch, later + pitch), sign);

    sums[0] =
        _mm256_add_epi32(sums[0], _mm256_madd_epi16(_mm256_unpacklo_epi16(upper, lower), weights));
    sums[1] =
        _mm256_add_epi32(sums[1], _mm256_madd_epi16(_mm256_unpackhi_epi16(upper, lower), weights));
}

/* Each half gets its total in its first 64 bits. The last two columns have no weight. */
LFV_AVX2 LFV_INLINE __m256i sum_across(const __m256i *sums, __m256i taps)
{
    const __m256i first = _mm256_srai_epi32(_mm256_unpacklo_epi16(taps, taps), 16);
    const __m256i last = _mm256_srai_epi32(_mm256_unpackhi_epi16(taps, taps), 16);
    const __m256i odd_sums = _mm256_srli_epi64(sums[0], 32),
                  odd_taps = _mm256_srli_epi64(first, 32);
    const __m256i total = _mm256_add_epi64(
        _mm256_add_epi64(_mm256_mul_epi32(sums[0], first), _mm256_mul_epi32(odd_sums, odd_taps)),
        _mm256_mul_epi32(_mm256_unpacklo_epi32(sums[1], sums[1]),
                         _mm256_unpacklo_epi32(last, last)));

    return _mm256_add_epi64(total, _mm256_unpackhi_epi64(total, total));
}

LFV_AVX2 int lfv_deform_avx2(uint16_t *earlier, uint16_t *later, const LFVGrayPlane *pictures,
                             const LFVHalfWays *ways, const LFVLanczosTaps *table, int x, int y,
                             int n, int max_value)
{
    const __m256i offset =
        _mm256_set1_epi64x((-2 * (int64_t)INT16_MIN + 1) << (2 * LFV_LANCZOS_BITS - 1));
    const __m256i highest = _mm256_set1_epi16((int16_t)max_value);
    const int pitch = lfv_plane_pitch(pictures->w), mask = LFV_LANCZOS_PHASES - 1;
    const int last_left = pictures->w - READ_COLUMNS, last_top = pictures->h - LFV_LANCZOS_TAPS;
    const uint16_t *const sources[] = { pictures[0].levels, pictures[1].levels };

    for (int i = 0; i < n; i++) {
        const int dx = ways[i].x, dy = ways[i].y;
        const int left[] = { x + i + lfv_first_tap(-dx), x + i + lfv_first_tap(dx) };
        const int top[] = { y + lfv_first_tap(-dy), y + lfv_first_tap(dy) };
        const __m256i down = load_both(&table[-dy & mask], &table[dy & mask]);
        __m256i sums[] = { _mm256_setzero_si256(), _mm256_setzero_si256() }, total;
        const uint16_t *a, *b;

        if ((left[0] | left[1] | top[0] | top[1] | (last_left - left[0]) | (last_left - left[1]) |
             (last_top - top[0]) | (last_top - top[1])) < 0)
            return i;
        a = sources[0] + top[0] * pitch + left[0];
        b = sources[1] + top[1] * pitch + left[1];
        add_two_rows(sums, a, b, pitch, _mm256_shuffle_epi32(down, 0x00));
        add_two_rows(sums, a + 2 * pitch, b + 2 * pitch, pitch, _mm256_shuffle_epi32(down, 0x55));
        add_two_rows(sums, a + 4 * pitch, b + 4 * pitch, pitch, _mm256_shuffle_epi32(down, 0xAA));
        total = sum_across(sums, load_both(&table[-dx & mask], &table[dx & mask]));
        /* As lfv_lanczos_level(). The level fits in the lower 32 bits, whatever is shifted in
         * above. */
        total = _mm256_srli_epi64(_mm256_add_epi64(total, offset), 2 * LFV_LANCZOS_BITS);
        total = _mm256_min_epu16(_mm256_packus_epi32(total, total), highest);
        earlier[i] = _mm256_extract_epi16(total, 0);
        later[i] = _mm256_extract_epi16(total, 8);
    }
    return n;
}
#endif
