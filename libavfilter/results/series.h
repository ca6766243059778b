/*
 * A series is the frames that share one count and one set of ids. It owns all that a measuring
 * filter carries from one frame to the next: the tracker, the summary, the files, and what
 * it has taken from its first frame.
 *
 * A filter has its series from its first frame until it is freed. The series may then be handed
 * over to a successor; see handover.h.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_SERIES_H
#define LFV_FILTER_RESULTS_SERIES_H

#include "vision/pyramid/plane.h"
#include "vision/track/tracker.h"
#include "base/graph.h"
#include "file.h"
#include "stream_place.h"
#include "summary.h"

typedef struct LFVSeriesOptions {
    char *stats_path, *summary_path; ///< or NULL
    int stats_format;                ///< an LFVStatsFormat
    int anew;                        ///< start over, even with files that this process has written
    LFVSummaryOptions summary;
} LFVSeriesOptions;

/** Starts zeroed. */
typedef struct LFVSeries {
    int64_t frames;
    LFVLevels levels;
    LFVStreamPlace place;
    double time_shift; ///< of the last frame, from the time that was assumed for it; else NaN
    LFVTracker tracker;
    LFVSummary summary;
    int64_t next_corner_id;
    LFVGrayPlane taken; ///< the reference or the template, if that was taken from a frame

    LFVResultFile stats_file, summary_file;
    int stats_format;
    double summary_bin;
    unsigned traits; ///< of its results, which decide the columns

    /* While a filter has it. */
    const LFVSeriesOptions *options;
    int summary_is_stale;
    int64_t summary_due; ///< by av_gettime_relative()
} LFVSeries;

/** Makes the files ready for rows. With is_new, the stats file loses the rows that it had. */
int ff_lfv_series_start(void *log, LFVSeries *series, int is_new);

/** Takes in a frame's result. */
int ff_lfv_series_add(void *log, LFVSeries *series, const LFVResult *result, int64_t frame,
                      LFVMoment moment);

/** Writes the summary, unless the file has all of it. */
int ff_lfv_series_finish(void *log, LFVSeries *series);

/** Frees what the series holds. */
void ff_lfv_series_uninit(LFVSeries *series);

#endif /* LFV_FILTER_RESULTS_SERIES_H */
