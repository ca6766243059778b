/*
 * Gathers the samples around 16 places at once. Unless the picture is turned or shrunk far, they
 * all lie in a window of 32 columns and a few rows. Each row of that window is loaded whole, and
 * one instruction picks the samples out of it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "piece.h"

#if LFV_HAVE_AVX2
#include <immintrin.h>

#define PLACES    16
#define COLUMNS   32
#define MOST_ROWS 6

/* Along one axis, the sample at or before each place. It is 65535 or more for one that is far. */
LFV_AVX512 LFV_INLINE __m512i samples_of(const uint64_t *places)
{
    const __m512i lows =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const __m512i origin = _mm512_set1_epi64(LFV_WARP_ORIGIN), far = _mm512_set1_epi64(UINT32_MAX);
    __m512i half[2];

    for (int i = 0; i < 2; i++)
        half[i] =
            _mm512_min_epu64(_mm512_sub_epi64(_mm512_load_si512(places + 8 * i), origin), far);
    return _mm512_srli_epi32(_mm512_permutex2var_epi32(half[0], lows, half[1]), 16);
}

LFV_AVX512 LFV_INLINE __m512i pick_pairs(int bytes, const uint8_t *row, __m512i columns)
{
    return _mm512_permutexvar_epi16(
        columns, bytes == 1 ? _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)row))
                            : _mm512_loadu_si512(row));
}

LFV_AVX512 LFV_INLINE void store_pairs(int bytes, uint32_t *to, __m512i pairs)
{
    const __m512i to_bytes = _mm512_broadcast_i32x4(
        _mm_setr_epi8(0, 2, -1, -1, 4, 6, -1, -1, 8, 10, -1, -1, 12, 14, -1, -1));

    _mm512_store_si512(to, bytes == 1 ? _mm512_shuffle_epi8(pairs, to_bytes) : pairs);
}

LFV_AVX512 LFV_INLINE int gather_as(int bytes, LFVWarpPiece *piece, int w, int h,
                                    const uint8_t *plane, ptrdiff_t pitch)
{
    int i;

    for (i = 0; i + PLACES <= piece->count; i += PLACES) {
        /* The first and the last place give the window, and then all are checked against it. */
        const uint64_t *xs = piece->place_x + i, *ys = piece->place_y + i;
        const int x0 = lfv_warp_inner_sample(xs[0]), x1 = lfv_warp_inner_sample(xs[PLACES - 1]);
        const int y0 = lfv_warp_inner_sample(ys[0]), y1 = lfv_warp_inner_sample(ys[PLACES - 1]);
        const int left = LFV_MIN(LFV_MIN(x0, x1), w - COLUMNS), top = LFV_MIN(y0, y1);
        const int rows = LFV_MAX(y0, y1) - top + 2;
        const __m512i x = _mm512_sub_epi32(samples_of(xs), _mm512_set1_epi32(left));
        const __m512i y = _mm512_sub_epi32(samples_of(ys), _mm512_set1_epi32(top));
        const __m512i columns = _mm512_add_epi32(_mm512_or_si512(x, _mm512_slli_epi32(x, 16)),
                                                 _mm512_set1_epi32(1 << 16));
        const uint8_t *row;
        __m512i upper, lower;

        if (rows > MOST_ROWS || top + rows > h ||
            _mm512_cmpge_epu32_mask(x, _mm512_set1_epi32(COLUMNS - 1)) ||
            _mm512_cmpge_epu32_mask(y, _mm512_set1_epi32(rows - 1)))
            break;
        row = plane + top * pitch + left * bytes;
        upper = pick_pairs(bytes, row, columns);
        lower = pick_pairs(bytes, row += pitch, columns);
        for (int k = 1; k < rows - 1; k++) {
            const __mmask16 is_further = _mm512_cmpge_epu32_mask(y, _mm512_set1_epi32(k));

            upper = _mm512_mask_mov_epi32(upper, is_further, lower);
            lower =
                _mm512_mask_mov_epi32(lower, is_further, pick_pairs(bytes, row += pitch, columns));
        }
        __builtin_prefetch(row + pitch);
        store_pairs(bytes, piece->upper + i, upper);
        store_pairs(bytes, piece->lower + i, lower);
    }
    return i;
}

LFV_AVX512 int lfv_warp_gather_avx512(LFVWarpPiece *piece, const LFVWarpMap *map,
                                      const uint8_t *plane, ptrdiff_t pitch, int bytes)
{
    return map->w < COLUMNS ? 0
                            : LFV_FOR_BYTES(bytes, gather_as, piece, map->w, map->h, plane, pitch);
}
#endif
