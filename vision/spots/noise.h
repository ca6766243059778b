/*
 * The default threshold of spots, for both processors: a multiple of the noise in the band-pass.
 *
 * The band-pass itself cannot tell that, since in a crowded picture most of it is particles. So the
 * noise of the pixels is measured, by the second difference across of the second difference down
 * (Immerkaer, CVIU 64(2), 1996), to which smooth things add little. Its taps lie two pixels apart,
 * as noise is often shared between neighbours. The median of its size, over a sample of the region,
 * is proportional to the noise. Places that are mostly flat, as in a black surround, do not count.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_SPOTS_NOISE_H
#define LFV_VISION_SPOTS_NOISE_H

#include "method.h"

#define LFV_NOISE_SAMPLES       16384 /* at most; they give the median to 1% */
#define LFV_NOISE_SPACING       2
#define LFV_NOISE_BITS          6 /* of a size that its bin keeps, after the leading one */
#define LFV_NOISE_BINS          1024
#define LFV_NOISE_FRACTION_BITS 10 /* of the median, and of the gain from that to a weight */

/** The column or the row of a tap, which stays within the picture. */
LFV_INLINE int lfv_noise_place(int centre, int tap, int side)
{
    return LFV_CLIP(centre + (tap - 1) * LFV_NOISE_SPACING, 0, side - 1);
}

/** From the levels under the 3x3 taps, in raster order. It is -1 if most of them are equal. */
LFV_INLINE int lfv_noise_bin(const int *levels)
{
    int response = 0, most_alike = 0, size, shift = 0;

    for (int i = 0; i < 9; i++) {
        int alike = 0;

        for (int k = i; k < 9; k++)
            alike += levels[k] == levels[i];
        most_alike = LFV_MAX(most_alike, alike);
        response += (i % 3 == 1 ? -2 : 1) * (i / 3 == 1 ? -2 : 1) * levels[i];
    }
    size = response < 0 ? -response : response;
    while (size >> shift >= 2 << LFV_NOISE_BITS)
        shift++;
    return most_alike > 4 ? -1 : (shift << LFV_NOISE_BITS) + (size >> shift);
}

/**
 * The least weight of a peak, which is never below one level. The median is placed within its bin,
 * or in a quiet picture the threshold would jump from frame to frame.
 * @param before, own, total the samples before the median's bin, in it, and in all
 */
LFV_INLINE uint32_t lfv_noise_min_peak(int bin, uint32_t before, uint32_t own, uint32_t total,
                                       uint32_t gain)
{
    const int shift = LFV_MAX((bin >> LFV_NOISE_BITS) - 1, 0), unit = 1 << LFV_NOISE_FRACTION_BITS;
    const int within = own ? (int)((total - 2 * before) * (unit / 2) / own) : 0;
    /* A whole number stands for all that is rounded to it. */
    const int64_t median =
        ((int64_t)((bin - (shift << LFV_NOISE_BITS)) * unit + within) << shift) - unit / 2;
    const int64_t peak = LFV_MAX(median, 0) * gain >> 2 * LFV_NOISE_FRACTION_BITS;

    return (uint32_t)LFV_CLIP(peak, 1 << LFV_WEIGHT_BITS, INT32_MAX);
}

#endif /* LFV_VISION_SPOTS_NOISE_H */
