/*
 * Lanczos interpolation with three lobes, for both processors. A place is rounded to 1/1024 of a
 * sample, and a table gives the six weights along each axis. The sum is exact, and is rounded once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_WARP_LANCZOS_H
#define LFV_VISION_WARP_LANCZOS_H

#include "vision/base/common.h"

#define LFV_LANCZOS_TAPS   6
#define LFV_LANCZOS_BEFORE 2 /* taps before the sample that is at or before the place */
#define LFV_LANCZOS_PHASES 1024
#define LFV_LANCZOS_BITS   14 /* the weights along an axis add up to 2 to this power */

/** The weights of one phase. It has the size of a chunk, so that a kernel loads it at once. */
typedef struct LFVLanczosTaps {
    int16_t weight[8];
} __attribute__((aligned(16))) LFVLanczosTaps;

/** The level from the sum of 36 levels, each times its two weights. */
LFV_INLINE uint32_t lfv_lanczos_level(int64_t sum, int32_t max_value)
{
    const int32_t level =
        (int32_t)((sum + (1 << (2 * LFV_LANCZOS_BITS - 1))) >> 2 * LFV_LANCZOS_BITS);

    return LFV_CLIP(level, 0, max_value);
}

#if !LFV_ON_GPU
struct LFVTask;

/** Makes the table of LFV_LANCZOS_PHASES, which lives as long as the task. */
const LFVLanczosTaps *lfv_lanczos_table(struct LFVTask *task);
#endif

#endif /* LFV_VISION_WARP_LANCZOS_H */
