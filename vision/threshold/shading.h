/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a measurement shows each pixel in its output, for both processors. */

#ifndef LFV_VISION_THRESHOLD_SHADING_H
#define LFV_VISION_THRESHOLD_SHADING_H

#include "vision/base/common.h"

enum LFVOutput {
    LFV_OUTPUT_PICTURE,
    LFV_OUTPUT_MASK,
    LFV_OUTPUT_PREVIEW,
    LFV_OUTPUT_LABELS, ///< only blobs has this one, and writes it itself
};

enum LFVShade {
    LFV_SHADE_OUTSIDE,
    LFV_SHADE_PLAIN,
    LFV_SHADE_KEPT,
    LFV_SHADE_STRIPE, ///< kept too; where there is no colour, stripes take its place
    LFV_NB_SHADES,
};

#define LFV_AS_IT_IS (-1)

typedef struct LFVShading {
    int32_t halfway; ///< a sample goes only half of the way to its target
    int32_t target[LFV_MAX_PLANES][LFV_NB_SHADES][4]; ///< a level for each channel, or LFV_AS_IT_IS
} LFVShading;

LFV_INLINE int lfv_shade(int is_inside, int is_kept, int x, int y)
{
    if (!is_inside || !is_kept)
        return is_inside ? LFV_SHADE_PLAIN : LFV_SHADE_OUTSIDE;
    return (x + y) & 2 ? LFV_SHADE_STRIPE : LFV_SHADE_KEPT;
}

LFV_INLINE uint32_t lfv_shade_level(uint32_t level, int32_t target, int halfway)
{
    return target == LFV_AS_IT_IS ? level : halfway ? (level + target) / 2 : (uint32_t)target;
}

#endif /* LFV_VISION_THRESHOLD_SHADING_H */
