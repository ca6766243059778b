/*
 * Passes a series from one filter to its successor.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"

#include "columns.h"
#include "handover.h"

typedef struct Entry {
    LFVSeries series; ///< a filter has it while it has options
    int was_anew;     ///< the last filter that had it did not ask to go on with another
    struct Entry *next;
} Entry;

/*
 * So many series of each kind may wait, beyond which the oldest end. Nothing limits those with
 * files that were opened with stats_mode=continue.
 */
#define MAX_STARTED_ANEW  16
#define MAX_WITHOUT_FILES 1024

/* It guards the list, and the options and the paths of each series. */
static AVMutex lock = AV_MUTEX_INITIALIZER;
static Entry *entries; ///< the newest first
/* The files of the series that have ended so were last written from one time to the other. */
static int64_t first_forgotten = INT64_MAX, last_forgotten;

static int is_same_file(const LFVResultFile *a, const LFVResultFile *b)
{
    return a->path && b->path && !strcmp(a->path, b->path);
}

static LFVSeries *writer_of(const LFVResultFile *file)
{
    for (Entry *e = file->path ? entries : NULL; e; e = e->next)
        if (is_same_file(file, &e->series.stats_file) ||
            is_same_file(file, &e->series.summary_file))
            return &e->series;
    return NULL;
}

static int has_files(const LFVSeries *series)
{
    return series->stats_file.path || series->summary_file.path;
}

static void forget(const LFVResultFile *file)
{
    const int64_t time = ff_lfv_file_time(file);

    if (time) {
        first_forgotten = FFMIN(first_forgotten, time);
        last_forgotten = FFMAX(last_forgotten, time);
    }
}

/* Ends the series that no filter could ask for, and those that are too many. */
static void prune(void)
{
    int started_anew = 0, without_files = 0;

    for (Entry **link = &entries, *e; (e = *link);) {
        if (e->series.options ||
            (has_files(&e->series) ? !e->was_anew || ++started_anew <= MAX_STARTED_ANEW
                                   : !e->was_anew && e->series.place.is_open &&
                                         ++without_files <= MAX_WITHOUT_FILES)) {
            link = &e->next;
            continue;
        }
        *link = e->next;
        forget(&e->series.stats_file);
        forget(&e->series.summary_file);
        ff_lfv_series_uninit(&e->series);
        av_free(e);
    }
}

static void disown(const LFVResultFile *file)
{
    LFVSeries *series = writer_of(file);

    if (!series)
        return;
    ff_lfv_file_free(is_same_file(file, &series->stats_file) ? &series->stats_file
                                                             : &series->summary_file);
    series->place.is_open = 0;
}

static int check_is_unused(void *log, const LFVResultFile *file, const char *name)
{
    const LFVSeries *series = writer_of(file);

    return series && series->options ? ff_lfv_file_is_taken(log, file->option, name) : 0;
}

static int refuse(void *log, const LFVResultFile *file, const char *reason)
{
    av_log(log, AV_LOG_ERROR, "%s: '%s' %s; use another path, or stats_mode=new.\n", file->option,
           file->path, reason);
    return AVERROR(EINVAL);
}

static int check_is_not_forgotten(void *log, const LFVResultFile *file)
{
    const int64_t time = writer_of(file) ? 0 : ff_lfv_file_time(file);

    if (time < first_forgotten || time > last_forgotten)
        return 0;
    return refuse(log, file, "was started with stats_mode=new too many files ago to be continued");
}

/* Whichever series had this filter's place before has now been continued, or never will be. */
static LFVSeries *find_predecessor(const LFVSeries *wanted)
{
    LFVSeries *found = NULL;

    for (Entry *e = entries; e; e = e->next) {
        LFVSeries *series = &e->series;

        if (series->options || has_files(series) ||
            !ff_lfv_is_same_filter(&series->place, &wanted->place))
            continue;
        if (!found && ff_lfv_stream_goes_on(&series->place, &wanted->place))
            found = series;
        series->place.is_open = 0;
    }
    return found;
}

