/*
 * The summary of a run. The time from one sighting to the next counts for the region in which it
 * starts, and so does a step that ends it. Where it reaches into several bins, they share both.
 *
 * The regions of a centroid may be zones, between which one animal moves. So while such a region is
 * empty, no time is spent in it, and the visit is over.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"

#include "vision/region/roi.h"
#include "vision/track/nearest.h"
#include "summary.h"

/* A stretch without a step counts as still if it lasts this many seconds. */
#define MIN_STILL 1
/* What falls short of a limit or of a bin by no more than this has only been rounded. */
#define ROUNDING 1e-9

typedef struct LFVPath {
    LFVSummaryRow *row; ///< the one that was used last; NULL until the path has begun
    int region;
    int64_t seen; ///< the frame of the last sighting, counted from 1; or 0
    double time;  ///< of that sighting

    LFVPoint anchor; ///< where the last step ended
    double anchor_time;
    LFVSummaryRow *resting; ///< the rows that have resting_seconds

    LFVSummaryRow *visit; ///< in which the present visit began, until that counts as an entry
    double visit_time;
} LFVPath;

/* A frame on its way into the summary. */
typedef struct Update {
    void *log;
    LFVSummary *summary;
    const LFVSummaryOptions *options;
    double time;
    int has_zones;    ///< the objects are the regions of a centroid
    int is_zoned;     ///< as in LFVMoment
    int are_expected; ///< the objects are there from the first frame to the last, seen or not
} Update;

/* What is to be shared among the rows of a stretch of time. */
typedef struct Stretch {
    double from, to;
    int is_spent, is_unseen, is_resting;
    double distance;
} Stretch;

static int is_too_much(const Update *u)
{
    av_log(u->log, AV_LOG_ERROR,
           "summary_file: there would be more than %d ids or rows. Raise min_frames, min_area or "
           "summary_bin.\n",
           LFV_MAX_SUMMARY_ROWS);
    return AVERROR(ERANGE);
}

static int find_path(const Update *u, LFVPath **path, LFVPaths *paths, int64_t index)
{
    if (index >= LFV_MAX_SUMMARY_ROWS)
        return is_too_much(u);
    if (index >= paths->count) {
        LFVPath *list = av_fast_realloc(paths->list, &paths->size, (index + 1) * sizeof(*list));

        if (!list)
            return AVERROR(ENOMEM);
        memset(list + paths->count, 0, (index + 1 - paths->count) * sizeof(*list));
        paths->list = list;
        paths->count = (int)index + 1;
    }
    *path = &paths->list[index];
    return 0;
}

static int compare_rows(const void *a, const void *b)
{
    const LFVSummaryRow *p = a, *q = b;

    return p->id != q->id           ? FFDIFFSIGN(p->id, q->id)
           : p->region != q->region ? FFDIFFSIGN(p->region, q->region)
                                    : FFDIFFSIGN(p->bin, q->bin);
}

/* Sets path->row to that of its region in this bin. */
static int find_row(const Update *u, LFVPath *path, int id, int64_t bin)
{
    const LFVSummaryRow key = { id, path->region, bin, .first_time = NAN, .last_time = NAN };
    LFVSummaryRow *row = path->row;
    struct AVTreeNode *node;

    if (!row || compare_rows(row, &key))
        row = av_tree_find(u->summary->rows, (void *)&key, compare_rows, NULL);
    if (!row) {
        if (u->summary->nb_rows == LFV_MAX_SUMMARY_ROWS)
            return is_too_much(u);
        if (!(row = av_memdup(&key, sizeof(key))) || !(node = av_tree_node_alloc())) {
            av_free(row);
            return AVERROR(ENOMEM);
        }
        av_tree_insert(&u->summary->rows, row, compare_rows, &node);
        u->summary->nb_rows++;
    }
    path->row = row;
    return 0;
}

static int64_t bin_at(const Update *u, double time)
{
    return u->options->bin ? (int64_t)floor(time / u->options->bin + ROUNDING) : 0;
}

static void add_to_row(LFVPath *path, const Stretch *stretch, double seconds, double distance)
{
    LFVSummaryRow *row = path->row;

    row->seconds += stretch->is_spent ? seconds : 0;
    row->unseen_seconds += stretch->is_unseen ? seconds : 0;
    row->distance += distance;
    row->distance_away += stretch->is_spent ? 0 : distance;
    if (stretch->is_resting && seconds > 0) {
        if (!row->resting_seconds) {
            row->next_resting = path->resting;
            path->resting = row;
        }
        row->resting_seconds += seconds;
    }
}

