/*
 * Tracks of a known number of objects, which never end, and may share a blob.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_COUNTED_H
#define LFV_VISION_TRACK_COUNTED_H

#include "tracker.h"

/**
 * Puts the tracks' objects in place of the result's blobs. Object i is that of track i, and has no
 * area if it is missing. The tracker owns them.
 * @return 0, or -ENOMEM
 */
int lfv_follow_counted(LFVTracker *tracker, const LFVTrackParams *params, LFVResult *result);

#endif /* LFV_VISION_TRACK_COUNTED_H */
