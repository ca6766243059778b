/*
 * Tracks of a known number of objects.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <stdlib.h>

#include "vision/region/roi.h"
#include "counted.h"
#include "seating.h"

/* What is in a blob. */
typedef struct Contents {
    int last_track;     ///< from which the others are chained, or -1
    int first, nb_runs; ///< in the list of runs by blob
} Contents;

typedef struct Frame {
    LFVTracker *tracker;
    const LFVResult *result;
    LFVSeat *seats;
    int *next_track; ///< in the same blob, or -1
    Contents *contents;
    LFVRun *runs;
} Frame;

static int make_tracks(LFVTracker *tracker, int count)
{
    free(tracker->tracks);
    free(tracker->objects);
    tracker->tracks = calloc(count, sizeof(*tracker->tracks));
    tracker->objects = calloc(count, sizeof(*tracker->objects));
    tracker->nb_tracks = tracker->tracks && tracker->objects ? count : 0;
    tracker->typical_area = 0;
    for (int j = 0; j < tracker->nb_tracks; j++)
        tracker->tracks[j].id = -1;
    return tracker->nb_tracks ? 0 : -ENOMEM;
}

static void list_contents(const Frame *f)
{
    const LFVResult *result = f->result;

    for (int k = 0; k < result->nb_runs; k++)
        f->contents[result->runs[k].owner].nb_runs++;
    for (int i = 0, end = 0; i < result->nb_objects; i++) {
        f->contents[i].first = end += f->contents[i].nb_runs;
        f->contents[i].last_track = -1;
    }
    for (int k = 0; k < result->nb_runs; k++)
        f->runs[--f->contents[result->runs[k].owner].first] = result->runs[k];
    for (int j = 0; j < f->tracker->nb_tracks; j++) {
        if (f->seats[j].blob >= 0) {
            f->next_track[j] = f->contents[f->seats[j].blob].last_track;
            f->contents[f->seats[j].blob].last_track = j;
        }
    }
}

static void hand_out_blob(const Frame *f, const LFVObject *blob, const Contents *contents)
{
    const LFVTracker *tracker = f->tracker;
    LFVSharer sharers[LFV_MAX_SHARERS];
    int count = 0;

    for (int j = contents->last_track; j >= 0; j = f->next_track[j]) {
        const LFVTrack *track = &tracker->tracks[j];

        tracker->objects[j] = *blob;
        sharers[count++] =
            (LFVSharer){ track->body, f->seats[j].is_expected,
                         lfv_motion_steady_forecast(&track->motion, &tracker->scene).place,
                         &tracker->objects[j] };
    }
    if (count < 2)
        return;
    lfv_share_blob(sharers, count, blob, f->runs + contents->first, contents->nb_runs,
                   tracker->typical_area);
    for (int i = 0; f->result->roi && i < count; i++) {
        LFVObject *o = sharers[i].share;

        o->region = o->area ? lfv_roi_region_at(f->result->roi, o->x, o->y) : 0;
    }
}

static void observe(LFVTracker *tracker, LFVTrack *track, const LFVSeat *seat, const LFVObject *o)
{
    /* A leap to where it was not expected says nothing of its speed. */
    if (!seat->is_expected)
        track->motion = (LFVMotion){ 0 };
    lfv_motion_observe(&track->motion, &tracker->scene, o);
    lfv_body_observe(&track->body, o);
    track->seen = tracker->frame;
    if (seat->is_needed)
        track->needed = tracker->frame;
}

static void hand_out_blobs(const Frame *f)
{
    LFVTracker *tracker = f->tracker;

    for (int j = 0; j < tracker->nb_tracks; j++)
        tracker->objects[j].area = 0;
    list_contents(f);
    for (int i = 0; i < f->result->nb_objects; i++)
        hand_out_blob(f, &f->result->objects[i], &f->contents[i]);
    for (int j = 0; j < tracker->nb_tracks; j++)
        if (tracker->objects[j].area)
            observe(tracker, &tracker->tracks[j], &f->seats[j], &tracker->objects[j]);
}

int lfv_follow_counted(LFVTracker *tracker, const LFVTrackParams *par, LFVResult *result)
{
    const Frame f = { .tracker = tracker,
                      .result = result,
                      .seats = calloc(par->count, sizeof(*f.seats)),
                      .next_track = calloc(par->count, sizeof(*f.next_track)),
                      .contents = calloc(result->nb_objects + 1, sizeof(*f.contents)),
                      .runs = calloc(result->nb_runs + 1, sizeof(*f.runs)) };
    int ret = f.seats && f.next_track && f.contents && f.runs ? 0 : -ENOMEM;

    if (ret >= 0 && (!tracker->objects || tracker->nb_tracks != par->count))
        ret = make_tracks(tracker, par->count);
    if (ret >= 0 && (ret = lfv_seat_tracks(f.seats, tracker, par, result)) >= 0) {
        hand_out_blobs(&f);
        result->objects = tracker->objects;
        result->nb_objects = par->count;
        result->runs = NULL;
        result->nb_runs = 0;
    }
    free(f.seats);
    free(f.next_track);
    free(f.contents);
    free(f.runs);
    return ret;
}