static int add_stretch(const Update *u, LFVPath *path, int id, Stretch stretch)
{
    /* A time that is unknown, or goes back, makes the duration unknown. */
    const double seconds = stretch.to >= stretch.from ? stretch.to - stretch.from : NAN;
    const int64_t first = bin_at(u, stretch.from), last = bin_at(u, stretch.to);

    for (int64_t bin = first; bin <= last; bin++) {
        const double from = bin > first ? (double)bin * u->options->bin : stretch.from;
        const double to = bin < last ? (double)(bin + 1) * u->options->bin : stretch.to;
        int ret;

        /* A stretch that ends just as a bin begins has no part in that bin. */
        if (bin > first && to - from < ROUNDING * u->options->bin)
            break;
        if ((ret = find_row(u, path, id, bin)) < 0)
            return ret;
        if (first == last)
            add_to_row(path, &stretch, seconds, stretch.distance);
        else
            add_to_row(path, &stretch, to - from, stretch.distance * (to - from) / seconds);
    }
    return 0;
}

static void settle_rest(LFVPath *path, int was_still)
{
    for (; path->resting; path->resting = path->resting->next_resting) {
        path->resting->still_seconds += was_still ? path->resting->resting_seconds : 0;
        path->resting->resting_seconds = 0;
    }
}

static void count_visit(const Update *u, LFVPath *path)
{
    if (path->visit && !(u->time - path->visit_time < u->options->min_stay - ROUNDING)) {
        path->visit->entries++;
        path->visit = NULL;
    }
}

/* From the last sighting to this one. A gap between them is one straight step. */
static int move_to(const Update *u, LFVPath *path, int id, LFVPoint place, int has_been_away)
{
    const double length = sqrt(lfv_squared_distance(path->anchor, place));
    const int is_step = length > 0 && length >= u->options->min_step - ROUNDING;
    const Stretch way = { path->time, u->time, .is_spent = !has_been_away,
                          .is_resting = !is_step && !has_been_away,
                          .distance = is_step ? length : 0 };
    int ret = add_stretch(u, path, id, way);

    /* The gap of an object that is expected has been counted frame by frame. */
    if (ret >= 0 && !u->are_expected && path->seen < u->summary->frames - 1)
        ret = add_stretch(u, path, id,
                          (Stretch){ path->time, u->summary->last_time, .is_unseen = 1 });
    if (is_step)
        path->anchor = place;
    if (!way.is_resting)
        path->anchor_time = u->time;
    if (!way.is_resting || u->time - path->anchor_time >= MIN_STILL - ROUNDING)
        settle_rest(path, way.is_resting);
    return ret;
}

/* An object that is expected has been unseen until now. */
static int begin_path(const Update *u, LFVPath *path, const LFVObject *o, LFVPoint place)
{
    const double since = path->row ? u->summary->last_time : u->summary->first_time;

    path->region = o->region;
    path->anchor = place;
    path->anchor_time = u->time;
    if (!u->are_expected || u->summary->frames == 1)
        return 0;
    return add_stretch(u, path, (int)o->id, (Stretch){ since, u->time, .is_unseen = 1 });
}

static int add_sighting(const Update *u, const LFVObject *o, LFVPoint place)
{
    LFVPath *path;
    int is_new_visit, has_been_away, ret = find_path(u, &path, &u->summary->objects, o->id);

    if (ret < 0)
        return ret;
    has_been_away = u->has_zones && path->seen < u->summary->frames - 1;
    is_new_visit = !path->seen || has_been_away || path->region != o->region;
    ret = path->seen ? move_to(u, path, (int)o->id, place, has_been_away)
                     : begin_path(u, path, o, place);
    path->region = o->region;
    if (ret < 0 || (ret = find_row(u, path, (int)o->id, bin_at(u, u->time))) < 0)
        return ret;
    if (!path->row->frames++)
        path->row->first_time = u->time;
    path->row->last_time = path->time = u->time;
    path->seen = u->summary->frames;
    count_visit(u, path);
    if (is_new_visit) {
        path->visit = path->row;
        path->visit_time = u->time;
        count_visit(u, path);
    }
    return 0;
}

