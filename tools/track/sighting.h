/*
 * What one frame of the run shows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_SIGHTING_H
#define LFV_TOOLS_TRACK_SIGHTING_H

#include "options.h"
#include "rows.h"

/** A blob at the faint threshold: an object with its tail or wings, or something that is not
 * tracked. */
typedef struct Outline {
    LFVPoint at; ///< of its bulk
    Rectangle box;
    double mass;
    int nb_objects; ///< that are tracked within it
} Outline;

/** It starts zeroed, and is used for one frame after another. */
typedef struct Sighting {
    Moment moment;     ///< its picture is the caller's
    int is_unsteadied; ///< the camera drifts, and this frame could not be moved back
    Row *rows;         ///< as many as the moment says
    Outline *outlines;
    int nb_outlines;

    ById last_rows;
    unsigned rows_size, outlines_size, tree_size;
    struct LFVIndexedPoint *tree;
} Sighting;

/**
 * Reads the records of a frame, for a moment whose number and time are set.
 * @param faint NULL, or the frame from that output of the graph
 */
Status sighting_read(Sighting *sighting, const AVFrame *found, const AVFrame *faint);
void sighting_free(Sighting *sighting);

#endif /* LFV_TOOLS_TRACK_SIGHTING_H */
