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

/** @param like any result of the filter, even one of no frame yet */
void ff_lfv_print_header(AVBPrint *text, int format, const LFVResult *like);

/** A number that differs between rows with different columns. */
static inline int ff_lfv_rows_layout(int format, const LFVResult *like)
{
    return like->features << 5 | like->kind << 3 | like->has_regions << 2 | like->has_merged << 1 |
           format;
}

/** @param time in seconds; NaN if the frame has none */
void ff_lfv_print_rows(AVBPrint *text, int format, int64_t frame, double time,
                       const LFVResult *result);

#endif /* LFV_FILTER_RESULTS_ROWS_H */
