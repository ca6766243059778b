/*
 * One step of the running background estimate, for both processors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BACKGROUND_ESTIMATE_H
#define LFV_VISION_BACKGROUND_ESTIMATE_H

#include "gain.h"

#define LFV_RATE_BITS 30

enum LFVSign {
    LFV_SIGN_DARKER = 1,
    LFV_SIGN_LIGHTER,
    LFV_SIGN_BOTH = LFV_SIGN_DARKER | LFV_SIGN_LIGHTER,
};

/**
 * Returns a pixel's distance from its estimate, and then moves the estimate towards it.
 * @param estimate a level in the top depth bits, and its fraction below
 * @param gain     as in gain.h, or 0 for none
 * @param rate     in units of 2^-LFV_RATE_BITS
 * @param sign     an LFVSign; a difference of the other gives 0
 */
LFV_INLINE uint32_t lfv_estimate_step(uint32_t *estimate, uint32_t gray, int depth, uint32_t gain,
                                      int32_t rate, int sign, int first)
{
    const int fraction = 32 - depth;
    uint32_t target = gain ? lfv_gain_apply(gain, gray, *estimate, depth) : gray << fraction;
    uint32_t old = first ? target : *estimate;
    uint32_t distance = target > old ? target - old : old - target;
    uint32_t step =
        (uint32_t)(((uint64_t)distance * (uint32_t)rate + (1u << (LFV_RATE_BITS - 1))) >>
                   LFV_RATE_BITS);

    *estimate = target > old ? old + step : old - step;
    distance = sign & (target > old ? LFV_SIGN_LIGHTER : LFV_SIGN_DARKER) ? distance : 0;
    return (distance + (1u << (fraction - 1))) >> fraction;
}

#endif /* LFV_VISION_BACKGROUND_ESTIMATE_H */
