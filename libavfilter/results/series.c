/*
 * Writes the results of a series to its files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"

#include "rows.h"
#include "series.h"
#include "summary_text.h"

/* In microseconds. A run that is killed loses no more of its summary than this. */
#define SUMMARY_INTERVAL 2000000
/* A summary of millions of ids is written less often, so that it takes this part of the time. */
#define SUMMARY_TIME_SHARE 20

/* A pipe cannot take anything back, so it gets the header at the start, and the rows at the end. */
static int write_summary(void *log, LFVSeries *series, int is_start)
{
    LFVResultFile *file = &series->summary_file;
    const int64_t start = av_gettime_relative();
    int64_t end;
    AVBPrint text;
    int ret;

    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (file->is_regular || is_start)
        ff_lfv_summary_print_header(&text, &series->options->summary);
    if (file->is_regular || !is_start)
        ff_lfv_summary_print_rows(&text, &series->summary, &series->options->summary);
    ret = file->is_regular ? ff_lfv_file_replace(log, file, &text)
                           : ff_lfv_file_append(log, file, &text);
    av_bprint_finalize(&text, NULL);

    end = av_gettime_relative();
    series->summary_due = end + FFMAX(SUMMARY_INTERVAL, SUMMARY_TIME_SHARE * (end - start));
    series->summary_is_stale = ret >= 0 && is_start && !file->is_regular;
    return ret;
}

static int start_stats(void *log, const LFVSeries *series, int is_new)
{
    AVBPrint header;
    int ret = is_new ? ff_lfv_file_truncate(log, &series->stats_file) : 0;

    /* A file that has been rotated away needs its header again. */
    if (ret < 0 || !(is_new || ff_lfv_file_is_empty(&series->stats_file)))
        return ret;
    av_bprint_init(&header, 0, AV_BPRINT_SIZE_AUTOMATIC);
    ff_lfv_print_header(&header, series->stats_format, series->traits);
    return ff_lfv_file_append(log, &series->stats_file, &header);
}

int ff_lfv_series_start(void *log, LFVSeries *series, int is_new)
{
    /* Written at once, a summary that cannot be written fails the run before any work is lost. */
    const int ret = series->options->summary_path ? write_summary(log, series, 1) : 0;

    return ret >= 0 && series->options->stats_path ? start_stats(log, series, is_new) : ret;
}

static int write_rows(void *log, const LFVSeries *series, const LFVResult *result, int64_t frame,
                      double time)
{
    AVBPrint rows;
    int ret;

    av_bprint_init(&rows, 0, AV_BPRINT_SIZE_UNLIMITED);
    ff_lfv_print_rows(&rows, series->stats_format, frame, time, result);
    ret = ff_lfv_file_append(log, &series->stats_file, &rows);
    av_bprint_finalize(&rows, NULL);
    return ret;
}

int ff_lfv_series_add(void *log, LFVSeries *series, const LFVResult *result, int64_t frame,
                      LFVMoment moment)
{
    int ret = series->options->stats_path ? write_rows(log, series, result, frame, moment.time) : 0;

    if (ret < 0 || !series->options->summary_path)
        return ret;
    series->summary_is_stale = 1;
    ret = ff_lfv_summary_add(log, &series->summary, &series->options->summary, result, moment);
    if (ret >= 0 && series->summary_file.is_regular && av_gettime_relative() >= series->summary_due)
        ret = write_summary(log, series, 0);
    return ret;
}

int ff_lfv_series_finish(void *log, LFVSeries *series)
{
    return series->summary_is_stale ? write_summary(log, series, 0) : 0;
}

void ff_lfv_series_uninit(LFVSeries *series)
{
    lfv_tracker_reset(&series->tracker);
    ff_lfv_summary_reset(&series->summary);
    av_freep(&series->taken.levels);
    ff_lfv_file_free(&series->stats_file);
    ff_lfv_file_free(&series->summary_file);
}
