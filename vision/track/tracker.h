/*
 * Identities that last from frame to frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_TRACKER_H
#define LFV_VISION_TRACK_TRACKER_H

#include "vision/base/result.h"

#define LFV_MAX_GAP 10000

typedef struct LFVTrackParams {
    double max_distance; ///< from the predicted position, in pixels
    int max_gap;         ///< frames that a track may miss
} LFVTrackParams;

/** Starts zeroed. */
typedef struct LFVTracker {
    struct LFVTrack *tracks;
    int nb_tracks;
    int64_t next_id;
    int w, h; ///< of the picture that the tracks are in
} LFVTracker;

/**
 * Gives the objects of frame number frame their ids. Tracks follow a change of picture size.
 * @return 0, or -ENOMEM
 */
int lfv_tracker_update(LFVTracker *tracker, const LFVTrackParams *params, LFVResult *result,
                       int64_t frame);

/** Forgets all tracks, and counts ids from 0 again. */
void lfv_tracker_reset(LFVTracker *tracker);

#endif /* LFV_VISION_TRACK_TRACKER_H */
