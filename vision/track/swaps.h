/*
 * Corrections by hand: two ids are exchanged from some frame on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_SWAPS_H
#define LFV_VISION_TRACK_SWAPS_H

#include "vision/base/error.h"
#include "vision/base/result.h"

#define LFV_MAX_SWAPS 256

typedef struct LFVSwap {
    int64_t frame, a, b;
} LFVSwap;

/** Starts zeroed. */
typedef struct LFVSwaps {
    LFVSwap list[LFV_MAX_SWAPS]; ///< by frame, and within a frame as they were given
    int count;
} LFVSwaps;

/** Reads a list of FRAME ID ID, FRAME ID ID and so on. */
int lfv_swaps_parse(LFVSwaps *swaps, const char *text, LFVError *err);

/** Each swap goes by the ids that the earlier ones have left. */
void lfv_swaps_apply(const LFVSwaps *swaps, LFVResult *result, int64_t frame);

#endif /* LFV_VISION_TRACK_SWAPS_H */
