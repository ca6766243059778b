/*
 * The colours of one pixel of a Bayer mosaic, for both processors. The method is that of Malvar, He
 * and Cutler (ICASSP 2004): a bilinear estimate, corrected by the curvature of the pixel's own
 * colour. All its weights are sixteenths.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CONVERT_MALVAR_H
#define LFV_VISION_CONVERT_MALVAR_H

#include "terms.h"

/** Sums of the levels around a pixel. */
typedef struct LFVMosaicSums {
    int32_t own;
    int32_t near_x, far_x; ///< of the two in its row that are one pixel away, and two
    int32_t near_y, far_y; ///< the same in its column
    int32_t diagonal;      ///< of the four that touch its corners
} LFVMosaicSums;

/** A row holds green and one other colour. */
typedef struct LFVMosaicColors {
    uint16_t of_row, green, other;
} LFVMosaicColors;

LFV_INLINE uint16_t lfv_from_sixteenths(int32_t sum, int32_t max_value)
{
    const int32_t level = (sum + 8) >> 4;

    /* For bytes it fits in 16 bits. Saying so lets a compiler take twice as many at once. */
    if (!LFV_ON_GPU && max_value == 255) {
        const int16_t narrow = (int16_t)((int16_t)(sum + 8) >> 4);

        return (uint8_t)LFV_MIN((int16_t)LFV_MAX(narrow, 0), (int16_t)255);
    }
    return (uint16_t)LFV_CLIP(level, 0, max_value);
}

/** It chooses only at the end, which lets a compiler keep the sums of bytes in 16 bits. */
LFV_INLINE LFVMosaicColors lfv_demosaic(LFVMosaicSums s, int is_green, int32_t max_value)
{
    const int32_t far = s.far_x + s.far_y, at_green = 10 * s.own - 2 * s.diagonal;
    const uint16_t own = (uint16_t)s.own;
    const LFVMosaicColors if_green = {
        lfv_from_sixteenths(at_green + 8 * s.near_x - 2 * s.far_x + s.far_y, max_value), own,
        lfv_from_sixteenths(at_green + 8 * s.near_y - 2 * s.far_y + s.far_x, max_value)
    };
    const LFVMosaicColors if_not = {
        own, lfv_from_sixteenths(8 * s.own + 4 * (s.near_x + s.near_y) - 2 * far, max_value),
        lfv_from_sixteenths(12 * s.own + 4 * s.diagonal - 3 * far, max_value)
    };
    const LFVMosaicColors colors = { is_green ? if_green.of_row : if_not.of_row,
                                     is_green ? if_green.green : if_not.green,
                                     is_green ? if_green.other : if_not.other };

    return colors;
}

/** The terms that make gray of the three colours, as they would of any RGB. */
typedef struct LFVMosaicGray {
    int64_t bias;
    int32_t gain[3]; ///< of a whole level of green, blue and red
    int32_t fraction_bits, max_value;
} LFVMosaicGray;

/** The gray level of three colours that are in the order of the gains. */
LFV_INLINE uint32_t lfv_mosaic_gray(const LFVMosaicGray *g, int bytes, int32_t first,
                                    int32_t second, int32_t third)
{
    /* For bytes the sum fits in 32 bits. */
    if (bytes == 1) {
        const int32_t level =
            ((int32_t)g->bias + g->gain[0] * first + g->gain[1] * second + g->gain[2] * third) >>
            g->fraction_bits;

        return (uint32_t)LFV_CLIP(level, 0, 255);
    }
    return lfv_convert_level(g->bias + (int64_t)g->gain[0] * first + (int64_t)g->gain[1] * second +
                                 (int64_t)g->gain[2] * third,
                             g->fraction_bits & 31, g->max_value);
}

#endif /* LFV_VISION_CONVERT_MALVAR_H */
