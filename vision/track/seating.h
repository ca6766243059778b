/*
 * Which blob each of a known number of objects is in.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_SEATING_H
#define LFV_VISION_TRACK_SEATING_H

#include "tracker.h"

typedef struct LFVSeat {
    int blob;        ///< its index in the result, or -1
    int is_expected; ///< the track's motion has led there
    int is_needed;   ///< the blob is too large to do without it
} LFVSeat;

/**
 * Also brings the tracker's typical area up to date.
 * @param seats receives each track's
 * @return 0, or -ENOMEM
 */
int lfv_seat_tracks(LFVSeat *seats, LFVTracker *tracker, const LFVTrackParams *params,
                    const LFVResult *result);

#endif /* LFV_VISION_TRACK_SEATING_H */
