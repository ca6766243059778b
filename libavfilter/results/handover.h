/*
 * Passes a series from one filter to the next that names its files. ffmpeg builds a new graph
 * whenever the picture changes, and libavfilter gives a filter no way to reach its predecessor. So
 * between two filters the series waits here, until its files are started anew or the process ends.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_HANDOVER_H
#define LFV_FILTER_RESULTS_HANDOVER_H

#include "series.h"

/**
 * Opens the files, and gives the caller the series that they belong to, or a new one. If either
 * file is refused, neither has been changed.
 * @param options must last until ff_lfv_hand_back_series()
 * @param traits  of the filter's results
 */
int ff_lfv_take_series(void *log, LFVSeries **series, const LFVSeriesOptions *options,
                       unsigned traits);

/** Writes the summary if that is due, and sets *series, which may be NULL, to NULL. */
void ff_lfv_hand_back_series(void *log, LFVSeries **series);

#endif /* LFV_FILTER_RESULTS_HANDOVER_H */
