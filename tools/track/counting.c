/*
 * Animals touch, so a blob may be several, and a small blob may be dirt. So each picture gives a
 * range for the number in each arena, and the number that most ranges hold is taken.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include <libavutil/mem.h>

#include "vision/track/tracker.h"
#include "counting.h"

/* What one picture shows in one arena. */
typedef struct Tally {
    int fewest; ///< blobs of half a body or more
    int by_area;
    int most;
} Tally;

int arena_of(const Blob *blob, const Picture *arenas)
{
    return arenas ? picture_at(arenas, (int)lrint(blob->at.x), (int)lrint(blob->at.y)) : 1;
}

/* By arena, from 0, and then by picture. */
static Tally *tally_up(const Blobs *blobs, const Body *body, int nb_pictures, const Picture *arenas,
                       int nb_arenas)
{
    Tally *tallies = must(av_calloc(nb_arenas + 1, nb_pictures * sizeof(*tallies)));

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++) {
        Tally *tally = &tallies[arena_of(blob, arenas) * nb_pictures + blob->picture];
        const double bodies = blob->area / body->area;
        const int is_hand = blob->touches_border && bodies > 4;

        if (!is_object(blob, body) || is_hand)
            continue;
        tally->fewest += bodies >= 0.5;
        tally->by_area += FFMAX((int)(bodies + 0.4), 1);
        tally->most += FFMAX((int)(bodies + 0.7), 1);
    }
    return tallies;
}

static int pictures_with_any(const Tally *tallies, int nb_pictures)
{
    int count = 0;

    for (int i = 0; i < nb_pictures; i++)
        count += tallies[i].most > 0;
    return count;
}

/* The tallies that are in use are moved to the front. */
static int keep_arenas_in_use(Tally *tallies, int nb_pictures, int nb_arenas)
{
    int count = 0;

    for (int arena = 1; arena <= nb_arenas; arena++) {
        if (nb_arenas > 1 &&
            4 * pictures_with_any(tallies + arena * nb_pictures, nb_pictures) < nb_pictures)
            continue;
        for (int i = 0; i < nb_pictures; i++)
            tallies[count * nb_pictures + i] = tallies[arena * nb_pictures + i];
        count++;
    }
    return count;
}

Count count_objects(const Blobs *blobs, const Body *body, int nb_pictures, const Picture *arenas,
                    int nb_arenas)
{
    Tally *tallies = tally_up(blobs, body, nb_pictures, arenas, FFMAX(nb_arenas, 1));
    Count best = { .nb_in_use = keep_arenas_in_use(tallies, nb_pictures, FFMAX(nb_arenas, 1)) };
    const int total = best.nb_in_use * nb_pictures;
    int best_score = 0, highest = 1;

    for (int i = 0; i < total; i++)
        highest = FFMAX(highest, tallies[i].most);
    for (int count = 1; count <= FFMIN(highest, LFV_MAX_COUNT); count++) {
        int agreeing = 0, by_blobs = 0, by_area = 0, above = 0, larger = 0, score;

        for (const Tally *t = tallies; t < tallies + total; t++) {
            agreeing += t->fewest <= count && count <= t->most;
            by_blobs += t->fewest == count;
            by_area += t->by_area == count;
            above += t->fewest > count;
            larger += t->by_area > count;
        }
        /* An object can hide, but none can be seen that is not there. */
        score = 2 * agreeing + by_blobs + by_area - above - larger;
        if (score > best_score || !best.count) {
            best_score = score;
            best.is_plain = 5 * FFMAX(by_blobs, by_area) >= 4 * total;
            best.count = count;
            best.share = (double)agreeing / FFMAX(total, 1);
            best.is_steady = best.share >= 0.4 && 5 * above <= total;
        }
    }
    av_free(tallies);
    return best;
}

int has_hands(const Blobs *blobs, const Body *body, int nb_pictures)
{
    int is_reached[MAX_SAMPLE_SIZE] = { 0 }, nb_reached = 0, nb_objects_there = 0;

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++)
        is_reached[blob->picture] |= blob->touches_border && blob->area > 2 * body->area;
    for (int i = 0; i < nb_pictures; i++)
        nb_reached += is_reached[i];
    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++)
        nb_objects_there +=
            blob->touches_border && is_object(blob, body) && !is_reached[blob->picture];
    return nb_reached > nb_objects_there && 20 * nb_objects_there < nb_pictures;
}

Picture *find_range_of_crowd(const Blobs *blobs, const Body *body, const Picture *model)
{
    Picture *range = picture_new(model->spec.w, model->spec.h, 8);
    int x0 = model->spec.w, y0 = model->spec.h, x1 = 0, y1 = 0;

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++) {
        if (!is_object(blob, body))
            continue;
        x0 = FFMIN(x0, blob->box.x);
        y0 = FFMIN(y0, blob->box.y);
        x1 = FFMAX(x1, blob->box.x + blob->box.w);
        y1 = FFMAX(y1, blob->box.y + blob->box.h);
    }
    picture_paint(range, (Rectangle){ x0, y0, x1 - x0, y1 - y0 }, NULL, 1);
    return range;
}

Picture *find_empty_arenas(const Blobs *blobs, const Body *body, int nb_pictures,
                           const Picture *arenas, int nb_arenas)
{
    Tally *tallies = tally_up(blobs, body, nb_pictures, arenas, nb_arenas);
    uint8_t *is_empty = must(av_mallocz(nb_arenas + 1));
    Picture *empty = picture_new(arenas->spec.w, arenas->spec.h, 8);

    for (int arena = 1; arena <= nb_arenas; arena++)
        is_empty[arena] =
            2 * pictures_with_any(tallies + arena * nb_pictures, nb_pictures) < nb_pictures;
    for (int i = 0; i < picture_area(empty); i++)
        picture_set(empty, i, is_empty[picture_level(arenas, i)]);
    av_free(tallies);
    av_free(is_empty);
    return empty;
}
