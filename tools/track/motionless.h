/*
 * Finds an animal in a video in which nothing moves.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_MOTIONLESS_H
#define LFV_TOOLS_TRACK_MOTIONLESS_H

#include "detection.h"

/** Paints it out of the background, which is the comparison's. Returns whether there is one. */
int remove_motionless(Picture *background, const Comparison *comparison);

#endif /* LFV_TOOLS_TRACK_MOTIONLESS_H */
