/*
 * The default threshold of spots, for both processors: a multiple of the noise in the band-pass.
 *
 * The band-pass itself cannot tell that, since in a crowded picture most of it is particles. So
 * three things to which particles add little are measured at a sample of the region's pixels:
 *
 * Grain is the second difference across of the second difference down (Immerkaer, CVIU 64(2),
 * 1996). Its median gives the camera's own noise. Places that are mostly flat, as in a black
 * surround, do not count. But a blur or a codec takes away the grain, and leaves what passes the
 * band-pass.
 *
 * A pit is a pixel of the blurred picture that lies below all of eight others around it. Particles
 * make only peaks, while noise makes as many pits as peaks, however it has been smoothed. So the
 * deeper pits tell how high the peaks of noise get.
 *
 * A dip lies below the mean of each opposite pair of those eight. Particles of the other sign make
 * deep pits too, but few of the shallow dips, which therefore set a limit to what the pits may say.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_SPOTS_NOISE_H
#define LFV_VISION_SPOTS_NOISE_H

#include "method.h"

#define LFV_NOISE_SAMPLES       16384 /* at most; they give the noise to 3% */
#define LFV_GRAIN_SPACING       2
#define LFV_NOISE_BITS          5 /* of a size that its bin keeps, after the leading one */
#define LFV_NOISE_BINS          1024
#define LFV_NOISE_FRACTION_BITS 10 /* of a quantile, and of the gain from that to a weight */

enum LFVNoiseMeasure {
    LFV_NOISE_GRAIN,
    LFV_NOISE_PITS,
    LFV_NOISE_DIPS,
    LFV_NB_NOISE_MEASURES,
};

typedef struct LFVNoiseMethod {
    int32_t spacing;                       ///< from a pit to the pixels around it
    uint32_t gains[LFV_NB_NOISE_MEASURES]; ///< from each quantile to a least weight of a peak
} LFVNoiseMethod;

/** The column or the row of a tap for grain, which stays within the picture. */
LFV_INLINE int lfv_grain_place(int centre, int tap, int side)
{
    return LFV_CLIP(centre + (tap - 1) * LFV_GRAIN_SPACING, 0, side - 1);
}

/** Whether the pixels around this one of the region's box lie within the box. */
LFV_INLINE int lfv_may_be_pit(const LFVSpotMethod *m, int x, int y, int spacing)
{
    return x >= spacing && y >= spacing && x + spacing < m->w && y + spacing < m->h;
}

LFV_INLINE int lfv_noise_bin(int size)
{
    int shift = 0;

    while (size >> shift >= 2 << LFV_NOISE_BITS)
        shift++;
    return (shift << LFV_NOISE_BITS) + (size >> shift);
}

/** From the levels under the 3x3 taps, in raster order. It is -1 if most of them are equal. */
LFV_INLINE int lfv_grain_bin(const int *levels)
{
    int response = 0, most_alike = 0;

    for (int i = 0; i < 9; i++) {
        int alike = 0;

        for (int k = i; k < 9; k++)
            alike += levels[k] == levels[i];
        most_alike = LFV_MAX(most_alike, alike);
        response += (i % 3 == 1 ? -2 : 1) * (i / 3 == 1 ? -2 : 1) * levels[i];
    }
    return most_alike > 4 ? -1 : lfv_noise_bin(response < 0 ? -response : response);
}

/** The bin of a pit's or a dip's depth, from the blurred 3x3 pixels; or -1 if it is none. */
LFV_INLINE int lfv_depth_bin(const int *blurred, int measure)
{
    int rim = INT32_MAX;

    for (int i = 0; i < 4; i++) {
        const int a = blurred[i], b = blurred[8 - i];
        const int side = measure == LFV_NOISE_PITS ? LFV_MIN(a, b) : (a + b) / 2;

        rim = LFV_MIN(rim, side);
    }
    return rim > blurred[4] ? lfv_noise_bin(rim - blurred[4]) : -1;
}

/** How many of a measure's samples lie below its quantile, in sixteenths of a sample. */
LFV_INLINE uint32_t lfv_noise_rank(int measure, uint32_t total)
{
    return total * (measure == LFV_NOISE_GRAIN ? 8 : measure == LFV_NOISE_PITS ? 15 : 4);
}

/**
 * The least weight of a peak by one measure. The quantile is placed within its bin, or in a quiet
 * picture the threshold would jump from frame to frame.
 * @param before, own the samples before the quantile's bin, and in it
 */
LFV_INLINE uint32_t lfv_noise_peak(int bin, uint32_t before, uint32_t own, uint32_t rank,
                                   uint32_t gain)
{
    const int shift = LFV_MAX((bin >> LFV_NOISE_BITS) - 1, 0), unit = 1 << LFV_NOISE_FRACTION_BITS;
    const int within = own ? (int)((rank - 16 * before) * (unit / 16) / own) : 0;
    /* A whole number stands for all that is rounded to it. */
    const int64_t quantile =
        ((int64_t)((bin - (shift << LFV_NOISE_BITS)) * unit + within) << shift) - unit / 2;
    const int64_t peak = LFV_MAX(quantile, 0) * gain >> 2 * LFV_NOISE_FRACTION_BITS;

    return (uint32_t)LFV_MIN(peak, INT32_MAX);
}

/** From what each measure says. It is never below one level. */
LFV_INLINE uint32_t lfv_noise_min_peak(uint32_t by_grain, uint32_t by_pits, uint32_t by_dips)
{
    const uint32_t smoothed = LFV_MIN(by_pits, by_dips), peak = LFV_MAX(by_grain, smoothed);

    return LFV_MAX(peak, 1 << LFV_WEIGHT_BITS);
}

#endif /* LFV_VISION_SPOTS_NOISE_H */
