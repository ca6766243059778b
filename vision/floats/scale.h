/*
 * How floats become levels, for both processors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_FLOATS_SCALE_H
#define LFV_VISION_FLOATS_SCALE_H

#include "vision/base/ieee.h"

/* A cut keeps rounding from taking a value to the other side of a threshold. */
#define LFV_MAX_CUTS 2

/** The level of a value is value * gain + zero, rounded, and kept from lowest to highest. */
typedef struct LFVScale {
    double gain, zero;
    int32_t lowest, highest;
    int32_t missing;  ///< the level of NaN and of minus infinity
    int32_t infinite; ///< the level of infinity
    int32_t nb_cuts;
    /** The values above cut_value[i], and no others, get a level above cut_level[i]. */
    int32_t cut_level[LFV_MAX_CUTS];
    double cut_value[LFV_MAX_CUTS];
} LFVScale;

#define LFV_FLOAT_SIGN     0x80000000u
#define LFV_FLOAT_INFINITY 0x7F800000u

LFV_INLINE int lfv_bits_are_finite(uint32_t bits)
{
    return (bits & LFV_FLOAT_INFINITY) != LFV_FLOAT_INFINITY;
}

/** A whole number that rises with a float. For a finite one, it is neither 0 nor all ones. */
LFV_INLINE uint32_t lfv_float_rank(uint32_t bits)
{
    return bits & LFV_FLOAT_SIGN ? ~bits : bits | LFV_FLOAT_SIGN;
}

/** Half a level is added, so that rounding down gives the nearest. */
LFV_INLINE double lfv_unrounded_level(const LFVScale *scale, double value)
{
    return value * scale->gain + scale->zero + 0.5;
}

LFV_INLINE uint32_t lfv_level_of_float(const LFVScale *scale, uint32_t bits)
{
    const double value = lfv_float_of_bits(bits), exact = lfv_unrounded_level(scale, value);
    int32_t level;

    if (!lfv_bits_are_finite(bits))
        return bits == LFV_FLOAT_INFINITY ? scale->infinite : scale->missing;
    level = (int32_t)LFV_CLIP(exact, scale->lowest, scale->highest);
    for (int i = 0; i < LFV_MAX_CUTS; i++)
        if (i < scale->nb_cuts)
            level = value > scale->cut_value[i] ? LFV_MAX(level, scale->cut_level[i] + 1)
                                                : LFV_MIN(level, scale->cut_level[i]);
    return level;
}

/** From 0 to 1, as FFmpeg shows floats. */
LFV_INLINE float lfv_float_of_level(uint32_t level)
{
    return (float)(level * (1.0 / UINT16_MAX));
}

#endif /* LFV_VISION_FLOATS_SCALE_H */
