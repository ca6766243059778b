/*
 * How many objects there are.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_COUNTING_H
#define LFV_TOOLS_TRACK_COUNTING_H

#include "detection.h"

typedef struct Count {
    int count;     ///< the likeliest number in each arena
    double share;  ///< of the pictures that agree with it, over all arenas that are in use
    int is_plain;  ///< nearly every picture has just that many blobs, or that much area
    int is_steady; ///< there are seldom more, and often that many
    int nb_in_use; ///< arenas that often have an object
} Count;

/** The number of the arena in which a blob lies, or 0. @param arenas NULL makes the picture arena 1
 */
int arena_of(const Blob *blob, const Picture *arenas);

Count count_objects(const Blobs *blobs, const Body *body, int nb_pictures, const Picture *arenas,
                    int nb_arenas);

/** Whether large things reach in from the border, and the objects keep away from it. */
int has_hands(const Blobs *blobs, const Body *body, int nb_pictures);

/** A picture that is 1 in the box around all objects. */
Picture *find_range_of_crowd(const Blobs *blobs, const Body *body, const Picture *model);

/** A picture that is 1 in each arena that is mostly without an object. */
Picture *find_empty_arenas(const Blobs *blobs, const Body *body, int nb_pictures,
                           const Picture *arenas, int nb_arenas);

#endif /* LFV_TOOLS_TRACK_COUNTING_H */
