/*
 * Finds where a template is in the picture. The result is a list, as that of blobs is.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_MATCH_MATCH_H
#define LFV_VISION_MATCH_MATCH_H

#include "peaks.h"
#include "vision/blobs/blobs.h"
#include "vision/correlate/correlate.h"
#include "vision/peaks/choice.h"

typedef struct LFVMatchParams {
    LFVSelectionParams selection; ///< only its region
    double min_score;
    int max_matches;
    LFVGrayPlane pattern; ///< the template; without levels, nothing is found
} LFVMatchParams;

// clang-format off
#define LFV_MATCH_OPTIONS(X) \
    X(DOUBLE, "min_score",   "lowest score that is a match", min_score, 0.5, 0, 1, RUNTIME) \
    X(INT,    "max_matches", "keep this many of the best",   max_matches, 1, 1, LFV_MAX_BLOBS, RUNTIME) \
    LFV_ROI_OPTIONS(X, selection., RUNTIME)
// clang-format on

typedef struct LFVMatchPlan {
    LFVRoi roi;
    LFVResult result;
    LFVGrayPlane pattern;
    LFVPeakMethod method; ///< it has no cells if there is nowhere to look
    LFVBitmap inside;
    int max_matches;
    LFVRanking ranking;
    LFVSpacing spacing;

    /* The C path's memory. */
    LFVPyramid pyramid;
    LFVPyramidMemory gray;
    LFVCorrelator correlator;
    LFVPeak *peaks;
} LFVMatchPlan;

/** Fails if the template cannot be looked for in such a picture. */
int lfv_match_check_size(int w, int h, const LFVSpec *picture, LFVError *err);

/** Makes the result from peaks in any order. Those with a score of 0 are passed over. */
void lfv_match_finish(LFVTask *task, const LFVPeak *peaks, int count);

#endif /* LFV_VISION_MATCH_MATCH_H */
