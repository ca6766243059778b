/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A threshold from the noise: the median, and a multiple of the median absolute deviation (MAD).
 * Both medians are exact, and of an even count are the mean of the middle two.
 */

#ifndef LFV_VISION_THRESHOLD_NOISE_H
#define LFV_VISION_THRESHOLD_NOISE_H

#include "vision/base/common.h"

#define LFV_SIGMAS_IN_MAD 1.4826 /* for Gaussian noise */

/** The pixels whose level, doubled, is from low to high. totals[i] counts those up to level i. */
LFV_INLINE uint32_t lfv_count_between(const uint32_t *totals, int max_value, int low, int high)
{
    return totals[LFV_MIN(high / 2, max_value)] - (low > 0 ? totals[(low - 1) / 2] : 0);
}

/** The distance from centre that has this rank among all pixels, from 0. In half levels. */
LFV_INLINE int lfv_distance_of_rank(const uint32_t *totals, int max_value, int centre,
                                    uint32_t rank)
{
    int low = 0, high = 2 * max_value;

    while (low < high) {
        const int middle = (low + high) / 2;

        if (lfv_count_between(totals, max_value, centre - middle, centre + middle) > rank)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/** The median distance from centre. That is in half levels, and the result in quarters. */
LFV_INLINE int lfv_median_distance(const uint32_t *totals, int max_value, int centre)
{
    const uint32_t count = totals[max_value];

    return count ? lfv_distance_of_rank(totals, max_value, centre, (count - 1) / 2) +
                       lfv_distance_of_rank(totals, max_value, centre, count / 2)
                 : 0;
}

LFV_INLINE double lfv_noise_threshold(const uint32_t *totals, int max_value, double snr, int invert)
{
    const int median = lfv_median_distance(totals, max_value, 0) / 2;
    const double sigma = LFV_SIGMAS_IN_MAD * (lfv_median_distance(totals, max_value, median) / 4.0);
    const double margin = LFV_MAX(snr * sigma, snr);
    const double threshold = median / 2.0 + (invert ? -margin : margin);

    return LFV_CLIP(threshold, -1, max_value);
}

#endif /* LFV_VISION_THRESHOLD_NOISE_H */
