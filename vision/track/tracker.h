/*
 * Identities that last from frame to frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_TRACKER_H
#define LFV_VISION_TRACK_TRACKER_H

#include "motion.h"
#include "sharing.h"
#include "swaps.h"

#define LFV_MAX_GAP    10000
#define LFV_MAX_COUNT  1024
#define LFV_MAX_TRACKS (1 << 17) /* beyond this, those that have been missing longest end early */

typedef struct LFVTrackParams {
    double max_distance;   ///< from an expected position, in pixels
    int max_gap;           ///< frames that a track may miss
    int motion;            ///< an LFVMotionOption
    int min_frames;        ///< sightings from which a track is reported
    int count;             ///< of objects, or of those in each arena; 0 if it is not known
    const LFVSwaps *swaps; ///< or NULL
} LFVTrackParams;

typedef struct LFVTrack {
    int64_t id;   ///< negative until it has been reported
    int64_t seen; ///< the frame of its last sighting
    LFVMotion motion;
    int arena; ///< its number, or 0

    /* With a count. */
    int64_t needed; ///< the last frame in which it was not hidden behind others
    LFVBody body;
} LFVTrack;

/** Starts zeroed. */
typedef struct LFVTracker {
    LFVTrack *tracks;
    int nb_tracks;
    int64_t next_id;
    int64_t frame;
    int w, h; ///< of the picture that the tracks are in
    LFVScene scene;

    /* With a count. */
    double typical_area; ///< of one object, or 0 before any is seen
    LFVObject *objects;  ///< of the last result

    /* With a count and arenas, each of which is tracked by itself. */
    struct LFVTracker **arenas; ///< by their numbers
    int nb_arenas;
} LFVTracker;

/**
 * Gives the objects of a frame their ids, and removes those that are too new to be reported.
 * Tracks follow a change of picture size. With a count, the result gets a list of the tracker's
 * own, in the order of the ids; a blob can only be shared if the result has its runs.
 * No track leaves its arena. With a count, the ids of arena n start at (n - 1) * count.
 * @param time in seconds, or NaN
 * @return 0, or -ENOMEM
 */
int lfv_tracker_update(LFVTracker *tracker, const LFVTrackParams *params, LFVResult *result,
                       int64_t frame, double time);

/** Forgets all tracks, and counts ids from 0 again. */
void lfv_tracker_reset(LFVTracker *tracker);

#endif /* LFV_VISION_TRACK_TRACKER_H */
