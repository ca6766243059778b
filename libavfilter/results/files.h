/*
 * The files that a measuring filter writes, and the series that goes with them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_FILES_H
#define LFV_FILTER_RESULTS_FILES_H

#include "rows.h"
#include "series.h"

/** Starts zeroed, but for the options. */
typedef struct LFVFiles {
    char *stats_path, *summary_path; ///< or NULL
    int stats_format;
    int anew;
    double scale;

    /** The stats file's, or else the summary file's, or else own_series; NULL until they are open.
     */
    LFVSeries *series;
    LFVSeries own_series;
    LFVStats *stats_file, *summary_file;
    LFVSummary *summary;
    int summary_is_due;
} LFVFiles;

/** @param like any result of the filter, even one of no frame yet */
int ff_lfv_files_open(void *log, LFVFiles *files, const LFVResult *like);

/** Takes in a frame's result. The last three are as for ff_lfv_summary_add(). */
int ff_lfv_files_add(void *log, LFVFiles *files, const LFVResult *result, int64_t frame,
                     double time, int max_gap);

/** Writes the summary, unless the file has all of it. */
int ff_lfv_files_finish(void *log, LFVFiles *files);

void ff_lfv_files_close(void *log, LFVFiles *files);

#endif /* LFV_FILTER_RESULTS_FILES_H */
