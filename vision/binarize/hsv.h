/*
 * Whether a colour lies within bounds of hue, saturation and value, exactly, in integers.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BINARIZE_HSV_H
#define LFV_VISION_BINARIZE_HSV_H

#include "vision/base/common.h"

#define LFV_HSV_UNIT 1000000 /* of a degree, or of 1 */
#define LFV_HSV_TURN (360 * LFV_HSV_UNIT)

/** All are inclusive. */
typedef struct LFVHsvBounds {
    int32_t first_hue, hue_span; ///< from 0 to below a turn, and up to a turn
    int32_t saturation[2];
    int32_t value[2]; ///< in levels
} LFVHsvBounds;

/** Gray has the hue 0, and black the saturation 0. */
LFV_INLINE int lfv_is_within_hsv(const LFVHsvBounds *bounds, int r, int g, int b)
{
    const int value = LFV_MAX(r, LFV_MAX(g, b)), chroma = value - LFV_MIN(r, LFV_MIN(g, b));
    /* Quotients are compared by their numerators. A hue's denominator is the chroma. */
    const int sixths = value == r   ? g - b + (g < b) * 6 * chroma
                       : value == g ? b - r + 2 * chroma
                                    : r - g + 4 * chroma;
    const int64_t per_hue = LFV_MAX(chroma, 1), per_saturation = LFV_MAX(value, 1);
    const int64_t saturation = (int64_t)chroma * LFV_HSV_UNIT;
    const int64_t past = (int64_t)sixths * (LFV_HSV_TURN / 6) - bounds->first_hue * per_hue;

    return (past < 0 ? past + per_hue * (int64_t)LFV_HSV_TURN : past) <=
               bounds->hue_span * per_hue &&
           saturation >= bounds->saturation[0] * per_saturation &&
           saturation <= bounds->saturation[1] * per_saturation && value >= bounds->value[0] &&
           value <= bounds->value[1];
}

#endif /* LFV_VISION_BINARIZE_HSV_H */
