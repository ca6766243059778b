/*
 * quantize turns floats into gray levels; each job's data is an LFVScale.
 * dequantize turns gray16 into floats from 0 to 1, and has no parameters.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_FLOATS_QUANTIZE_H
#define LFV_VISION_FLOATS_QUANTIZE_H

#include "vision/ops.h"
#include "scale.h"

typedef struct LFVQuantizeParams {
    int depth;
} LFVQuantizeParams;

#define LFV_QUANTIZE_OPTIONS(X) X(INT, "depth", "bits in a level", depth, 16, 8, 16, FIXED)

#endif /* LFV_VISION_FLOATS_QUANTIZE_H */
