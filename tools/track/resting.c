/*
 * Finds what stands out in a background, and tells animals from furniture: an animal gives way at
 * some time, if only by a leg, and furniture does not.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/background/model.h"
#include "relief.h"
#include "resting.h"

#define MOST_LIMBS   100 /* in a picture */
#define CLEARLY_REAL 0.6
#define PARTLY_REAL  0.3

static int may_be_animal(const Blob *blob, const Picture *background, double contrast)
{
    return blob->peak >= THRESHOLD_SHARE * contrast && blob->area < picture_area(background) / 8.0;
}

Picture *extreme_of(const Sample *sample, int sign)
{
    return picture_statistic(sample->pictures, sample->count,
                             sign == LFV_SIGN_LIGHTER ? LFV_STATISTIC_MIN : LFV_STATISTIC_MAX);
}

/* The extreme also holds each shadow and reflection that has passed. Their edges are in it, and not
 * in the median. */
void remove_those_that_leave(Resting *r, double contrast)
{
    Relief relief = { extreme_of(r->comparison->sample, r->comparison->sign) };
    const Blob *blobs;

    relief_find(&relief, r->comparison, contrast);
    blobs = relief.blobs.list;
    for (int i = 0; i < relief.blobs.count; i++)
        relief.is_chosen[i] =
            may_be_animal(&blobs[i], r->background, contrast) && blobs[i].realness > PARTLY_REAL;
    r->stirred = picture_new(r->background->spec.w, r->background->spec.h, 8);
    relief_paint(r->stirred, NULL, &relief);
    for (int i = 0; i < relief.blobs.count; i++)
        relief.is_chosen[i] &= blobs[i].realness > CLEARLY_REAL;
    r->has_changed |= relief_paint(r->background, relief.floor, &relief);
    relief_free(&relief);
}

static int are_near(Rectangle a, Rectangle b)
{
    return a.x <= b.x + b.w + MARGIN && b.x <= a.x + a.w + MARGIN && a.y <= b.y + b.h + MARGIN &&
           b.y <= a.y + a.h + MARGIN;
}

/*
 * Chooses the blobs that have stirred or have the shape of an animal, and near which much of all
 * movement is. Returns their highest peak, or 0 if much of the movement is elsewhere.
 */
static double choose_owners(const Relief *relief, const Resting *r, const Blobs *movers,
                            double contrast)
{
    double all = 0, owned = 0, peak = 0;

    relief_choose_touched(relief, r->stirred);
    for (int k = 0; k < movers->count; k++)
        all += movers->list[k].excess;
    for (int i = 0; i < relief->blobs.count; i++) {
        const Blob *blob = &relief->blobs.list[i];
        double own = 0;

        for (int k = 0; !blob->touches_border && may_be_animal(blob, r->background, contrast) &&
                        k < movers->count;
             k++)
            if (are_near(movers->list[k].box, blob->box) && movers->list[k].area < blob->area)
                own += movers->list[k].excess;
        relief->is_chosen[i] =
            own > 0 && (relief->is_chosen[i] || relief_has_animal_shape(relief, i));
        own *= relief->is_chosen[i];
        owned += own;
        peak = relief->is_chosen[i] ? fmax(peak, blob->peak) : peak;
    }
    return owned > 0.7 * all ? peak : 0;
}

void remove_owners_of(Resting *r, const Blobs *movers, double contrast)
{
    Relief relief = { 0 };
    double peak;

    if (movers->count > MOST_LIMBS * r->comparison->sample->count)
        return;
    relief.floor = floor_of(r->comparison, largest_width(r->background));
    relief_find(&relief, r->comparison, contrast);
    /* A leg is fainter than its body, so at a leg's threshold the body may have taken in its
     * surroundings. */
    if ((peak = choose_owners(&relief, r, movers, contrast)) > contrast) {
        relief_find(&relief, r->comparison, peak);
        peak = choose_owners(&relief, r, movers, contrast);
    }
    if (peak)
        r->has_changed |= relief_paint(r->background, relief.floor, &relief);
    relief_free(&relief);
}

/* The factor is how far each measure may be from the body's. */
static int resembles(const Blob *blob, const Body *body, double factor)
{
    const double ratios[] = { blob->area / body->area, blob->peak / body->contrast,
                              blob->length * body->width / (body->length * blob->width) };
    int is_alike = !blob->touches_border;

    for (int i = 0; i < LFV_COUNT(ratios); i++)
        is_alike &= ratios[i] < factor && ratios[i] > 1 / factor;
    return is_alike;
}

/*
 * Those that are expected count as having stirred. Among much clutter, something will resemble an
 * animal by chance, so then none is listed.
 */
static void sort_lookalikes(Resting *r, const Relief *relief, const Body *body,
                            const Picture *expected, double factor)
{
    int nb_things = 0, nb_alike = 0;

    relief_choose_touched(relief, r->stirred);
    for (int i = 0; i < relief->blobs.count; i++) {
        const Blob *blob = &relief->blobs.list[i];
        const int is_alike = !relief->is_chosen[i] && resembles(blob, body, factor);

        nb_things += blob->area > body->area / 2;
        nb_alike += is_alike;
        relief->is_chosen[i] = is_alike && expected &&
                               picture_at(expected, (int)lrint(blob->at.x), (int)lrint(blob->at.y));
        if (is_alike && !relief->is_chosen[i] && r->nb_lookalikes < MAX_LOOKALIKES)
            r->lookalikes[r->nb_lookalikes++] = blob->at;
    }
    r->nb_lookalikes = 4 * nb_alike < nb_things ? 0 : r->nb_lookalikes;
    relief_paint(r->stirred, NULL, relief);
}

void remove_those_like(Resting *r, const Body *body, const Picture *expected, double factor)
{
    Relief relief = { floor_of(r->comparison, fmax(2 * body->width, body->length) + 2 * MARGIN) };

    /* To be compared with a body, they must be at its threshold. */
    relief_find(&relief, r->comparison, body->contrast * THRESHOLD_SHARE / FAINT_SHARE);
    sort_lookalikes(r, &relief, body, expected, factor);
    relief_find(&relief, r->comparison, body->contrast);
    relief_choose_touched(&relief, r->stirred);
    for (int i = 0; i < relief.blobs.count; i++)
        relief.is_chosen[i] &=
            may_be_animal(&relief.blobs.list[i], r->background, body->low_contrast) &&
            relief.blobs.list[i].area < 4 * body->area;
    r->has_changed |= relief_paint(r->background, relief.floor, &relief);
    relief_free(&relief);
}

void resting_free(Resting *r)
{
    picture_free(&r->stirred);
}
