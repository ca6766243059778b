/*
 * Gives each arena a tracker of its own, and a result that has only its blobs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "vision/region/roi.h"
#include "each_arena.h"

/* Where the blobs and the runs of an arena are, in the lists by arena. */
typedef struct Share {
    int first_object, nb_objects;
    int first_run, nb_runs;
} Share;

typedef struct Sorted {
    Share *shares; ///< by the number of the arena
    LFVObject *objects;
    LFVRun *runs;
    int *places; ///< of each blob of the result, within its arena
} Sorted;

static void sort_by_arena(const Sorted *s, const LFVResult *result)
{
    const LFVRoi *roi = result->roi;
    Share next = { 0 };

    for (int i = 0; i < result->nb_objects; i++)
        s->places[i] = s->shares[result->objects[i].region].nb_objects++;
    for (int k = 0; k < result->nb_runs; k++)
        s->shares[result->objects[result->runs[k].owner].region].nb_runs++;
    for (int i = 0; i < roi->nb_regions; i++) {
        Share *share = &s->shares[roi->regions[i].number];

        share->first_object = next.first_object;
        next.first_object += share->nb_objects;
        share->first_run = next.first_run += share->nb_runs;
    }
    for (int i = 0; i < result->nb_objects; i++)
        s->objects[s->shares[result->objects[i].region].first_object + s->places[i]] =
            result->objects[i];
    for (int k = result->nb_runs - 1; k >= 0; k--) {
        LFVRun run = result->runs[k];
        Share *share = &s->shares[result->objects[run.owner].region];

        run.owner = s->places[run.owner];
        s->runs[--share->first_run] = run;
    }
}

static int make_trackers(LFVTracker *tracker, const LFVRoi *roi, int numbers, int count)
{
    if (numbers > tracker->nb_arenas) {
        LFVTracker **arenas = realloc(tracker->arenas, numbers * sizeof(LFVTracker *));

        if (!arenas)
            return -ENOMEM;
        memset(arenas + tracker->nb_arenas, 0,
               (numbers - tracker->nb_arenas) * sizeof(LFVTracker *));
        tracker->arenas = arenas;
        tracker->nb_arenas = numbers;
    }
    for (int i = 0; i < roi->nb_regions; i++) {
        const int number = roi->regions[i].number;

        if (tracker->arenas[number])
            continue;
        if (!(tracker->arenas[number] = calloc(1, sizeof(LFVTracker))))
            return -ENOMEM;
        tracker->arenas[number]->next_id = (int64_t)(number - 1) * count;
    }
    free(tracker->objects);
    tracker->objects = malloc((size_t)roi->nb_regions * count * sizeof(*tracker->objects));
    return tracker->objects ? 0 : -ENOMEM;
}

int lfv_track_each_arena(LFVTracker *tracker, const LFVTrackParams *par, LFVResult *result,
                         int64_t frame, double time)
{
    const LFVRoi *roi = result->roi;
    const int numbers = roi->regions[roi->nb_regions - 1].number + 1;
    const Sorted s = { .shares = calloc(numbers, sizeof(*s.shares)),
                       .objects = malloc((result->nb_objects + 1) * sizeof(*s.objects)),
                       .runs = malloc((result->nb_runs + 1) * sizeof(*s.runs)),
                       .places = malloc((result->nb_objects + 1) * sizeof(*s.places)) };
    int ret = s.shares && s.objects && s.runs && s.places
                  ? make_trackers(tracker, roi, numbers, par->count)
                  : -ENOMEM;
    int count = 0;

    if (ret >= 0)
        sort_by_arena(&s, result);
    for (int i = 0; ret >= 0 && i < roi->nb_regions; i++) {
        const int number = roi->regions[i].number;
        const Share *share = &s.shares[number];
        LFVResult own = { .w = result->w,
                          .h = result->h,
                          .objects = s.objects + share->first_object,
                          .nb_objects = share->nb_objects,
                          .runs = result->runs ? s.runs + share->first_run : NULL,
                          .nb_runs = share->nb_runs };

        ret = lfv_tracker_update(tracker->arenas[number], par, &own, frame, time);
        for (int k = 0; ret >= 0 && k < own.nb_objects; k++) {
            tracker->objects[count] = own.objects[k];
            tracker->objects[count++].region = number;
        }
    }
    result->objects = tracker->objects;
    result->nb_objects = count;
    result->runs = NULL;
    result->nb_runs = 0;
    result->tracked = 1;
    free(s.shares);
    free(s.objects);
    free(s.runs);
    free(s.places);
    return ret;
}
