/*
 * What a measuring filter carries from one frame to the next.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_SERIES_H
#define LFV_FILTER_RESULTS_SERIES_H

#include "vision/track/tracker.h"
#include "stats.h"
#include "summary.h"

/** Starts zeroed. */
typedef struct LFVSeries {
    int64_t frames;
    LFVTracker tracker;
    LFVSummary summary;
} LFVSeries;

/** Counts frames and ids from 0 again, and frees what the series holds. */
void ff_lfv_series_reset(LFVSeries *series);

/**
 * The series of the rows in a file. It lasts as long as the process, so that a filter which goes on
 * with the file goes on with its frame numbers and tracks. NULL if there is no memory.
 */
LFVSeries *ff_lfv_series_of_file(LFVStats *stats);

#endif /* LFV_FILTER_RESULTS_SERIES_H */
