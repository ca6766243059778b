/*
 * The one list of operations. A line here declares lfv_op_NAME, gives it the launcher of its
 * family, and puts its suite into every test that goes by operation; if either is missing, nothing
 * links.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_OPS_H
#define LFV_VISION_OPS_H

#include "base/task.h"

/* X(name, family) */
#define LFV_OPS(X)              \
    X(avgblur, filter2d)        \
    X(background, background)   \
    X(binarize, binarize)       \
    X(blend, blend)             \
    X(blobs, blobs)             \
    X(canny, canny)             \
    X(centroid, centroid)       \
    X(clahe, clahe)             \
    X(convert, convert)         \
    X(convolution, filter2d)    \
    X(corners, corners)         \
    X(crop, crop)               \
    X(dequantize, floats)       \
    X(distance, distance)       \
    X(draw, draw)               \
    X(gaussian, convolve)       \
    X(gradient, filter2d)       \
    X(lut, lut)                 \
    X(maskedmerge, maskedmerge) \
    X(match, match)             \
    X(median, median)           \
    X(morphology, morphology)   \
    X(piv, piv)                 \
    X(quantize, floats)         \
    X(range, floats)            \
    X(register, register)       \
    X(scalespace, convolve)     \
    X(separable, convolve)      \
    X(spots, spots)             \
    X(subtract, subtract)       \
    X(unsharp, filter2d)        \
    X(warp, warp)

#define LFV_DECLARE_OP(name, family) extern const LFVOp lfv_op_##name;
LFV_OPS(LFV_DECLARE_OP)

#endif
