/*
 * With no movement to go by, an animal must have an animal's shape, and be next to all that stands
 * out from the floor.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "motionless.h"
#include "relief.h"

#define LEAST_SHARE    0.7 /* of all that stands out */
#define LEAST_CONTRAST 8   /* times the threshold of the noise */

/* Returns whether they are most of what stands out. */
static int choose_animals(const Relief *relief)
{
    const Blob *blobs = relief->blobs.list;
    double largest = 0, all = 0, chosen = 0;

    for (int i = 0; i < relief->blobs.count; i++)
        largest = fmax(largest, blobs[i].excess);
    for (int i = 0; i < relief->blobs.count; i++) {
        relief->is_chosen[i] = blobs[i].excess > largest / 3 && relief_has_animal_shape(relief, i);
        all += blobs[i].excess;
        chosen += relief->is_chosen[i] * blobs[i].excess;
    }
    return chosen > LEAST_SHARE * all;
}

int remove_motionless(Picture *background, const Comparison *c)
{
    Relief relief = { floor_of(c, largest_width(background)) };
    int contrast, is_found;

    relief.height = difference_of(background, relief.floor, c->sign);
    relief_find(&relief, c, contrast = highest_in(relief.height, c->roi));
    is_found = contrast >= LEAST_CONTRAST * c->noise && choose_animals(&relief) &&
               relief_paint(background, relief.floor, &relief);
    relief_free(&relief);
    return is_found;
}
