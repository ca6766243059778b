/*
 * How long each object was in each region, and what it did there.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_SUMMARY_H
#define LFV_FILTER_RESULTS_SUMMARY_H

#include "libavutil/tree.h"

#include "vision/base/result.h"

#define LFV_MAX_SUMMARY_ROWS (1 << 24)

/** In place of an id, in the row of an arena in which nothing was found. */
#define LFV_NO_ID INT32_MAX

typedef struct LFVSummaryOptions {
    double scale;    ///< the length of a pixel's height
    double min_step; ///< in pixels
    double min_stay; ///< in seconds
    double bin;      ///< in seconds, or 0
} LFVSummaryOptions;

/** What a summary takes in beside a result. */
typedef struct LFVMoment {
    double time;   ///< in seconds, or NaN
    double aspect; ///< a pixel's width over its height
    int count;     ///< the option of blobs, or 0
    int is_zoned;  ///< the regions of the objects are from the option zones, even in arenas
} LFVMoment;

/** All that one object did in one region and one bin of time. */
typedef struct LFVSummaryRow {
    int id, region;
    int64_t bin;
    int64_t frames, entries;
    double first_time, last_time;
    double seconds, unseen_seconds, still_seconds;
    double distance;
    double distance_away; ///< the part of that whose time is not among the seconds

    /* Time without a step, which counts as still once the stretch is long enough. */
    double resting_seconds;
    struct LFVSummaryRow *next_resting;
} LFVSummaryRow;

/** What is known of each object, by its id; or of each arena, by its number. */
typedef struct LFVPaths {
    struct LFVPath *list;
    unsigned size;
    int count;
} LFVPaths;

/** Starts zeroed. */
typedef struct LFVSummary {
    struct AVTreeNode *rows; ///< by id, region and bin
    int nb_rows;
    LFVPaths objects, arenas;

    int64_t frames;
    double first_time, last_time;
    double w, h;    ///< of the first picture, in heights of its pixels
    int is_untimed; ///< the times are only assumed, so there are no seconds and no speeds
} LFVSummary;

int ff_lfv_summary_add(void *log, LFVSummary *summary, const LFVSummaryOptions *options,
                       const LFVResult *result, LFVMoment moment);

/** Whether a row with LFV_NO_ID has lost its meaning, as something has been found in its arena. */
int ff_lfv_summary_row_is_void(const LFVSummary *summary, const LFVSummaryRow *row);

void ff_lfv_summary_reset(LFVSummary *summary);

#endif /* LFV_FILTER_RESULTS_SUMMARY_H */
