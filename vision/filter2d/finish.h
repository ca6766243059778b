/*
 * What becomes of a weighted sum of neighbours, for both processors. The steps in float are those
 * that give the bytes of FFmpeg's filters.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_FILTER2D_FINISH_H
#define LFV_VISION_FILTER2D_FINISH_H

#include "vision/base/ieee.h"

enum LFVFinish {
    LFV_FINISH_SCALE,     ///< convolution
    LFV_FINISH_MAGNITUDE, ///< a gradient, from the sums of two axes
    LFV_FINISH_MEAN,      ///< the sum of a box, divided by its area and rounded down
    LFV_FINISH_SHARPEN,   ///< unsharp masking, from the sum of binomial taps
    LFV_FINISH_SHIFT,     ///< a separable filter of vision/convolve, as one matrix
};

/** Of one channel. */
typedef struct LFVFinishTerms {
    float scale, bias;
    int32_t amount; ///< in units of 2^-16
    int32_t round;  ///< is added before a shift
    int32_t bits;   ///< the taps count in units of 2^-bits
} LFVFinishTerms;

LFV_INLINE uint32_t lfv_finish_scale(LFVFinishTerms terms, int32_t sum, uint32_t max_value)
{
    return lfv_truncate((float)sum * terms.scale + terms.bias + 0.5f, max_value);
}

LFV_INLINE uint32_t lfv_finish_magnitude(LFVFinishTerms terms, int32_t dx, int32_t dy,
                                         uint32_t max_value)
{
    const float square = (float)dx * (float)dx + (float)dy * (float)dy;

    /* A GPU is slow over the root of 0. What is added is too small to change any level. */
    return lfv_truncate(lfv_sqrt(square + 0x1p-100f) * terms.scale + terms.bias, max_value);
}

LFV_INLINE uint32_t lfv_finish_shift(LFVFinishTerms terms, int32_t sum, int32_t max_value)
{
    const int32_t level = (sum + terms.round) >> terms.bits;

    return LFV_CLIP(level, 0, max_value);
}

/** @param doubled twice the blurred level, rounded down */
LFV_INLINE uint32_t lfv_finish_sharpen(LFVFinishTerms terms, int32_t level, int32_t doubled,
                                       int32_t max_value)
{
    const int32_t detail = level - ((doubled + 1) >> 1);
    const int32_t sharpened = level + (int32_t)((int64_t)detail * terms.amount >> 16);

    return LFV_CLIP(sharpened, 0, max_value);
}

#endif /* LFV_VISION_FILTER2D_FINISH_H */
