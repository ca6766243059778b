/*
 * How long each object was in each region, and how far it went there.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_SUMMARY_H
#define LFV_FILTER_RESULTS_SUMMARY_H

#include "libavutil/bprint.h"

#include "vision/base/result.h"

#define LFV_MAX_SUMMARY_IDS (1 << 24)

/** Starts zeroed. */
typedef struct LFVSummary {
    struct LFVPath *paths; ///< for each id
    unsigned paths_size;
    int nb_paths;
    int w, h;       ///< of the last picture
    int64_t since;  ///< the first frame of that size
    int is_untimed; ///< the times are only assumed, so there are no seconds and no speeds
} LFVSummary;

/**
 * @param time    in seconds, or NaN
 * @param max_gap frames that a step from one sighting to the next may leave out
 */
int ff_lfv_summary_add(void *log, LFVSummary *summary, const LFVResult *result, int64_t frame,
                       double time, int max_gap);

void ff_lfv_summary_print_header(AVBPrint *text);

/** Whether a file that starts so is a summary. */
int ff_lfv_is_summary_text(const char *head);

/** Lengths are pixels times scale. */
void ff_lfv_summary_print_rows(AVBPrint *text, const LFVSummary *summary, double scale);

void ff_lfv_summary_reset(LFVSummary *summary);

#endif /* LFV_FILTER_RESULTS_SUMMARY_H */