/* Counts the time since the last frame as unseen, unless the object has been seen in this one. */
static int expect(const Update *u, LFVPaths *paths, int64_t index, int region)
{
    const int id = paths == &u->summary->arenas ? LFV_NO_ID : (int)index;
    LFVPath *path;
    int ret = find_path(u, &path, paths, index);

    if (ret < 0 || path->seen == u->summary->frames || (id == LFV_NO_ID && path->seen))
        return ret;
    if (!path->seen)
        path->region = region;
    if (u->has_zones) {
        count_visit(u, path);
        path->visit = NULL;
    }
    ret = add_stretch(u, path, id, (Stretch){ u->summary->last_time, u->time, .is_unseen = 1 });
    return ret < 0 ? ret : find_row(u, path, id, bin_at(u, u->time));
}

static int expect_in_region(const Update *u, int region, int count)
{
    int ret = 0;

    if (u->has_zones)
        return expect(u, &u->summary->objects, region, region);
    if (!count)
        return u->is_zoned ? 0 : expect(u, &u->summary->arenas, region, region);
    for (int i = 0; ret >= 0 && i < count; i++)
        ret = expect(u, &u->summary->objects, (int64_t)(region - 1) * count + i,
                     u->is_zoned ? 0 : region);
    return ret;
}

static int expect_all(const Update *u, const LFVResult *result, int count)
{
    LFVPaths *objects = &u->summary->objects;
    int ret = 0;

    if (u->has_zones || result->has_arenas)
        for (int i = 0; ret >= 0 && i < result->roi->nb_regions; i++)
            ret = expect_in_region(u, result->roi->regions[i].number, count);
    else if (result->kind == LFV_KIND_CENTROID)
        ret = expect(u, objects, 0, 0);
    else if (count)
        for (int id = 0; ret >= 0 && id < objects->count; id++)
            ret = objects->list[id].seen ? expect(u, objects, id, 0) : 0;
    return ret;
}

static int check_bins(const Update *u)
{
    const LFVSummary *summary = u->summary;
    const double bin = u->options->bin;

    if (bin && (summary->is_untimed || !(u->time >= summary->last_time))) {
        av_log(u->log, AV_LOG_ERROR,
               "summary_bin needs a frame rate, and timestamps that rise. Give decode the option "
               "rate.\n");
        return AVERROR(EINVAL);
    }
    if (bin &&
        (u->time - summary->first_time > bin * LFV_MAX_SUMMARY_ROWS || fabs(u->time) > bin * 1e15))
        return is_too_much(u);
    return 0;
}

int ff_lfv_summary_add(void *log, LFVSummary *summary, const LFVSummaryOptions *options,
                       const LFVResult *result, LFVMoment moment)
{
    const int is_centroid = result->kind == LFV_KIND_CENTROID;
    const Update u = { log,
                       summary,
                       options,
                       moment.time,
                       .has_zones = is_centroid && result->has_regions,
                       .is_zoned = moment.is_zoned,
                       .are_expected = is_centroid || moment.count };
    int ret;

    if (!summary->frames++) {
        summary->first_time = summary->last_time = moment.time;
        summary->w = result->w * moment.aspect;
        summary->h = result->h;
    }
    ret = check_bins(&u);
    for (int i = 0; ret >= 0 && i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];
        LFVPath *arena;

        ret = add_sighting(&u, o,
                           (LFVPoint){ (o->x + 0.5) * (summary->w / result->w),
                                       (o->y + 0.5) * (summary->h / result->h) });
        if (ret >= 0 && result->has_arenas && !u.is_zoned &&
            (ret = find_path(&u, &arena, &summary->arenas, o->region)) >= 0)
            arena->seen = summary->frames;
    }
    if (ret >= 0)
        ret = expect_all(&u, result, moment.count);
    summary->last_time = moment.time;
    return ret;
}

int ff_lfv_summary_row_is_void(const LFVSummary *summary, const LFVSummaryRow *row)
{
    return row->id == LFV_NO_ID && summary->arenas.list[row->region].seen;
}

static int free_row(void *unused, void *row)
{
    av_free(row);
    return 0;
}

void ff_lfv_summary_reset(LFVSummary *summary)
{
    av_tree_enumerate(summary->rows, NULL, NULL, free_row);
    av_tree_destroy(summary->rows);
    av_free(summary->objects.list);
    av_free(summary->arenas.list);
    *summary = (LFVSummary){ 0 };
}
