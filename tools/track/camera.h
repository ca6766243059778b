/*
 * Notices a camera or a stage that moves.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_CAMERA_H
#define LFV_TOOLS_TRACK_CAMERA_H

#include "sampling.h"

/**
 * Whether the edges of the background are out of place, all over several pictures of the sample.
 * @param least_edge the smallest step in levels that counts as an edge
 */
int camera_moves(const Sample *sample, const Picture *background, Rectangle roi, int least_edge);

#endif /* LFV_TOOLS_TRACK_CAMERA_H */