/* Sets *earlier to the series that the wanted one goes on with, or to NULL. */
static int find_earlier(void *log, LFVSeries **earlier, const LFVSeries *wanted)
{
    const LFVResultFile *stats = &wanted->stats_file, *summary = &wanted->summary_file;
    const LFVSeries *summed = writer_of(summary);
    const LFVSeries *found = *earlier = writer_of(stats->path ? stats : summary);
    int ret;

    if (!has_files(wanted)) {
        *earlier = find_predecessor(wanted);
        return 0;
    }
    if ((ret = check_is_not_forgotten(log, stats)) < 0 ||
        (ret = check_is_not_forgotten(log, summary)) < 0)
        return ret;
    if (found && stats->path &&
        (!is_same_file(stats, &found->stats_file) || found->traits != wanted->traits ||
         found->stats_format != wanted->stats_format))
        return refuse(log, stats, "holds rows of another kind, with different columns");
    if (summed && (!is_same_file(summary, &summed->summary_file) ||
                   summed->summary_bin != wanted->summary_bin ||
                   (summed->traits ^ wanted->traits) & LFV_TRAIT_KINDS))
        return refuse(log, summary, "holds rows of another kind, with different columns");
    return summed && summed != found ? refuse(log, summary, "has the ids of another stats_file")
                                     : 0;
}

static void move_file(LFVResultFile *to, LFVResultFile *from)
{
    if (from->path)
        FFSWAP(LFVResultFile, *to, *from);
}

/* Takes the files of wanted. Returns 1 for a new series, 0 for one that goes on, or an error. */
static int claim(void *log, LFVSeries **out, LFVSeries *wanted)
{
    const LFVSeriesOptions *options = wanted->options;
    LFVSeries *series = NULL;
    Entry *entry;
    int ret;

    if (is_same_file(&wanted->stats_file, &wanted->summary_file))
        return ff_lfv_file_is_taken(log, "summary_file", options->summary_path);
    if ((ret = check_is_unused(log, &wanted->stats_file, options->stats_path)) < 0 ||
        (ret = check_is_unused(log, &wanted->summary_file, options->summary_path)) < 0 ||
        (!options->anew && (ret = find_earlier(log, &series, wanted)) < 0))
        return ret;
    if (series) {
        if (options->summary_path && !is_same_file(&wanted->summary_file, &series->summary_file)) {
            ff_lfv_summary_reset(&series->summary);
            series->summary_bin = wanted->summary_bin;
        }
        move_file(&series->stats_file, &wanted->stats_file);
        move_file(&series->summary_file, &wanted->summary_file);
        series->options = options;
        series->place = wanted->place;
        ((Entry *)series)->was_anew = 0;
        *out = series;
        return 0;
    }
    if (!(entry = av_malloc(sizeof(*entry))))
        return AVERROR(ENOMEM);
    disown(&wanted->stats_file);
    disown(&wanted->summary_file);
    *entry = (Entry){ *wanted, options->anew, entries };
    *wanted = (LFVSeries){ 0 };
    entries = entry;
    *out = &entry->series;
    return 1;
}

static int start(void *log, LFVSeries **series, int is_new)
{
    int ret;

    av_assert0(*series);
    if ((ret = ff_lfv_series_start(log, *series, is_new)) >= 0)
        return 0;
    /* Its files may still hold an earlier run, which no later filter must go on with. */
    if (is_new) {
        ff_mutex_lock(&lock);
        ff_lfv_file_free(&(*series)->stats_file);
        ff_lfv_file_free(&(*series)->summary_file);
        (*series)->place.is_open = 0;
        ff_mutex_unlock(&lock);
    }
    (*series)->summary_is_stale = 0;
    ff_lfv_hand_back_series(log, series);
    return ret;
}

int ff_lfv_take_series(void *log, LFVSeries **series, const LFVSeriesOptions *options,
                       unsigned traits, const LFVStreamPlace *place)
{
    LFVSeries wanted = { .stats_format = options->stats_format,
                         .summary_bin = options->summary.bin,
                         .traits = traits,
                         .place = *place,
                         .options = options };
    int ret = 0;

    av_assert0(!*series);
    if (options->stats_path)
        ret = ff_lfv_file_open(log, &wanted.stats_file, "stats_file", options->stats_path);
    if (ret >= 0 && options->summary_path)
        ret = ff_lfv_file_open(log, &wanted.summary_file, "summary_file", options->summary_path);
    if (ret >= 0) {
        ff_mutex_lock(&lock);
        ret = claim(log, series, &wanted);
        ff_mutex_unlock(&lock);
    }
    ff_lfv_series_uninit(&wanted);
    return ret < 0 ? ret : start(log, series, ret);
}

void ff_lfv_hand_back_series(void *log, LFVSeries **pseries)
{
    LFVSeries *series = *pseries;

    if (!series)
        return;
    *pseries = NULL;
    ff_lfv_series_finish(log, series);
    ff_lfv_file_release(&series->stats_file);
    ff_lfv_file_release(&series->summary_file);
    ff_mutex_lock(&lock);
    series->options = NULL;
    prune();
    ff_mutex_unlock(&lock);
}
