/*
 * The difference of two pictures, which ends a DoG, a gradient, a top-hat and a black-hat.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_SUBTRACT_SUBTRACT_H
#define LFV_VISION_SUBTRACT_SUBTRACT_H

#include "vision/base/task.h"

/** image = image - other + offset, clipped unless it is float. */
typedef struct LFVSubtraction {
    const LFVImage *image, *other;
    int reversed; ///< other - image instead
    int offset;
    int planes; ///< the rest of image stays as it is
} LFVSubtraction;

void lfv_subtract(LFVTask *task, const LFVSubtraction *sub);

#endif /* LFV_VISION_SUBTRACT_SUBTRACT_H */
