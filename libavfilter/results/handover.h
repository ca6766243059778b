/*
 * Passes a series from one filter to its successor. ffmpeg builds a new graph whenever the picture
 * changes, and libavfilter gives a filter no way to reach its predecessor. So between two filters
 * the series waits here.
 *
 * A series with files goes to the next filter that names them. One without files goes to a filter
 * whose graph is evidently the old one rebuilt; see ff_lfv_stream_goes_on().
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_HANDOVER_H
#define LFV_FILTER_RESULTS_HANDOVER_H

#include "series.h"

/**
 * Opens the files, and gives the caller the series that it goes on with, or a new one. If either
 * file is refused, neither has been changed.
 * @param options must last until ff_lfv_hand_back_series()
 * @param traits  of the filter's results
 * @param place   of the filter, at its first frame
 */
int ff_lfv_take_series(void *log, LFVSeries **series, const LFVSeriesOptions *options,
                       unsigned traits, const LFVStreamPlace *place);

/** Writes the summary if that is due, and sets *series, which may be NULL, to NULL. */
void ff_lfv_hand_back_series(void *log, LFVSeries **series);

#endif /* LFV_FILTER_RESULTS_HANDOVER_H */
