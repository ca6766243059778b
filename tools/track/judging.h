/*
 * Checks a result: watches each frame of the run, and at its end raises the doubts that are
 * warranted.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_JUDGING_H
#define LFV_TOOLS_TRACK_JUDGING_H

#include "choosing.h"
#include "doubts.h"
#include "sighting.h"

/** Among more objects than this, no two are taken for the pieces of one. */
#define FEW_OBJECTS 4

/** What is known of one id. */
typedef struct Life {
    int64_t nb_rows;
    int64_t first_frame, last_frame;
    LFVPoint at, least, most; ///< its last place, and the box of all
    double last_step;
    int overlapping; ///< frames in a row, so far
} Life;

/** Sums over two objects' steps, each weighted by its length. */
typedef struct Pair {
    double travel, distance, squared_distance;
} Pair;

/** It starts zeroed, but for the scene. */
typedef struct Judge {
    const Scene *scene;
    Doubt doubts[NB_DOUBT_KINDS];
    int nb_doubts; ///< that are raised

    int64_t nb_frames, nb_rows;
    ById lives;
    Pair pairs[FEW_OBJECTS][FEW_OBJECTS];
    double usual_mass; ///< of the outline of one object
    int64_t nb_masses;
    Moment first; ///< for the doubts that concern all of the video
} Judge;

/* watching.c */
void judge_watch(Judge *judge, const Sighting *sighting);

/* judging.c */
void judge_conclude(Judge *judge);
int64_t judge_nb_ids(const Judge *judge);
void judge_free(Judge *judge);

/** The objects that there should be in each frame, or 0 if they come and go. */
static inline int judge_expected(const Judge *judge)
{
    return judge->scene->settings.count * FFMAX(judge->scene->settings.nb_arenas, 1);
}

#endif /* LFV_TOOLS_TRACK_JUDGING_H */
