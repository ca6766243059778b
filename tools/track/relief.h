/*
 * What stands out from the floor in a background, and how it is painted over.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_RELIEF_H
#define LFV_TOOLS_TRACK_RELIEF_H

#include "detection.h"

/** The pixels around a blob, in which its edge fades. */
#define MARGIN 3

/** It starts zeroed, but for the floor, which it then owns. */
typedef struct Relief {
    Picture *floor;
    Picture *height; ///< of the background above the floor
    LFVTask *finder; ///< its result has the objects of the blobs
    Blobs blobs;
    uint8_t *is_chosen; ///< for each blob
} Relief;

/** No animal is taken to be wider than this. */
static inline int largest_width(const Picture *picture)
{
    return FFMIN(picture->spec.w, picture->spec.h) / 5;
}

/** A comparison's background without all that has its sign and is narrower than a square. */
Picture *floor_of(const Comparison *comparison, double side);

/** Finds the blobs, with their tails and wings, of things that have this contrast. None is chosen.
 */
void relief_find(Relief *relief, const Comparison *comparison, double contrast);
void relief_free(Relief *relief);

/** Whether a blob is small, long, and has more bulk at one end. Dishes, lamps and marks are
 * symmetrical. */
int relief_has_animal_shape(const Relief *relief, int index);

/** Chooses the blobs that have a pixel which is not 0 in the mask, and no others. */
void relief_choose_touched(const Relief *relief, const Picture *mask);

/**
 * Copies the chosen blobs and their margins from a picture, or without one sets them to 1.
 * @return whether any is chosen
 */
int relief_paint(Picture *canvas, const Picture *from, const Relief *relief);

#endif /* LFV_TOOLS_TRACK_RELIEF_H */
