/*
 * Thresholding into a black and white picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BINARIZE_BINARIZE_H
#define LFV_VISION_BINARIZE_BINARIZE_H

#include "vision/ops.h"
#include "vision/threshold/selection.h"

#define LFV_MAX_WINDOW 1023

typedef struct LFVBinarizeParams {
    const char *threshold;
    int invert;
    const char *upper; ///< NULL: no bound
    int window;        ///< 0: none
    double offset;     ///< added to the window's mean
    double snr;
} LFVBinarizeParams;

// clang-format off
#define LFV_BINARIZE_OPTIONS(X) \
    LFV_THRESHOLD_OPTIONS(X, ) \
    X(STRING, "upper",  "no value above this level passes",             upper, NULL, RUNTIME) \
    X(INT,    "window", "compare with the mean of this square instead", window, 0, 0, LFV_MAX_WINDOW, RUNTIME) \
    X(DOUBLE, "offset", "is added to that mean",                        offset, 0, -65536, 65536, RUNTIME)
// clang-format on

typedef struct LFVBinarizePlan {
    LFVSelection sel;
    int upper;
    int window;
    int64_t margin; ///< above the mean means: value * window^2 - the window's sum > margin

    uint32_t *column_sums; ///< the C path's, a row with its border for each slice
} LFVBinarizePlan;

#endif /* LFV_VISION_BINARIZE_BINARIZE_H */
