/*
 * Corrects a camera or a stage that drifts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_STEADYING_H
#define LFV_TOOLS_TRACK_STEADYING_H

#include "sampling.h"

/** How each frame is moved back to where the first one was. It starts zeroed. */
typedef struct Steadying {
    Picture *reference; ///< NULL if the frames are left as they are
    int model;          ///< an LFVTransformModel
    int max_shift;
    Rectangle in_view; ///< all through the sample
    double drift;      ///< the farthest that a corner has moved, in pixels
} Steadying;

/**
 * Moves the sample's pictures back if the camera has drifted, and if that can be undone.
 * @param is_wanted does so even if the camera seems to be still
 */
void steady_sample(Steadying *steadying, Sample *sample, int is_wanted);

/** The options of the filter register, but for its file; with a colon before each. */
void print_steadying(AVBPrint *graph, const Steadying *steadying);

void steadying_free(Steadying *steadying);

#endif /* LFV_TOOLS_TRACK_STEADYING_H */
