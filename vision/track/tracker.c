/*
 * The life of tracks: they start, are reported, go missing and end.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>

#include "counted.h"
#include "each_arena.h"
#include "linking.h"

static void follow_size(LFVTracker *tracker, const LFVResult *result)
{
    for (int j = 0; j < tracker->nb_tracks; j++) {
        lfv_motion_scale(&tracker->tracks[j].motion, (double)result->w / tracker->w,
                         (double)result->h / tracker->h);
        tracker->tracks[j].body = (LFVBody){ 0 };
    }
    tracker->typical_area = 0;
    tracker->w = result->w;
    tracker->h = result->h;
}

static void begin_frame(LFVTracker *tracker, const LFVTrackParams *par, const LFVResult *result,
                        int64_t frame, double time)
{
    tracker->scene.motion = par->motion;
    tracker->scene.max_distance = par->max_distance;
    lfv_scene_advance(&tracker->scene, time, LFV_MAX(frame - tracker->frame, 1));
    if (tracker->w != result->w || tracker->h != result->h)
        follow_size(tracker, result);
    tracker->frame = frame;
}

/*
 * The new list has a track for each object, and then the missing ones as they were. So it is always
 * in the order of the last sightings, and those that end are at its end.
 */
static void continue_tracks(LFVTracker *tracker, LFVTrack *tracks, const int *match,
                            const LFVResult *result)
{
    int count = result->nb_objects;

    for (int i = 0; i < result->nb_objects; i++)
        tracks[i].motion.sightings = 0;
    for (int j = 0; j < tracker->nb_tracks; j++)
        tracks[match[j] >= 0 ? match[j] : count++] = tracker->tracks[j];
    for (int i = 0; i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];

        if (!tracks[i].motion.sightings)
            tracks[i] = (LFVTrack){ .id = -1 };
        lfv_motion_observe(&tracks[i].motion, &tracker->scene, o);
        tracks[i].seen = tracker->frame;
        tracks[i].arena = lfv_arena_of(result, o);
    }
    free(tracker->tracks);
    tracker->tracks = tracks;
    tracker->nb_tracks = LFV_MIN(count, LFV_MAX_TRACKS);
}

static int follow_objects(LFVTracker *tracker, const LFVTrackParams *par, const LFVResult *result)
{
    LFVTrack *tracks = malloc((tracker->nb_tracks + result->nb_objects + 1) * sizeof(*tracks));
    int *match = calloc(tracker->nb_tracks + 1, sizeof(*match)), ret = -ENOMEM;

    while (tracker->nb_tracks &&
           tracker->tracks[tracker->nb_tracks - 1].seen < tracker->frame - 1 - par->max_gap)
        tracker->nb_tracks--;
    if (tracks && match && (ret = lfv_link_objects(match, tracker, result)) >= 0)
        continue_tracks(tracker, tracks, match, result);
    else
        free(tracks);
    free(match);
    return ret;
}

static int by_id(const void *a, const void *b)
{
    const int64_t p = ((const LFVObject *)a)->id, q = ((const LFVObject *)b)->id;

    return (p > q) - (p < q);
}

/* Object i is that of track i. */
static void report(LFVTracker *tracker, const LFVTrackParams *par, LFVResult *result)
{
    int count = 0;

    for (int i = 0; i < result->nb_objects; i++) {
        LFVTrack *track = &tracker->tracks[i];

        if (!track->motion.sightings || track->seen != tracker->frame)
            continue;
        if (track->id < 0 && track->motion.sightings >= par->min_frames)
            track->id = tracker->next_id++;
        if (count < i)
            result->objects[count] = result->objects[i];
        result->objects[count].id = track->id;
        count += track->id >= 0;
    }
    result->nb_objects = count;
    result->tracked = 1;
}

static int track_in_one_arena(LFVTracker *tracker, const LFVTrackParams *par, LFVResult *result,
                              int64_t frame, double time)
{
    int ret;

    begin_frame(tracker, par, result, frame, time);
    ret = par->count ? lfv_follow_counted(tracker, par, result)
                     : follow_objects(tracker, par, result);
    if (ret >= 0)
        report(tracker, par, result);
    return ret;
}

int lfv_tracker_update(LFVTracker *tracker, const LFVTrackParams *par, LFVResult *result,
                       int64_t frame, double time)
{
    LFVTrackParams uncorrected = *par;
    int ret;

    uncorrected.swaps = NULL;
    ret = par->count && result->has_arenas
              ? lfv_track_each_arena(tracker, &uncorrected, result, frame, time)
              : track_in_one_arena(tracker, par, result, frame, time);
    if (ret >= 0 && par->swaps)
        lfv_swaps_apply(par->swaps, result, frame);
    if (ret >= 0 && par->count)
        qsort(result->objects, result->nb_objects, sizeof(*result->objects), by_id);
    return ret;
}

void lfv_tracker_reset(LFVTracker *tracker)
{
    for (int i = 0; i < tracker->nb_arenas; i++) {
        if (tracker->arenas[i])
            lfv_tracker_reset(tracker->arenas[i]);
        free(tracker->arenas[i]);
    }
    free(tracker->arenas);
    free(tracker->tracks);
    free(tracker->objects);
    *tracker = (LFVTracker){ 0 };
}
