/*
 * Shares a blob among the objects that touch or overlap in it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_SHARING_H
#define LFV_VISION_TRACK_SHARING_H

#include "vision/base/result.h"

#define LFV_MAX_SHARERS 32

/** An object as an ellipse. It is zeroed while nothing is known. */
typedef struct LFVBody {
    double area;
    double major, minor; ///< standard deviations along its axes
    LFVPoint axis;       ///< cosine and sine of twice its angle
} LFVBody;

typedef struct LFVSharer {
    LFVBody body;
    int is_expected;
    LFVPoint expected;
    LFVObject *share; ///< receives its part, which may have no area
} LFVSharer;

/** Takes in a sighting. Only that of an object on its own tells its size. */
void lfv_body_observe(LFVBody *body, const LFVObject *object);

/**
 * @param runs         the blob's, in any order
 * @param typical_area of those whose bodies are not known
 */
void lfv_share_blob(const LFVSharer *sharers, int count, const LFVObject *blob, const LFVRun *runs,
                    int nb_runs, double typical_area);

#endif /* LFV_VISION_TRACK_SHARING_H */
