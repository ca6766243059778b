/*
 * Connected components with their statistics.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLOBS_BLOBS_H
#define LFV_VISION_BLOBS_BLOBS_H

#include "arenas.h"
#include "intensity.h"
#include "outline.h"
#include "split.h"
#include "vision/ops.h"
#include "vision/base/result.h"
#include "vision/threshold/selection.h"

#define LFV_MAX_BLOBS       65536
#define LFV_MAX_LISTED_RUNS (1 << 18)

enum LFVEdge {
    LFV_EDGE_KEEP,
    LFV_EDGE_DROP,
};

typedef struct LFVBlobsParams {
    LFVSelectionParams selection;
    int connectivity;       ///< 4 or 8
    int min_area, max_area; ///< inclusive; a max_area of 0 is no limit
    int max_blobs;
    int edge;
    int lists_runs; ///< the result has the runs of its blobs
    int shape, outline, intensity;
    int arenas;
    double split; ///< 0: off
    int fill_holes, labels;
} LFVBlobsParams;

// clang-format off
#define LFV_EDGE_OPTION(X) \
    X(ENUM,  "edge", "objects that touch the edge of the picture or region", edge, LFV_EDGE_KEEP, 0, LFV_EDGE_DROP, "edge", RUNTIME) \
    X(CONST, "keep", "", LFV_EDGE_KEEP, "edge") \
    X(CONST, "drop", "", LFV_EDGE_DROP, "edge")

#define LFV_BLOBS_OPTIONS(X) \
    LFV_SELECTION_OPTIONS(X, selection., LFV_OUTPUT_LABELS) \
    X(CONST, "labels",       "the number of each pixel's blob, in gray16", LFV_OUTPUT_LABELS, "output") \
    X(INT,   "connectivity", "4 or 8 neighbours",                          connectivity, 8, 4, 8, RUNTIME) \
    X(INT,   "min_area",     "smallest area that counts",                  min_area, 1, 0, INT32_MAX, RUNTIME) \
    X(INT,   "max_area",     "largest area that counts (0: no limit)",     max_area, 0, 0, INT32_MAX, RUNTIME) \
    X(INT,   "max_blobs",    "keep this many of the largest (0: all)",     max_blobs, 0, 0, LFV_MAX_BLOBS, RUNTIME) \
    LFV_EDGE_OPTION(X) \
    X(BOOL,  "shape",        "add perimeter, hull_area and skew",          shape, 0, FIXED) \
    X(BOOL,  "outline",      "add the outer contour to records and jsonl", outline, 0, FIXED) \
    X(BOOL,  "intensity",    "add min, mean and max of a second input",    intensity, 0, FIXED) \
    X(BOOL,  "arenas",       "the regions have walls, and each its own count and automatic threshold", arenas, 0, FIXED)

/* They follow the filter's own, which command lines may give by position. */
#define LFV_CELLS_OPTIONS(X) \
    X(DOUBLE, "split",     "separate touching objects whose radius exceeds their neck's by this many pixels (0: off)", split, 0, 0, LFV_MAX_SPLIT, RUNTIME) \
    X(BOOL,  "fill_holes", "holes count as part of their blob",            fill_holes, 0, RUNTIME) \
    X(BOOL,  "labels",     "each level above 0 is one object",             labels, 0, FIXED)
// clang-format on

typedef struct LFVBlobsPlan {
    LFVSelection sel;
    LFVResult result;
    LFVArenas arenas;
    int diagonal; ///< pixels that touch at a corner are connected
    uint32_t min_area, max_area;
    int max_blobs;
    LFVBitmap interior;       ///< a blob with a pixel outside it is dropped; without words, none is
    LFVBitmap holes_interior; ///< a hole lies wholly within it; without words, none is filled
    int reads_labels;
    LFVSplitter split;
    LFVRun *listed; ///< room for max_runs of the blobs that are kept, or NULL
    int max_runs;
    int lists_runs;
    LFVFeatures *features;     ///< of each object, or NULL
    LFVIntensity *intensities; ///< the same
    LFVTracer tracer;          ///< without points, nothing is traced

    /* The C path's memory. */
    struct LFVRunNode *runs; ///< row y's start at y * most_runs
    int most_runs;
    int *nb_runs;
    LFVBitmap kept;           ///< for a mask or a preview
    uint32_t *first_of_label; ///< the first run that has each
    LFVSpan *open_spans;      ///< the background of one row that is in no hole
} LFVBlobsPlan;

/** Whether two objects can lie side by side in one arena. */
static inline int lfv_objects_can_touch(const LFVBlobsPlan *plan)
{
    return plan->reads_labels || plan->split.distance;
}

/** For plans: makes the task's result a list of at most so many objects. */
void lfv_list_plan(LFVTask *task, LFVResult *result, const LFVRoi *roi, int most);

/**
 * Completes a result whose first count objects hold their sums and intensities, in raster order.
 * With arenas, the id of each has the column of its first pixel in its low 16 bits.
 * With labels, it is the label.
 * @param nb_runs of those objects, which are in the list unless they are too many
 * @param nb_spared further runs, which are not listed because their blobs' outlines are ready
 */
void lfv_blobs_finish(LFVTask *task, int count, int64_t candidates, int64_t nb_runs,
                      int64_t nb_spared);

#endif /* LFV_VISION_BLOBS_BLOBS_H */
