/*
 * The reasons to doubt a result, and the moments that show them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_DOUBTS_H
#define LFV_TOOLS_TRACK_DOUBTS_H

#include "rows.h"

#define MAX_EPISODES 40 /* of a kind, that are listed */
#define MAX_PICTURES 4  /* of those, that are shown */

enum DoubtKind {
    DOUBT_CAMERA,
    DOUBT_UNSTEADIED,
    DOUBT_WELLS,
    DOUBT_NOISE,
    DOUBT_KINDS,
    DOUBT_INTRUDER,
    DOUBT_MISSING,
    DOUBT_UNTRACKED,
    DOUBT_LOOKALIKE,
    DOUBT_GHOST,
    DOUBT_SHARED,
    DOUBT_PIECES,
    DOUBT_SIZE,
    DOUBT_FRAGMENTS,
    DOUBT_JUMP,
    DOUBT_OVERLAP,
    NB_DOUBT_KINDS,
};

/** It starts zeroed. */
typedef struct Doubt {
    char *why;         ///< in whole sentences, with what would help; NULL unless it is raised
    int64_t nb_events; ///< that have been noted
    int64_t nb_frames; ///< in which any was
    int64_t nb_episodes, last_frame;
    Moment episodes[MAX_EPISODES]; ///< where the first ones begin
} Doubt;

/** Notes something that may become a reason. Events that follow closely are one episode. */
void doubt_note(Doubt *doubt, const Moment *moment, LFVPoint at);

/** Prints those that are raised on standard error. */
void doubts_print(const Doubt *doubts, const char *video);
void doubts_free(Doubt *doubts);

#endif /* LFV_TOOLS_TRACK_DOUBTS_H */
