/*
 * The gain that undoes a change of light, for both processors: the median ratio of the estimate to
 * the frame, at a sample of the pixels. The median is exact. It is found bit by bit, from the top.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BACKGROUND_GAIN_H
#define LFV_VISION_BACKGROUND_GAIN_H

#include "vision/base/common.h"

#define LFV_GAIN_GRID                                                           \
    64 /* the picture is cut into so many cells each way, with a sample in each \
        */
#define LFV_GAIN_SAMPLES (LFV_GAIN_GRID * LFV_GAIN_GRID)
#define LFV_GAIN_BITS    16 /* below the point */
#define LFV_GAIN_TOP_BIT (1u << 23)
#define LFV_NO_RATIO     0xFFFFFFFFu

/** The column (axis 0) or the row of a sample. Its place in its cell follows no pattern of the
 * picture. */
LFV_INLINE int lfv_gain_place(int sample, int axis, int side)
{
    const uint32_t cell = axis ? sample / LFV_GAIN_GRID : sample % LFV_GAIN_GRID;
    const uint32_t within = sample * (axis ? 0x91E10DA5u : 0xC13FA9A9u) >> 24;

    return (int)((cell << 8 | within) * side / (LFV_GAIN_GRID << 8));
}

/** A level of 0 or of the maximum value may have been clipped, and so tells no ratio. */
LFV_INLINE uint32_t lfv_gain_ratio(uint32_t estimate, uint32_t gray, int depth)
{
    const uint32_t max_value = (1u << depth) - 1, fine = estimate >> (32 - LFV_GAIN_BITS - depth);
    const uint32_t level = fine >> LFV_GAIN_BITS;

    if (!gray || !level || gray == max_value || level == max_value)
        return LFV_NO_RATIO;
    return LFV_MIN(fine / gray, 2 * LFV_GAIN_TOP_BIT - 1);
}

/**
 * Whether the median, or the lower of the middle two, is at least a candidate.
 * @param below, total the ratios below that candidate, and all of them
 */
LFV_INLINE int lfv_gain_reaches(uint32_t below, uint32_t total)
{
    return 2 * below < total;
}

/**
 * A gray value times the gain, in the units of an estimate. The maximum value stands for anything
 * above it, so it is never made darker than the estimate.
 */
LFV_INLINE uint32_t lfv_gain_apply(uint32_t gain, uint32_t gray, uint32_t estimate, int depth)
{
    const uint32_t max_value = (1u << depth) - 1;
    const uint32_t most = max_value << LFV_GAIN_BITS;
    /* A gain has 24 bits, so its product with a byte fits in a word. */
    const uint32_t product =
        depth == 8 ? LFV_MIN(gray * gain, most) : (uint32_t)LFV_MIN((uint64_t)gray * gain, most);
    const uint32_t scaled = product << (32 - LFV_GAIN_BITS - depth);

    return gray == max_value ? LFV_MAX(scaled, estimate) : scaled;
}

#endif /* LFV_VISION_BACKGROUND_GAIN_H */
