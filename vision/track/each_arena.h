/*
 * Tracks a known number of objects in each arena.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_EACH_ARENA_H
#define LFV_VISION_TRACK_EACH_ARENA_H

#include "tracker.h"

/** As lfv_tracker_update(), for a count and a result that has arenas. */
int lfv_track_each_arena(LFVTracker *tracker, const LFVTrackParams *params, LFVResult *result,
                         int64_t frame, double time);

#endif /* LFV_VISION_TRACK_EACH_ARENA_H */
