/*
 * Which gray values pass a threshold, and what each then weighs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_THRESHOLD_THRESHOLD_H
#define LFV_VISION_THRESHOLD_THRESHOLD_H

#include "vision/base/common.h"

enum LFVWeight {
    LFV_WEIGHT_BINARY,
    LFV_WEIGHT_INTENSITY,
    LFV_WEIGHT_EXCESS,
};

#define LFV_GRAY_R 9798
#define LFV_GRAY_G 19235
#define LFV_GRAY_B 3735

/** With v = gray ^ flip, a pixel passes if v >= lowest, and weighs v * gain + offset. */
typedef struct LFVGate {
    int flip, lowest;
    int gain, offset;
} LFVGate;

/** The columns [x0, x1) of one row. */
typedef struct LFVSpan {
    uint16_t x0, x1;
} LFVSpan;

LFV_INLINE uint32_t lfv_gray(uint32_t r, uint32_t g, uint32_t b)
{
    return (LFV_GRAY_R * r + LFV_GRAY_G * g + LFV_GRAY_B * b + 16384) >> 15;
}

/** @param level the threshold rounded down, from -1 to top */
LFV_INLINE LFVGate lfv_gate(int level, int top, int invert, int weight)
{
    LFVGate gate;

    gate.flip = invert ? top : 0;
    gate.lowest = invert ? top - level : level + 1;
    gate.gain = weight != LFV_WEIGHT_BINARY;
    gate.offset = weight == LFV_WEIGHT_EXCESS ? 1 - gate.lowest : !gate.gain;
    return gate;
}

#endif /* LFV_VISION_THRESHOLD_THRESHOLD_H */
