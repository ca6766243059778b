/*
 * Copies a rectangle of a picture, which may lie elsewhere in each frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CROP_CROP_H
#define LFV_VISION_CROP_CROP_H

#include "vision/ops.h"

typedef struct LFVCropParams {
    int w, h; ///< 0: the picture's
} LFVCropParams;

// clang-format off
#define LFV_CROP_OPTIONS(X) \
    X(INT, "w", "width (0: the picture's)",  w, 0, 0, LFV_MAX_SIDE, FIXED) \
    X(INT, "h", "height (0: the picture's)", h, 0, 0, LFV_MAX_SIDE, FIXED)
// clang-format on

/** A job's data: the rectangle's first pixel. A job without one takes (0, 0). */
typedef struct LFVCropOrigin {
    int x, y;
} LFVCropOrigin;

/** The job's rectangle, as a view of its source. */
LFVImage lfv_crop_source(const LFVTask *task, const LFVJob *job);

#endif
