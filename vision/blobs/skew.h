/*
 * The skew of a blob: the third standardised moment of its pixels along a direction.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLOBS_SKEW_H
#define LFV_VISION_BLOBS_SKEW_H

#include "vision/base/result.h"

/** Starts zeroed. sums[i][j] is that of x^i y^j over the pixels, for i + j up to 3. */
typedef struct LFVThirdMoments {
    LFVWide sums[4][4];
} LFVThirdMoments;

/** Adds the pixels [x0, x1) of row y. None may be negative. */
void lfv_third_moments_add(LFVThirdMoments *moments, int x0, int x1, int y);

/**
 * It is positive if the pixels trail off in that direction, and 0 if they have no extent along it.
 * @param angle in degrees from +x towards +y
 */
double lfv_skew(const LFVThirdMoments *moments, double angle);

#endif /* LFV_VISION_BLOBS_SKEW_H */
