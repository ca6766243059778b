/*
 * The text of a summary file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_SUMMARY_TEXT_H
#define LFV_FILTER_RESULTS_SUMMARY_TEXT_H

#include "libavutil/bprint.h"

#include "summary.h"

void ff_lfv_summary_print_header(AVBPrint *text, const LFVSummaryOptions *options);

void ff_lfv_summary_print_rows(AVBPrint *text, const LFVSummary *summary,
                               const LFVSummaryOptions *options);

/** Whether a file that starts so is a summary, of this release or an earlier one. */
int ff_lfv_is_summary_text(const char *head);

#endif /* LFV_FILTER_RESULTS_SUMMARY_TEXT_H */
