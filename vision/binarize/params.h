/*
 * The options of binarize.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BINARIZE_PARAMS_H
#define LFV_VISION_BINARIZE_PARAMS_H

#include "vision/threshold/selection.h"

#define LFV_MAX_WINDOW 1023

enum LFVCompared {
    LFV_COMPARE_GRAY,
    LFV_COMPARE_Y,
    LFV_COMPARE_U,
    LFV_COMPARE_V,
    LFV_COMPARE_R,
    LFV_COMPARE_G,
    LFV_COMPARE_B,
    LFV_COMPARE_A,
};

typedef struct LFVBinarizeParams {
    const char *threshold;
    int invert;
    const char *upper; ///< NULL: no bound
    int window;        ///< 0: none
    double offset;     ///< added to the window's mean
    double snr;
    int component;                        ///< an LFVCompared
    const char *hue, *saturation, *value; ///< NULL: any
} LFVBinarizeParams;

// clang-format off
#define LFV_BINARIZE_OPTIONS(X) \
    LFV_THRESHOLD_OPTIONS(X, ) \
    X(STRING, "upper",  "no value above this level passes",             upper, NULL, RUNTIME) \
    X(INT,    "window", "compare with the mean of this square instead", window, 0, 0, LFV_MAX_WINDOW, RUNTIME) \
    X(DOUBLE, "offset", "levels that are added to the window's mean",                        offset, 0, -65536, 65536, RUNTIME) \
    LFV_SNR_OPTION(X, ) \
    X(ENUM,   "component",  "what is compared with the threshold", component, LFV_COMPARE_GRAY, 0, LFV_COMPARE_A, "component", RUNTIME) \
    X(CONST,  "gray",       "the gray value",                      LFV_COMPARE_GRAY, "component") \
    X(CONST,  "y",          "luma",                                LFV_COMPARE_Y, "component") \
    X(CONST,  "u",          "Cb",                                  LFV_COMPARE_U, "component") \
    X(CONST,  "v",          "Cr",                                  LFV_COMPARE_V, "component") \
    X(CONST,  "r",          "red",                                 LFV_COMPARE_R, "component") \
    X(CONST,  "g",          "green",                               LFV_COMPARE_G, "component") \
    X(CONST,  "b",          "blue",                                LFV_COMPARE_B, "component") \
    X(CONST,  "a",          "alpha",                               LFV_COMPARE_A, "component") \
    X(STRING, "hue",        "LOW|HIGH, in degrees",                hue, NULL, RUNTIME) \
    X(STRING, "saturation", "LOW|HIGH, from 0 to 1",               saturation, NULL, RUNTIME) \
    X(STRING, "value",      "LOW|HIGH, from 0 to 1",               value, NULL, RUNTIME)
// clang-format on

static inline int lfv_binarize_has_hsv(const LFVBinarizeParams *par)
{
    return par->hue || par->saturation || par->value;
}

/** Beside hue, saturation or value there is none by default. */
static inline int lfv_binarize_has_threshold(const LFVBinarizeParams *par)
{
    return par->threshold || par->window || !lfv_binarize_has_hsv(par);
}

#endif /* LFV_VISION_BINARIZE_PARAMS_H */
