/*
 * A change of geometry that keeps the axes: a crop, a pad, a flip or a quarter turn. It works in
 * shares of the picture's width and height, so that a resize is no change.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_MAPPING_H
#define LFV_VISION_BASE_MAPPING_H

#include "result.h"

/** Coordinate i becomes gain[i] * coordinate (i ^ swaps) + offset[i]. */
typedef struct LFVMapping {
    int swaps;
    double gain[2], offset[2];
} LFVMapping;

#define LFV_NO_CHANGE ((LFVMapping){ .gain = { 1, 1 } })

static inline int lfv_mapping_changes(LFVMapping m)
{
    return m.swaps || m.gain[0] != 1 || m.gain[1] != 1 || m.offset[0] != 0 || m.offset[1] != 0;
}

static inline LFVMapping lfv_mapping_then(LFVMapping first, LFVMapping second)
{
    LFVMapping m = { first.swaps ^ second.swaps };

    for (int i = 0; i < 2; i++) {
        m.gain[i] = second.gain[i] * first.gain[i ^ second.swaps];
        m.offset[i] = second.gain[i] * first.offset[i ^ second.swaps] + second.offset[i];
    }
    return m;
}

static inline LFVMapping lfv_mapping_inverse(LFVMapping of)
{
    LFVMapping m = { of.swaps };

    for (int i = 0; i < 2; i++) {
        m.gain[i ^ of.swaps] = 1 / of.gain[i];
        m.offset[i ^ of.swaps] = -of.offset[i] / of.gain[i];
    }
    return m;
}

/** Where a place in a result's picture lies in one of w by h pixels. */
static inline LFVPoint lfv_mapping_place(LFVMapping m, const LFVResult *result, double x, double y,
                                         int w, int h)
{
    const double at[] = { x + 0.5, y + 0.5 }, side[] = { result->w, result->h };

    return (LFVPoint){ at[m.swaps] * m.gain[0] * w / side[m.swaps] + m.offset[0] * w - 0.5,
                       at[!m.swaps] * m.gain[1] * h / side[!m.swaps] + m.offset[1] * h - 0.5 };
}

#endif /* LFV_VISION_BASE_MAPPING_H */
