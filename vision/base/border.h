/*
 * What lies beyond the edge of a picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_BORDER_H
#define LFV_VISION_BASE_BORDER_H

#include "common.h"

enum LFVBorder {
    LFV_BORDER_MIRROR,    ///< c b | a b c
    LFV_BORDER_REFLECT,   ///< b a | a b c
    LFV_BORDER_REPLICATE, ///< a a | a b c
    LFV_BORDER_WRAP,      ///< b c | a b c
    LFV_BORDER_ZERO,      ///< black: 0, and neutral chroma
    LFV_BORDER_IGNORE,    ///< morphology only: a value that never wins
};

/** Maps any position to one of n samples, or to -1 where the border is a constant. */
LFV_INLINE int lfv_border_index(int i, int n, int border)
{
    int period = n;

    if (i >= 0 && i < n)
        return i;
    if (border >= LFV_BORDER_ZERO)
        return -1;
    if (border == LFV_BORDER_REPLICATE || n <= 1)
        return i < 0 ? 0 : n - 1;
    if (border != LFV_BORDER_WRAP)
        period = border == LFV_BORDER_MIRROR ? 2 * n - 2 : 2 * n;
    if (i < -period || i >= period)
        i %= period;
    if (i < 0)
        i += period;
    return i < n ? i : period - i - (border == LFV_BORDER_REFLECT);
}

#endif /* LFV_VISION_BASE_BORDER_H */
