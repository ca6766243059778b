/*
 * Which object continues which track.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_TRACK_LINKING_H
#define LFV_VISION_TRACK_LINKING_H

#include "tracker.h"

/**
 * @param match receives, for each track, the index of its object or -1
 * @return 0, or -ENOMEM
 */
int lfv_link_objects(int *match, const LFVTracker *tracker, const LFVResult *result);

#endif /* LFV_VISION_TRACK_LINKING_H */
