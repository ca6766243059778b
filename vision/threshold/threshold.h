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

/** With v = gray ^ flip, a pixel passes if v >= lowest, and weighs v * gain + offset. */
typedef struct LFVThreshold {
    int flip, lowest;
    int gain, offset;
} LFVThreshold;

/** The columns [x0, x1) of one row. */
typedef struct LFVSpan {
    uint16_t x0, x1;
} LFVSpan;

/**
 * @param level the threshold rounded down, from -1 to max_value
 * @param zero  the v that has no intensity, which is 0 unless the levels stand for floats
 */
LFV_INLINE LFVThreshold lfv_threshold(int level, int max_value, int invert, int weight, int zero)
{
    LFVThreshold threshold;

    threshold.flip = invert ? max_value : 0;
    threshold.lowest = invert ? max_value - level : level + 1;
    threshold.gain = weight != LFV_WEIGHT_BINARY;
    threshold.offset = weight == LFV_WEIGHT_EXCESS ? 1 - threshold.lowest
                       : threshold.gain            ? -LFV_MIN(zero, threshold.lowest)
                                                   : 1;
    return threshold;
}

#endif /* LFV_VISION_THRESHOLD_THRESHOLD_H */
