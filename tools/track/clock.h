/*
 * Finds the clock or the counter that many cameras burn into the picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_CLOCK_H
#define LFV_TOOLS_TRACK_CLOCK_H

#include "sampling.h"

#define MAX_CLOCKS 2 /* one near the top, and one near the bottom */

/** Returns how many there are, and sets the box of each. @param median of the sample */
int find_clocks(Rectangle *boxes, const Sample *sample, const Picture *median);

#endif /* LFV_TOOLS_TRACK_CLOCK_H */
