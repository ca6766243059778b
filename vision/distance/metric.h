/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the distance transform, for both processors. */

#ifndef LFV_VISION_DISTANCE_METRIC_H
#define LFV_VISION_DISTANCE_METRIC_H

#include "vision/base/common.h"

/** The distance within a column in which every pixel passes. It exceeds any picture's diagonal. */
#define LFV_FAR (2 * LFV_MAX_SIDE - 1)

LFV_INLINE uint32_t lfv_squared_distance(int dx, int dy)
{
    return (uint32_t)(dx * dx + dy * dy);
}

/** The level that is written for a squared distance. IEEE 754 fixes each rounding. */
LFV_INLINE uint32_t lfv_distance_level(uint32_t squared, double scale)
{
    double root = squared;

    if (!squared || squared >= LFV_FAR * LFV_FAR)
        return squared ? UINT16_MAX : 0;
#if defined(__CUDACC__) || defined(__CUDA__)
    asm("sqrt.rn.f64 %0, %0;" : "+d"(root));
#else
    root = __builtin_sqrt(root);
#endif
    /* Halves are counted, so that there is no addition to be fused with the product. */
    const double halves = root * (2 * scale);

    return halves < 2 * UINT16_MAX ? ((uint32_t)halves + 1) / 2 : UINT16_MAX;
}

#endif /* LFV_VISION_DISTANCE_METRIC_H */
