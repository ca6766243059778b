/*
 * The threshold and the region, which binarize, centroid and blobs share.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_THRESHOLD_SELECTION_H
#define LFV_VISION_THRESHOLD_SELECTION_H

#include "shading.h"
#include "threshold.h"
#include "vision/floats/floats.h"
#include "vision/region/roi.h"

/** In place of the gray value of a pixel that does not count. It passes no threshold. */
#define LFV_OUTSIDE 0xFFFF0000u

enum LFVThresholdMethod {
    LFV_THRESHOLD_FIXED,
    LFV_THRESHOLD_OTSU,
    LFV_THRESHOLD_NOISE,
};

typedef struct LFVSelectionParams {
    const char *threshold; ///< a number, "otsu", "noise", or NULL for half the range
    int invert;
    int weight;
    LFVRoiParams roi;
    double snr;
    int output; ///< an LFVOutput
} LFVSelectionParams;

// clang-format off
/** @param at what stands before each field's name: "member.", or nothing */
#define LFV_THRESHOLD_OPTIONS(X, at) \
    X(STRING, "threshold", "values above it pass: a level, otsu or noise (default half range)", at threshold, NULL, RUNTIME) \
    X(BOOL,   "invert",    "values up to the threshold pass instead", at invert, 0, RUNTIME)

#define LFV_SNR_OPTION(X, at) \
    X(DOUBLE, "snr", "signal-to-noise ratio for threshold=noise", at snr, 6, 0, 1000, RUNTIME)

#define LFV_SELECTION_OPTIONS(X, at, last_output) \
    LFV_THRESHOLD_OPTIONS(X, at) \
    X(ENUM,  "weight",    "what a passing pixel weighs",           at weight, LFV_WEIGHT_BINARY, 0, LFV_WEIGHT_EXCESS, "weight", RUNTIME) \
    X(CONST, "binary",    "1",                                     LFV_WEIGHT_BINARY, "weight") \
    X(CONST, "intensity", "its value",                             LFV_WEIGHT_INTENSITY, "weight") \
    X(CONST, "excess",    "weigh a pixel by how far it passes the threshold",       LFV_WEIGHT_EXCESS, "weight") \
    LFV_ROI_OPTIONS(X, at, RUNTIME) \
    LFV_SNR_OPTION(X, at) \
    LFV_OUTPUT_OPTION(X, at, last_output)

#define LFV_ROI_OPTIONS(X, at, when) \
    X(INT,   "roi_x",     "left edge of the region",               at roi.x, 0, -LFV_MAX_SIDE, LFV_MAX_SIDE, when) \
    X(INT,   "roi_y",     "top edge of the region",                at roi.y, 0, -LFV_MAX_SIDE, LFV_MAX_SIDE, when) \
    X(INT,   "roi_w",     "width of the region (0: to the edge)",  at roi.w, 0, 0, 2 * LFV_MAX_SIDE, when) \
    X(INT,   "roi_h",     "height of the region (0: to the edge)", at roi.h, 0, 0, 2 * LFV_MAX_SIDE, when) \
    X(ENUM,  "roi_shape", "shape of the region",                   at roi.shape, LFV_REGION_RECT, 0, LFV_REGION_ELLIPSE, "roi_shape", when) \
    X(CONST, "rect",      "the rectangle",                         LFV_REGION_RECT, "roi_shape") \
    X(CONST, "ellipse",   "the ellipse inside it",                 LFV_REGION_ELLIPSE, "roi_shape") \
    X(STRING, "roi_points", "corners of a polygon that limits the region: x y|x y|...", at roi.points, NULL, when) \
    X(STRING, "grid",       "divide the region into numbered cells: COLUMNSxROWS",      at roi.grid, NULL, FIXED)

#define LFV_OUTPUT_OPTION(X, at, last) \
    X(ENUM,   "output",     "what the frames show",                      at output, LFV_OUTPUT_PICTURE, 0, last, "output", FIXED) \
    X(CONST,  "picture",    "the input, untouched",                      LFV_OUTPUT_PICTURE, "output") \
    X(CONST,  "mask",       "the objects, white on black",               LFV_OUTPUT_MASK, "output") \
    X(CONST,  "preview",    "the objects tinted, and the outside dimmed", LFV_OUTPUT_PREVIEW, "output")
// clang-format on

typedef struct LFVSelection {
    int method; ///< an LFVThresholdMethod
    double threshold, snr;
    int invert, weight;
    int zero;     ///< as for lfv_threshold()
    double given; ///< the threshold as a number, or NaN; for floats, in their units
    LFVRoi roi;
    LFVShading shading;

    /* The C path's memory, a share for each slice. */
    uint32_t *lines;
    uint32_t *histograms;
} LFVSelection;

/** The LFVThresholdMethod that a threshold names. */
int lfv_threshold_method(const char *text);

/** Reads a threshold or an upper bound, which for integers is from -1 to the maximum value. */
int lfv_parse_level(LFVTask *task, const char *option, const char *text, double *level);

int lfv_selection_plan(LFVTask *task, LFVSelection *sel, const LFVSelectionParams *params);
void lfv_selection_prepare(LFVTask *task, LFVSelection *sel);

/** The level that stands for a float which is NaN or infinite. It passes no threshold. */
static inline int lfv_missing_level(const LFVSelection *sel)
{
    return sel->invert ? UINT16_MAX : 0;
}

/** The fit_scale() of an operation whose plan starts with its LFVSelection. */
int lfv_selection_fit_scale(LFVTask *task, LFVFit *fit, const LFVValueRange *range);

/** The automatic threshold of pixels with this many of each level. It overwrites the bins. */
double lfv_threshold_of_histogram(const LFVTask *task, const LFVSelection *sel, uint32_t *bins);

LFVThreshold lfv_selection_comparison(const LFVTask *task, const LFVSelection *sel,
                                      double threshold);

/** Settles sel->threshold for this picture, and returns it as a comparison. */
LFVThreshold lfv_selection_threshold(LFVTask *task, LFVSelection *sel, const LFVImage *src);

/** The gray values of the region's span in row y, indexed by column, in the slice's memory. */
uint32_t *lfv_selection_row(const LFVTask *task, const LFVSelection *sel, const LFVImage *src,
                            int y, int slice);

/** The same for lfv_sample(), which mostly spares a copy. Pixels in the region's gaps are not
 * marked. */
const void *lfv_selection_samples(const LFVTask *task, const LFVSelection *sel, const LFVImage *src,
                                  int y, int slice);

#endif /* LFV_VISION_THRESHOLD_SELECTION_H */
