/*
 * Finds corners, and follows each from frame to frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CORNERS_CORNERS_H
#define LFV_VISION_CORNERS_CORNERS_H

#include "lucas_kanade.h"
#include "strength.h"
#include "vision/blobs/blobs.h"
#include "vision/peaks/choice.h"
#include "vision/pyramid/pyramid.h"

typedef struct LFVCornersParams {
    LFVSelectionParams selection; ///< only its region
    int max_corners;
    double quality, min_distance;
    int track, window, levels;
} LFVCornersParams;

// clang-format off
#define LFV_CORNERS_OPTIONS(X) \
    X(INT,    "max_corners",  "keep this many of the strongest",              max_corners, 1000, 1, LFV_MAX_BLOBS, FIXED) \
    X(DOUBLE, "quality",      "least strength, as a share of the greatest",   quality, 0.01, 0, 1, FIXED) \
    X(DOUBLE, "min_distance", "least distance from a new corner to any other, in pixels",    min_distance, 7, 0, 2 * LFV_MAX_SIDE, FIXED) \
    X(BOOL,   "track",        "follow each corner, and replace lost ones",    track, 0, FIXED) \
    X(INT,    "window",       "side of the square that is followed",          window, 21, 5, LFV_MAX_CORNER_WINDOW, FIXED) \
    X(INT,    "levels",       "pyramid levels; more can follow faster movement",  levels, 3, 0, LFV_PYRAMID_TOP, FIXED) \
    LFV_ROI_OPTIONS(X, selection., FIXED)
// clang-format on

typedef struct LFVCornersPlan {
    LFVRoi roi;
    LFVBitmap inside;
    LFVResult result;
    LFVFollowMethod method;
    int max_corners;
    float quality;
    LFVRanking ranking;
    LFVSpacing spacing;

    /* The corners of the frame before, if they are tracked. Their ids rise. */
    LFVFollowed *points;
    LFVObject *known;
    int nb_points;
    int64_t next_id;

    /* The C path's memory. */
    LFVPyramidMemory gray[2]; ///< the later frame's, and the earlier's
    uint64_t *candidates;     ///< each slice's start at its first row of 2x2 pixels
    struct LFVCornerSlice *slices;
} LFVCornersPlan;

/** No two candidates touch. */
static inline size_t lfv_most_candidates(const LFVSpec *in)
{
    return (size_t)LFV_DIV_UP(in->w, 2) * LFV_DIV_UP(in->h, 2);
}

/** The C path of the search. Returns how many candidates it has left at the start of the plan's. */
int lfv_corners_search(LFVTask *task, const LFVGrayPlane *gray);
void lfv_corners_prepare_search(LFVTask *task);

/** The C path that moves the plan's points, or marks them as lost. */
void lfv_corners_follow(LFVTask *task);

/** Makes the result from the plan's points, which have been followed, and candidates in any order.
 */
void lfv_corners_finish(LFVTask *task, const uint64_t *candidates, int count);

#endif /* LFV_VISION_CORNERS_CORNERS_H */
