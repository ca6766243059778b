/*
 * For a loop that is written by hand, once for both AVX2 and AVX-512. It lies in a template, which
 * two files include after they have defined LFV_VECTOR_BITS as 256 and as 512. Its callers choose
 * between them with LFV_WITH_VECTORS().
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_VECTORS_H
#define LFV_VISION_BASE_VECTORS_H

#include <immintrin.h>

#include "cpu.h"

/* V(add_epi32) is the intrinsic of that name for the width, and V_WHOLE(xor) is _mm256_xor_si256.
 */
#if LFV_VECTOR_BITS == 512
typedef __m512i LFVVector;
#define V(name)               _mm512_##name
#define V_WHOLE(name)         _mm512_##name##_si512
#define LFV_VECTOR_TARGET     LFV_AVX512
#define LFV_VECTOR_NAME(name) name##_avx512
#else
typedef __m256i LFVVector;
#define V(name)               _mm256_##name
#define V_WHOLE(name)         _mm256_##name##_si256
#define LFV_VECTOR_TARGET     LFV_AVX2
#define LFV_VECTOR_NAME(name) name##_avx2
#endif

#define LFV_VECTOR_BYTES  (LFV_VECTOR_BITS / 8)
#define LFV_VECTOR_INLINE LFV_VECTOR_TARGET LFV_INLINE

LFV_VECTOR_INLINE LFVVector lfv_load_vector(const void *at)
{
    return V_WHOLE(loadu)(at);
}

LFV_VECTOR_INLINE void lfv_store_vector(void *at, LFVVector vector)
{
    V_WHOLE(storeu)(at, vector);
}

#endif /* LFV_VISION_BASE_VECTORS_H */
