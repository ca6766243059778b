/*
 * Takes animals that rest out of a background. One that stays in a place for half of the time is
 * part of the median: it is not seen there, and leaves a ghost when it goes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_RESTING_H
#define LFV_TOOLS_TRACK_RESTING_H

#include "detection.h"

#define MAX_LOOKALIKES 16

/** It starts zeroed, but for the first two members. */
typedef struct Resting {
    const Comparison *comparison;
    Picture *background; ///< the comparison's, to be mended
    int has_changed;     ///< so the comparison is out of date
    Picture *stirred;    ///< 1 where something in the background has given way at some time

    LFVPoint lookalikes[MAX_LOOKALIKES]; ///< things like the objects, which never stir
    int nb_lookalikes;
} Resting;

/** The level of each pixel that is least like the objects. */
Picture *extreme_of(const Sample *sample, int sign);

/** Where an animal has left at some time, the floor is known from that time. This comes first. */
void remove_those_that_leave(Resting *resting, double contrast);

/**
 * If all that moves is the legs or the edge of something larger, that is the animal. It is painted
 * over with the floor around it.
 */
void remove_owners_of(Resting *resting, const Blobs *movers, double contrast);

/**
 * Paints over what has stirred and is not much larger than a body. What only resembles one is
 * painted over where an animal is expected, and is listed elsewhere.
 * @param expected NULL, or not 0 in such places
 * @param factor   by which its area, contrast and elongation may differ from the body's
 */
void remove_those_like(Resting *resting, const Body *body, const Picture *expected, double factor);

void resting_free(Resting *resting);

#endif /* LFV_TOOLS_TRACK_RESTING_H */
