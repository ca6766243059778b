/*
 * The strength of a corner after Shi and Tomasi, for both processors: the smaller eigenvalue of the
 * structure tensor, which sums the products of Sobel's gradients over 3x3 pixels. The picture is
 * mirrored at its edges, and so are the products. Floats are added in one order.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CORNERS_STRENGTH_H
#define LFV_VISION_CORNERS_STRENGTH_H

#include "vision/base/ieee.h"

/** A strength is this many times one in squared levels per pixel. */
#define LFV_STRENGTH_UNIT (8 * 8 * 9)

/** Of three levels across the direction of a gradient. */
LFV_INLINE int32_t lfv_sobel_side(int32_t before, int32_t middle, int32_t after)
{
    return before + 2 * middle + after;
}

/** First down each column, and then along the row. */
LFV_INLINE float lfv_sum_of_three(float before, float middle, float after)
{
    return (before + middle) + after;
}

/** What rounding leaves of a straight edge is no corner. */
LFV_INLINE float lfv_corner_strength(float xx, float xy, float yy)
{
    const float mean = 0.5f * (xx + yy), difference = 0.5f * (xx - yy);
    const float strength = mean - lfv_sqrt(difference * difference + xy * xy);

    return strength > 1e-5f * mean ? strength : 0;
}

/** In rows of strengths, around a pixel. Of two that are equal the later wins, so no peaks touch.
 */
LFV_INLINE int lfv_is_strongest(const float *up, const float *own, const float *down)
{
    return (*own >= up[-1]) & (*own >= *up) & (*own >= up[1]) & (*own >= own[-1]) &
           (*own > own[1]) & (*own > down[-1]) & (*own > *down) & (*own > down[1]);
}

/** A candidate is one number, which is greater for a stronger one, or else a later one. */
LFV_INLINE uint64_t lfv_candidate(float strength, int x, int y)
{
    return (uint64_t)lfv_float_bits(strength) << 32 | (uint32_t)y << 16 | (uint32_t)x;
}

LFV_INLINE float lfv_candidate_strength(uint64_t candidate)
{
    return lfv_float_of_bits((uint32_t)(candidate >> 32));
}

#endif /* LFV_VISION_CORNERS_STRENGTH_H */
