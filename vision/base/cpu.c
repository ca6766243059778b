/*
 * Which instruction set the row functions use.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cpu.h"

static int limit = LFV_ISA_AVX512;

int lfv_isa(void)
{
#if defined(__x86_64__)
    /* Every CPU with these two has the other parts of AVX-512 that are used. */
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return limit;
    if (__builtin_cpu_supports("avx2"))
        return LFV_MIN(LFV_ISA_AVX2, limit);
#endif
    return LFV_ISA_BASELINE;
}

void lfv_limit_isa(int highest)
{
    limit = highest;
}
