/*
 * Finds the wells of a plate in the background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_WELLS_H
#define LFV_TOOLS_TRACK_WELLS_H

#include "detection.h"

typedef struct Wells {
    Picture *labels; ///< of 16 bits: the number of each pixel's well, row by row from 1, or 0
    int count;
} Wells;

/** Several patches of one size, which hold the objects, and each always as many. Else it is all
 * zeros. */
Wells find_wells(const Comparison *comparison, const Blobs *blobs, const Body *body);

#endif /* LFV_TOOLS_TRACK_WELLS_H */
