/*
 * Mixes a base, the first input, with an overlay, the second, by the levels of a mask, the third.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_MASKEDMERGE_MASKEDMERGE_H
#define LFV_VISION_MASKEDMERGE_MASKEDMERGE_H

#include "vision/base/common.h"

typedef struct LFVMaskedMergeParams {
    int planes;
} LFVMaskedMergeParams;

#define LFV_MASKEDMERGE_OPTIONS(X) LFV_PLANES_OPTION(X, 15)

/** (base (max - mask) + overlay mask + max / 2) / max, where max is 2^depth - 1. */
LFV_INLINE uint32_t lfv_masked_merge(uint32_t base, uint32_t overlay, uint32_t mask, int depth)
{
    const uint32_t max_value = (1u << depth) - 1;
    const uint32_t sum = base * (max_value - mask) + overlay * mask + max_value / 2;

    /* This is the exact quotient of any sum below 4^depth - 1. */
    return (sum + (sum >> depth) + 1) >> depth;
}

#endif /* LFV_VISION_MASKEDMERGE_MASKEDMERGE_H */
