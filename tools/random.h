/*
 * Seeded random numbers, the same on every machine.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_RANDOM_H
#define LFV_TOOLS_RANDOM_H

#include <stdint.h>

/** SplitMix64. */
static inline uint64_t lfv_random(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);

    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/** From low to high, inclusive. */
static inline int lfv_random_in(uint64_t *state, int low, int high)
{
    return high > low ? low + (int)(lfv_random(state) % ((uint64_t)(uint32_t)(high - low) + 1))
                      : low;
}

/** From 0 up to 1. */
static inline double lfv_random_real(uint64_t *state)
{
    return (double)(lfv_random(state) >> 11) / (double)(UINT64_C(1) << 53);
}

#endif /* LFV_TOOLS_RANDOM_H */
