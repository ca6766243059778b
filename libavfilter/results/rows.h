/*
 * The text of a stats file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_ROWS_H
#define LFV_FILTER_RESULTS_ROWS_H

#include "libavutil/bprint.h"

#include "vision/base/result.h"

enum LFVStatsFormat {
    LFV_STATS_CSV,
    LFV_STATS_JSONL,
};

void ff_lfv_print_header(AVBPrint *text, int format, int kind);

/** @param time in seconds; NaN if the frame has none */
void ff_lfv_print_rows(AVBPrint *text, int format, int64_t frame, double time,
                       const LFVResult *result);

#endif /* LFV_FILTER_RESULTS_ROWS_H */
