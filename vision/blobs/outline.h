/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The outer contour and the convex hull of each blob, from its runs. */

#ifndef LFV_VISION_BLOBS_OUTLINE_H
#define LFV_VISION_BLOBS_OUTLINE_H

#include "sides.h"
#include "vision/base/result.h"
#include "vision/base/task.h"

/* Of all blobs of a frame. No picture of up to 3840x2160 pixels can have more. */
#define LFV_MAX_TRACED_RUNS   (1 << 22)
#define LFV_MAX_TRACED_POINTS (1 << 25)

/** An outline that a backend has traced already. */
typedef struct LFVReadyOutline {
    const LFVOutlinePoint *points; ///< or NULL
    int length, diagonals;
} LFVReadyOutline;

typedef struct LFVTracedBlob {
    LFVReadyOutline ready;
    int row_zero; ///< the ends of the picture's row y are at this index plus y
    int nb_runs;
    int is_sorted; ///< its runs are among the sorted ones, since the ends of its rows do not tell
                   ///< them
    int runs_end;  ///< among the sorted runs
} LFVTracedBlob;

typedef struct LFVTracer {
    int with_hulls;
    LFVTracedBlob *blobs;
    LFVRowEnds *ends; ///< by blob and row
    LFVRun *runs;     ///< sorted by blob
    LFVRun *pending;  ///< of a piece that is being erased; NULL if each blob is one piece
    int max_runs;
    uint8_t *canvas; ///< zeros, but for the blob that is being traced
    int *chain;      ///< the rows of a hull's corners
    LFVOutlinePoint *points;
    int max_points;
} LFVTracer;

void lfv_tracer_plan(LFVTask *task, LFVTracer *tracer, int max_blobs, int max_runs, int with_hulls);

/**
 * After that, for labels. An object may then be in pieces. Its perimeter is that of them all, and
 * its outline the longest.
 */
void lfv_tracer_plan_pieces(LFVTask *task, LFVTracer *tracer);

/**
 * Sets the outline, the perimeter and, with hulls, the hull's area and the skew of each object of
 * the result.
 * @param runs     of those objects that are not ready in tracer->blobs, in any order
 * @param features one for each; those past LFV_MAX_TRACED_POINTS stay as they are
 */
void lfv_trace_blobs(const LFVTracer *tracer, LFVFeatures *features, const LFVResult *result,
                     const LFVRun *runs, int nb_runs);

#endif /* LFV_VISION_BLOBS_OUTLINE_H */
