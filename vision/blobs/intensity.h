/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The gray values of a second picture over a blob, for both processors. */

#ifndef LFV_VISION_BLOBS_INTENSITY_H
#define LFV_VISION_BLOBS_INTENSITY_H

#include "vision/threshold/threshold.h"

/** All zeros stand for no pixel. */
typedef struct LFVIntensity {
    uint64_t sum;
    uint32_t not_min; ///< the complement, which grows as the minimum falls
    uint32_t max;
} LFVIntensity;

LFV_INLINE void lfv_intensity_add(LFVIntensity *intensity, uint32_t gray)
{
    intensity->sum += gray;
    intensity->not_min = LFV_MAX(intensity->not_min, ~gray);
    intensity->max = LFV_MAX(intensity->max, gray);
}

/** What a pixel weighs, unless all weigh 1. That of a hole may lie on the wrong side of the
 * threshold. */
LFV_INLINE uint32_t lfv_weight_in_blob(LFVThreshold threshold, uint32_t gray)
{
    return LFV_MAX(((int)gray ^ threshold.flip) + threshold.offset, 0);
}

#endif /* LFV_VISION_BLOBS_INTENSITY_H */
