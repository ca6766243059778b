/*
 * Identities that last from frame to frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>

#include "hungarian.h"
#include "tracker.h"

typedef struct LFVTrack {
    int64_t id;
    int64_t seen; ///< the frame of position
    LFVPoint position;
    LFVPoint velocity; ///< a frame, between the last two sightings
} LFVTrack;

/* Drops the tracks that have missed too many frames, and brings the rest to this picture's size. */
static void carry_over(LFVTracker *tracker, const LFVResult *result, int64_t oldest)
{
    int kept = 0;

    for (int j = 0; j < tracker->nb_tracks; j++) {
        LFVTrack t = tracker->tracks[j];

        if (tracker->w != result->w || tracker->h != result->h) {
            double sx = (double)result->w / tracker->w, sy = (double)result->h / tracker->h;

            t.position =
                (LFVPoint){ (t.position.x + 0.5) * sx - 0.5, (t.position.y + 0.5) * sy - 0.5 };
            t.velocity = (LFVPoint){ t.velocity.x * sx, t.velocity.y * sy };
        }
        if (t.seen >= oldest)
            tracker->tracks[kept++] = t;
    }
    tracker->nb_tracks = kept;
    tracker->w = result->w;
    tracker->h = result->h;
}

static void adopt(LFVTracker *tracker, LFVObject *object, int match, int64_t frame)
{
    LFVTrack *t = &tracker->tracks[match < 0 ? tracker->nb_tracks++ : match];

    if (match < 0) {
        *t = (LFVTrack){ .id = tracker->next_id++ };
    } else {
        double frames = (double)(frame - t->seen);

        t->velocity.x = (object->x - t->position.x) / frames;
        t->velocity.y = (object->y - t->position.y) / frames;
    }
    t->position = (LFVPoint){ object->x, object->y };
    t->seen = frame;
    object->id = t->id;
}

int lfv_tracker_update(LFVTracker *tracker, const LFVTrackParams *par, LFVResult *result,
                       int64_t frame)
{
    int n = result->nb_objects, *match, ret = -ENOMEM;
    LFVPoint *points;
    LFVTrack *tracks;

    result->tracked = 1;
    carry_over(tracker, result, frame - 1 - par->max_gap);
    if (n < 1)
        return 0;
    tracks = realloc(tracker->tracks, (tracker->nb_tracks + n) * sizeof(*tracks));
    if (!tracks)
        return ret;
    tracker->tracks = tracks;
    points = calloc(n + tracker->nb_tracks, sizeof(*points));
    match = calloc(n, sizeof(*match));
    if (points && match) {
        for (int i = 0; i < n; i++)
            points[i] = (LFVPoint){ result->objects[i].x, result->objects[i].y };
        for (int j = 0; j < tracker->nb_tracks; j++) {
            double frames = (double)(frame - tracks[j].seen);

            points[n + j].x = tracks[j].position.x + tracks[j].velocity.x * frames;
            points[n + j].y = tracks[j].position.y + tracks[j].velocity.y * frames;
        }
        ret = lfv_match(match, points, n, points + n, tracker->nb_tracks, par->max_distance);
        for (int i = 0; i < n && ret >= 0; i++)
            adopt(tracker, &result->objects[i], match[i], frame);
    }
    free(points);
    free(match);
    return ret;
}

void lfv_tracker_reset(LFVTracker *tracker)
{
    free(tracker->tracks);
    *tracker = (LFVTracker){ 0 };
}
