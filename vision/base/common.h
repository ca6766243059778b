/*
 * Limits and macros that host code and kernels share.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_COMMON_H
#define LFV_VISION_BASE_COMMON_H

#include <stddef.h>
#include <stdint.h>

#define LFV_MAX_SIDE    16384
#define LFV_MAX_PLANES  4
#define LFV_MAX_INPUTS  3
#define LFV_MAX_OUTPUTS 8
#define LFV_MAX_BATCH   64  /* jobs that are submitted at once */
#define LFV_MAX_DEPTH   16  /* single jobs of one task in flight */
#define LFV_MAX_SLOTS   128 /* jobs in flight, if they come in batches */

#define LFV_MIN(a, b)        ((a) < (b) ? (a) : (b))
#define LFV_MAX(a, b)        ((a) > (b) ? (a) : (b))
#define LFV_CLIP(v, lo, hi)  LFV_MIN(LFV_MAX(v, lo), hi)
#define LFV_DIV_UP(a, b)     (((a) + (b)-1) / (b))
#define LFV_ALIGN(a, b)      (LFV_DIV_UP(a, b) * (b))
#define LFV_SHIFT_UP(a, log) (((a) + (1 << (log)) - 1) >> (log))
#define LFV_COUNT(array)     ((int)(sizeof(array) / sizeof((array)[0])))

/* Marks arithmetic that is written once and compiled for both processors. */
#if defined(__CUDACC__) || defined(__CUDA__)
#define LFV_ON_GPU 1
#define LFV_INLINE static inline __attribute__((device, always_inline))
#else
#define LFV_ON_GPU 0
#define LFV_INLINE static inline __attribute__((always_inline, unused))
#endif

/** Numbers the channels of a format from 0 to 3. Only its last plane can have more than one. */
LFV_INLINE int lfv_slot(int plane, int channel)
{
    return plane + channel;
}

#endif /* LFV_VISION_BASE_COMMON_H */
