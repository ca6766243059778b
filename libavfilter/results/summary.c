/*
 * The summary of a run. A step from one sighting to the next counts, with its time and its length,
 * for the region in which it starts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "vision/track/nearest.h"
#include "fields.h"
#include "summary.h"

static const char header[] = "id,region,first_time,last_time,frames,seconds,distance,mean_speed\n";

/* All of one object's visits to one region. */
typedef struct Stay {
    struct Stay *next; ///< in the order of the regions
    int region;
    int64_t frames;
    double first_time, last_time;
    double seconds, distance;
} Stay;

typedef struct LFVPath {
    Stay *stays;
    /* The last sighting, if there is a stay. */
    Stay *stay;
    int64_t frame;
    LFVPoint place;
} LFVPath;

static LFVPath *path_of(LFVSummary *summary, int id)
{
    if (id >= summary->nb_paths) {
        LFVPath *paths =
            av_fast_realloc(summary->paths, &summary->paths_size, (id + 1) * sizeof(*paths));

        if (!paths)
            return NULL;
        memset(paths + summary->nb_paths, 0, (id + 1 - summary->nb_paths) * sizeof(*paths));
        summary->paths = paths;
        summary->nb_paths = id + 1;
    }
    return &summary->paths[id];
}

static Stay *stay_in(LFVPath *path, int region, double time)
{
    Stay **link = &path->stays, *stay;

    if (path->stay && path->stay->region == region)
        return path->stay;
    while (*link && (*link)->region < region)
        link = &(*link)->next;
    if (*link && (*link)->region == region)
        return *link;
    if ((stay = av_malloc(sizeof(*stay)))) {
        *stay = (Stay){ .next = *link, .region = region, .first_time = time };
        *link = stay;
    }
    return stay;
}

int ff_lfv_summary_add(void *log, LFVSummary *summary, const LFVResult *result, int64_t frame,
                       double time, int max_gap)
{
    if (summary->w != result->w || summary->h != result->h)
        summary->since = frame;
    summary->w = result->w;
    summary->h = result->h;
    for (const LFVObject *o = result->objects; o < result->objects + result->nb_objects; o++) {
        const LFVPoint place = { o->x, o->y };
        LFVPath *path;
        Stay *stay;

        if (o->id >= LFV_MAX_SUMMARY_IDS) {
            av_log(log, AV_LOG_ERROR,
                   "summary_file: there are more than %d ids. Raise min_frames or min_area.\n",
                   LFV_MAX_SUMMARY_IDS);
            return AVERROR(ERANGE);
        }
        if (!(path = path_of(summary, (int)o->id)) || !(stay = stay_in(path, o->region, time)))
            return AVERROR(ENOMEM);
        if (path->stay && path->frame >= LFV_MAX(summary->since, frame - 1 - max_gap)) {
            path->stay->distance += sqrt(lfv_squared_distance(path->place, place));
            /* A time that is unknown, or goes back, makes the duration unknown. */
            path->stay->seconds +=
                time >= path->stay->last_time ? time - path->stay->last_time : NAN;
        }
        stay->frames++;
        stay->last_time = time;
        *path = (LFVPath){ path->stays, stay, frame, place };
    }
    return 0;
}

static void print_number(AVBPrint *text, double value, int decimals)
{
    LFVField field = { 0 };

    if (isfinite(value))
        ff_lfv_print_fixed(&field, value, decimals);
    av_bprintf(text, ",%s", field.text);
}

void ff_lfv_summary_print_header(AVBPrint *text)
{
    av_bprintf(text, "%s", header);
}

int ff_lfv_is_summary_text(const char *head)
{
    return av_strstart(head, header, NULL);
}

void ff_lfv_summary_print_rows(AVBPrint *text, const LFVSummary *summary, double scale)
{
    /* A pixel may be a micron, and the unit a metre. */
    int decimals = 4;

    while (20 * scale * pow(10, decimals - 4) < 1)
        decimals++;
    for (int id = 0; id < summary->nb_paths; id++) {
        for (const Stay *stay = summary->paths[id].stays; stay; stay = stay->next) {
            const double seconds = summary->is_untimed ? NAN : stay->seconds;

            av_bprintf(text, "%d,%d", id, stay->region);
            print_number(text, stay->first_time, 6);
            print_number(text, stay->last_time, 6);
            av_bprintf(text, ",%" PRId64, stay->frames);
            print_number(text, seconds, 6);
            print_number(text, scale * stay->distance, decimals);
            print_number(text, seconds > 0 ? scale * stay->distance / seconds : NAN, decimals);
            av_bprintf(text, "\n");
        }
    }
}

void ff_lfv_summary_reset(LFVSummary *summary)
{
    for (int id = 0; id < summary->nb_paths; id++) {
        for (Stay *stay = summary->paths[id].stays, *next; stay; stay = next) {
            next = stay->next;
            av_free(stay);
        }
    }
    av_free(summary->paths);
    *summary = (LFVSummary){ 0 };
}
