/*
 * Runs the graph over all of the video, in one pass that tracks, checks and marks.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_RUNNING_H
#define LFV_TOOLS_TRACK_RUNNING_H

#include "command.h"
#include "judging.h"

#define NB_EXAMPLES 4

/** It starts zeroed, but for the judge's scene, and rows that are open. */
typedef struct Run {
    Judge judge;
    Rows rows;
    Moment examples[NB_EXAMPLES]; ///< from all through the video; one that has no picture was not
                                  ///< reached
    double first_time, last_time;
    int is_untimed; ///< the video states no frame rate
} Run;

/** @param marked the path of marked.mp4, if the options ask for it */
Status run_video(Run *run, const Command *command, AVBufferRef *gpu, const char *marked);
void run_free(Run *run);

#endif /* LFV_TOOLS_TRACK_RUNNING_H */
