/*
 * What a measuring filter carries from one frame to the next.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/mem.h"

#include "series.h"

void ff_lfv_series_reset(LFVSeries *series)
{
    series->frames = 0;
    lfv_tracker_reset(&series->tracker);
    ff_lfv_summary_reset(&series->summary);
}

LFVSeries *ff_lfv_series_of_file(LFVStats *stats)
{
    void **series = ff_lfv_stats_opaque(stats);

    if (!*series)
        *series = av_mallocz(sizeof(LFVSeries));
    return *series;
}
