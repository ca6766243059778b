/*
 * The files that a measuring filter writes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/error.h"
#include "libavutil/log.h"

#include "files.h"

/* Returns as ff_lfv_stats_open() does. */
static int open_file(void *log, LFVStats **file, LFVSeries **series, const LFVStatsRequest *request)
{
    const int anew = ff_lfv_stats_open(log, file, request);

    if (anew < 0)
        return anew;
    if (!(*series = ff_lfv_series_of_file(*file)))
        return AVERROR(ENOMEM);
    if (anew)
        ff_lfv_series_reset(*series);
    return anew;
}

static int open_stats(void *log, LFVFiles *files, const LFVResult *like)
{
    AVBPrint header;

    av_bprint_init(&header, 0, AV_BPRINT_SIZE_AUTOMATIC);
    ff_lfv_print_header(&header, files->stats_format, like);
    return open_file(log, &files->stats_file, &files->series,
                     &(LFVStatsRequest){ "stats_file", files->stats_path, header.str,
                                         ff_lfv_rows_layout(files->stats_format, like),
                                         files->anew });
}

static int open_summary(void *log, LFVFiles *files, const LFVResult *like, int has_new_ids)
{
    /* It has a header only once it is written, and is not like any stats file. */
    const LFVStatsRequest request = { "summary_file", files->summary_path, "",
                                      -(like->kind << 1 | !!files->stats_path), files->anew };
    LFVSeries *series;
    const int anew = open_file(log, &files->summary_file, &series, &request);

    if (anew < 0)
        return anew;
    if (!anew && has_new_ids) {
        av_log(log, AV_LOG_ERROR,
               "summary_file: '%s' has the ids of another stats_file; use another path, or "
               "stats_mode=new.\n",
               files->summary_path);
        return AVERROR(EINVAL);
    }
    if (!files->stats_path)
        files->series = series;
    files->summary = &series->summary;
    files->summary_is_due = 1;
    return 0;
}

int ff_lfv_files_open(void *log, LFVFiles *files, const LFVResult *like)
{
    int ret;

    files->series = &files->own_series;
    ret = files->stats_path ? open_stats(log, files, like) : 0;
    if (ret >= 0 && files->summary_path)
        ret = open_summary(log, files, like, ret);
    if (ret < 0)
        ff_lfv_files_close(log, files);
    return LFV_MIN(ret, 0);
}

int ff_lfv_files_add(void *log, LFVFiles *files, const LFVResult *result, int64_t frame,
                     double time, int max_gap)
{
    AVBPrint rows;
    int ret = 0;

    if ((files->summary_is_due = !!files->summary))
        ret = ff_lfv_summary_add(log, files->summary, result, frame, time, max_gap);
    if (ret < 0 || !files->stats_file)
        return ret;
    av_bprint_init(&rows, 0, AV_BPRINT_SIZE_UNLIMITED);
    ff_lfv_print_rows(&rows, files->stats_format, frame, time, result);
    ret = ff_lfv_stats_write(log, files->stats_file, &rows);
    av_bprint_finalize(&rows, NULL);
    return ret;
}

int ff_lfv_files_finish(void *log, LFVFiles *files)
{
    AVBPrint rows;
    int ret;

    if (!files->summary_is_due)
        return 0;
    files->summary_is_due = 0;
    av_bprint_init(&rows, 0, AV_BPRINT_SIZE_UNLIMITED);
    ff_lfv_summary_print(&rows, files->summary, files->scale);
    ret = ff_lfv_stats_replace(log, files->summary_file, &rows);
    av_bprint_finalize(&rows, NULL);
    return ret;
}

void ff_lfv_files_close(void *log, LFVFiles *files)
{
    ff_lfv_files_finish(log, files);
    ff_lfv_stats_close(&files->stats_file);
    ff_lfv_stats_close(&files->summary_file);
    ff_lfv_series_reset(&files->own_series);
    files->series = NULL;
}
