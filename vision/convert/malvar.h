/*
 * The colours of one pixel of a Bayer mosaic, for both processors. The method is that of Malvar, He
 * and Cutler (ICASSP 2004): a bilinear estimate, corrected by the curvature of the pixel's own
 * colour. All its weights are sixteenths.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVERT_MALVAR_H
#define LFV_VISION_CONVERT_MALVAR_H

#include "vision/base/common.h"

/** Sums of the levels around a pixel. */
typedef struct LFVMosaicSums {
    int32_t own;
    int32_t near_x, far_x; ///< of the two in its row that are one pixel away, and two
    int32_t near_y, far_y; ///< the same in its column
    int32_t diagonal;      ///< of the four that touch its corners
} LFVMosaicSums;

/** A row holds green and one other colour. */
typedef struct LFVMosaicColors {
    uint32_t of_row, green, other;
} LFVMosaicColors;

LFV_INLINE uint32_t lfv_from_sixteenths(int32_t sum, int32_t max_value)
{
    const int32_t level = (sum + 8) >> 4;

    /* For bytes it fits in 16 bits. Saying so lets a compiler take twice as many at once. */
    if (!LFV_ON_GPU && max_value == 255) {
        const int16_t narrow = (int16_t)((int16_t)(sum + 8) >> 4);

        return (uint8_t)LFV_MIN((int16_t)LFV_MAX(narrow, 0), (int16_t)255);
    }
    return (uint32_t)LFV_CLIP(level, 0, max_value);
}

LFV_INLINE LFVMosaicColors lfv_demosaic(LFVMosaicSums s, int is_green, int32_t max_value)
{
    const int32_t far = s.far_x + s.far_y, at_green = 10 * s.own - 2 * s.diagonal;
    const int32_t first = is_green ? at_green + 8 * s.near_x - 2 * s.far_x + s.far_y
                                   : 8 * s.own + 4 * (s.near_x + s.near_y) - 2 * far;
    const int32_t other = is_green ? at_green + 8 * s.near_y - 2 * s.far_y + s.far_x
                                   : 12 * s.own + 4 * s.diagonal - 3 * far;
    const uint32_t found = lfv_from_sixteenths(first, max_value), own = (uint32_t)s.own;
    const LFVMosaicColors colors = { is_green ? found : own, is_green ? own : found,
                                     lfv_from_sixteenths(other, max_value) };

    return colors;
}

#endif /* LFV_VISION_CONVERT_MALVAR_H */
