/*
 * Follows the plainest small thing of each picture through the sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/track/nearest.h"
#include "specks.h"

static void offer(const Blob **plainest, const Blob *blob)
{
    if (blob->realness > 0.5 && !blob->touches_border &&
        (!plainest[blob->picture] || blob->excess > plainest[blob->picture]->excess))
        plainest[blob->picture] = blob;
}

/* The median peak and length of those that are elsewhere somewhat earlier, if this share of
 * all is. */
static Blob typical_traveller(const Blob *const *plainest, int nb_pictures, double share)
{
    double peaks[MAX_SAMPLE_SIZE], lengths[MAX_SAMPLE_SIZE];
    const int lag = (nb_pictures + 7) / 8;
    int count = 0;

    for (int i = lag; i < nb_pictures; i++) {
        if (!plainest[i - lag] || !plainest[i] ||
            lfv_squared_distance(plainest[i - lag]->at, plainest[i]->at) < plainest[i]->area)
            continue;
        peaks[count] = plainest[i]->peak;
        lengths[count++] = plainest[i]->length;
    }
    count = count >= share * (nb_pictures - lag) ? count : 0;
    return (Blob){ .peak = quantile(peaks, count, 0.5), .length = quantile(lengths, count, 0.5) };
}

double contrast_of_strong_specks(const Blobs *blobs, const Body *body, int nb_pictures)
{
    const Blob *plainest[MAX_SAMPLE_SIZE] = { 0 };

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++)
        if (blob->area < SPECK_SHARE * body->area && blob->peak > 1.5 * body->contrast)
            offer(plainest, blob);
    return typical_traveller(plainest, nb_pictures, 0.5).peak;
}

/* What is near an object may be the end of its tail, or its reflection. Both lists are of one
 * picture. */
static int is_apart(const Blob *blob, const Blob *first, const Blob *end, const Body *body)
{
    for (const Blob *other = first; other < end; other++)
        if (other->area >= body->area / 2 &&
            lfv_squared_distance(blob->at, other->at) < 4 * body->length * body->length)
            return 0;
    return 1;
}

double length_of_smaller_movers(const Blobs *blobs, const Body *body, int nb_pictures, int count)
{
    const Blob *plainest[MAX_SAMPLE_SIZE] = { 0 }, *const last = blobs->list + blobs->count;

    for (const Blob *first = blobs->list, *end; first < last; first = end) {
        int nb_large = 0;

        for (end = first; end < last && end->picture == first->picture; end++)
            nb_large += end->area >= body->area / 2;
        for (const Blob *blob = first; nb_large >= count && blob < end; blob++)
            if (blob->area < body->area / 2 && blob->peak > 0.6 * body->contrast &&
                is_apart(blob, first, end, body))
                offer(plainest, blob);
    }
    return typical_traveller(plainest, nb_pictures, 0.4).length;
}
