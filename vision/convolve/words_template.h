/*
 * The loop of words.h. The words under two taps are interleaved, and packing the sums undoes that.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "words.h"

#if LFV_HAVE_AVX2
#include "vision/base/vectors.h"

#define WORDS   (LFV_VECTOR_BYTES / 2)
#define VECTORS (LFV_WORD_BLOCK / WORDS)

/* A folded tap takes the words at both its places. The tap that pads the last pair is 0. */
LFV_VECTOR_INLINE LFVVector words_under(int is_row, const void *const *in, int k, int last, int x)
{
    const LFVVector own = lfv_load_vector((const uint16_t *)in[k] + x);

    return is_row && k < last - k
               ? V(add_epi16)(own, lfv_load_vector((const uint16_t *)in[last - k] + x))
               : own;
}

LFV_VECTOR_INLINE void fir_as(int is_row, int count, uint16_t *restrict out, const void *const *in,
                              int start, int n, LFVWordTaps taps)
{
    const int last = count - 1, last_listed = is_row ? last / 2 : last;
    const __m128i shift = _mm_cvtsi32_si128(taps.shift);

    for (int x = 0; x < n; x += LFV_WORD_BLOCK) {
        LFVVector low[VECTORS], high[VECTORS];

        for (int v = 0; v < VECTORS; v++)
            low[v] = high[v] = V(set1_epi32)((int)taps.round);
        for (int k = 0; k <= last_listed; k += 2) {
            const LFVVector pair = V(set1_epi32)((int)taps.pairs[k / 2]);

            for (int v = 0, at = start + x; v < VECTORS; v++, at += WORDS) {
                const LFVVector a = words_under(is_row, in, k, last, at);
                const LFVVector b = words_under(is_row, in, LFV_MIN(k + 1, last), last, at);

                low[v] = V(add_epi32)(low[v], V(madd_epi16)(V(unpacklo_epi16)(a, b), pair));
                high[v] = V(add_epi32)(high[v], V(madd_epi16)(V(unpackhi_epi16)(a, b), pair));
            }
        }
        for (int v = 0; v < VECTORS; v++) {
            const LFVVector words =
                V(packus_epi32)(V(srl_epi32)(low[v], shift), V(srl_epi32)(high[v], shift));

            lfv_store_vector(out + x + v * WORDS,
                             is_row ? V_WHOLE(xor)(words, V(set1_epi16)(INT16_MIN)) : words);
        }
    }
}

/* The loop over the taps is unrolled for the usual sigmas, from 1 to 2. */
LFV_VECTOR_INLINE void fir_by_count(int is_row, uint16_t *out, const void *const *in, int start,
                                    int n, LFVWordTaps taps)
{
    if (taps.count == 7)
        fir_as(is_row, 7, out, in, start, n, taps);
    else if (taps.count == 9)
        fir_as(is_row, 9, out, in, start, n, taps);
    else if (taps.count == 11)
        fir_as(is_row, 11, out, in, start, n, taps);
    else if (taps.count == 13)
        fir_as(is_row, 13, out, in, start, n, taps);
    else
        fir_as(is_row, taps.count, out, in, start, n, taps);
}

LFV_VECTOR_TARGET int LFV_VECTOR_NAME(lfv_fir_words)(uint16_t *out, const void *const *in,
                                                     int start, int n, const LFVWordTaps *taps)
{
    if (taps->is_row)
        fir_by_count(1, out, in, start, n, *taps);
    else
        fir_by_count(0, out, in, start, n, *taps);
    return n;
}
#endif
