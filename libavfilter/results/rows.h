/*
 * The text of a stats file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_ROWS_H
#define LFV_FILTER_RESULTS_ROWS_H

#include "libavutil/bprint.h"

#include "columns.h"

enum LFVStatsFormat {
    LFV_STATS_BY_NAME = -1, ///< until a filter is initialised
    LFV_STATS_CSV,
    LFV_STATS_JSONL,
};

/** @param traits as ff_lfv_traits() gives them */
void ff_lfv_print_header(AVBPrint *text, int format, unsigned traits);

/** Whether a file that starts so is a stats file. A table that was made from one is not. */
int ff_lfv_is_stats_text(const char *head);

/** @param time in seconds; NaN if the frame has none */
void ff_lfv_print_rows(AVBPrint *text, int format, int64_t frame, double time,
                       const LFVResult *result);

#endif /* LFV_FILTER_RESULTS_ROWS_H */
