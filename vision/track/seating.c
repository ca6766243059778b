/*
 * A blob has a row of seats. Its area fills them one after another with the area of a typical
 * object, and a few empty ones follow, for objects that lie on top of each other:
 *
 *     area 1.6 times the typical    seat   0     1     2     3
 *                                   fill   1    0.6    0     0
 *
 * First the tracks take seats near their forecasts, by the Hungarian method; a seat gains by being
 * close and by being full. Then the seats that are left go to the tracks that can be spared,
 * however far away, since the number of objects is known.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "vision/base/exact.h"
#include "hungarian.h"
#include "nearest.h"
#include "seating.h"

#define BLOBS_PER_OBJECT 4 /* only so many of the largest are looked at */
#define NEAREST_BLOBS    6
#define SPARE_SEATS      3
#define AREA_RESPONSE    0.2 /* the share of the last frame in the typical area */

/* Shares of the typical area. */
#define SPECK     0.25
#define FAIR_PART 0.5

/* Gains are logarithms of likelihoods. Animals dart, so misses follow Student's distribution. */
#define ANY_SEAT_GAIN 100.0
#define FILL_GAIN     6.0
#define FREEDOM       4.0

typedef struct Blob {
    const LFVObject *object;
    int first_seat, nb_seats;
    int nb_seated;
} Blob;

typedef struct Place {
    Blob *blob; ///< or NULL
    double fill;
    int is_expected, is_needed;
} Place;

typedef struct Seater {
    const LFVTracker *tracker;
    const LFVTrackParams *par;
    Blob *blobs; ///< the largest first
    int nb_blobs;
    LFVIndexedPoint *tree;
    Place *places; ///< each track's
} Seater;

static int larger_first(const void *a, const void *b)
{
    const LFVObject *p = ((const Blob *)a)->object, *q = ((const Blob *)b)->object;

    return p->area != q->area ? (p->area < q->area) - (p->area > q->area) : (p > q) - (p < q);
}

static double area_of(const Blob *blob)
{
    return (double)blob->object->area;
}

/*
 * Objects that hide make the mean share of the area too small, and those that touch make the median
 * blob too large. The truth lies between.
 */
static void learn_typical_area(double *typical, const Seater *s)
{
    int count = LFV_MIN(s->nb_blobs, s->par->count);
    double mean = 0, median;

    if (!count)
        return;
    for (int i = 0; i < count; i++)
        mean += area_of(&s->blobs[i]) / s->par->count;
    while (area_of(&s->blobs[count - 1]) < SPECK * mean)
        count--;
    median = (area_of(&s->blobs[count / 2]) + area_of(&s->blobs[(count - 1) / 2])) / 2;
    *typical += (*typical ? AREA_RESPONSE : 1) * (fmin(fmax(*typical, mean), median) - *typical);
}

static double fill_of(const Seater *s, const Blob *blob, int seat)
{
    return fmin(fmax(area_of(blob) / s->tracker->typical_area - seat, 0), 1);
}

static int is_needed(const Seater *s, const Blob *blob, int seat)
{
    return fill_of(s, blob, seat) >= (seat ? FAIR_PART : SPECK);
}

/* Returns the number of seats. */
static int set_out_seats(const Seater *s, int can_share)
{
    int nb_seats = 0;

    for (int i = 0; i < s->nb_blobs; i++) {
        Blob *blob = &s->blobs[i];
        const double room = area_of(blob) / s->tracker->typical_area + SPARE_SEATS;

        blob->first_seat = nb_seats;
        nb_seats += blob->nb_seats = can_share ? (int)fmin(room, LFV_MAX_SHARERS) : 1;
        s->tree[i] = (LFVIndexedPoint){ { blob->object->x, blob->object->y }, i };
    }
    lfv_kd_build(s->tree, s->nb_blobs);
    return nb_seats;
}

static double squared_distance_to_box(LFVPoint p, const LFVObject *o)
{
    return lfv_squared_distance(
        p, (LFVPoint){ fmin(fmax(p.x, o->x1), o->x2), fmin(fmax(p.y, o->y1), o->y2) });
}

/* A blob that is wider than the body leaves it that much more room around its centre. */
static double closeness(const LFVForecast *forecast, const LFVBody *body, const LFVObject *o)
{
    const double room = o->major * o->major + o->minor * o->minor - body->major * body->major -
                        body->minor * body->minor;
    const double variance = forecast->variance + fmax(room, 0);
    const double squared = lfv_squared_distance(forecast->place, (LFVPoint){ o->x, o->y });

    return -lfv_log(variance) - (FREEDOM / 2 + 1) * lfv_log(1 + 2 * squared / (FREEDOM * variance));
}

static int link_track(LFVLink *links, const Seater *s, const LFVTrack *track)
{
    const int64_t oldest = s->tracker->frame - 1 - s->par->max_gap;
    const double reach = s->par->max_distance;
    LFVForecast forecast;
    LFVNeighbours near;
    int nb_links = 0;

    if (!track->motion.sightings || track->seen < oldest)
        return 0;
    forecast = lfv_motion_steady_forecast(&track->motion, &s->tracker->scene);
    near = lfv_kd_nearest(s->tree, s->nb_blobs, forecast.place, INFINITY, NEAREST_BLOBS);
    for (int k = 0; k < near.count; k++) {
        const Blob *blob = &s->blobs[near.index[k]];
        const double outside = squared_distance_to_box(forecast.place, blob->object);
        const int may_hide = !outside && track->needed >= oldest;
        double gain;

        if (fmin(outside, squared_distance_to_box(track->motion.position, blob->object)) >
            reach * reach)
            continue;
        gain = fmax(ANY_SEAT_GAIN + closeness(&forecast, &track->body, blob->object), 1);
        for (int seat = 0; seat < blob->nb_seats; seat++)
            if (!seat || may_hide || is_needed(s, blob, seat))
                links[nb_links++] = (LFVLink){ blob->first_seat + seat,
                                               (float)(gain + FILL_GAIN * fill_of(s, blob, seat)) };
    }
    return nb_links;
}

static int compare_seat(const void *seat, const void *element)
{
    const Blob *blob = element;
    const int offset = *(const int *)seat - blob->first_seat;

    return offset < 0 ? -1 : offset >= blob->nb_seats;
}

static Place place_in(const Seater *s, Blob *blob, int seat, int is_expected)
{
    blob->nb_seated++;
    return (Place){ blob, fill_of(s, blob, seat), is_expected, is_needed(s, blob, seat) };
}

static int seat_by_forecasts(const Seater *s, int nb_seats)
{
    const int count = s->par->count;
    const LFVLinks links = {
        .nb_sources = count,
        .nb_targets = nb_seats,
        .end = calloc(count, sizeof(*links.end)),
        .links = malloc(sizeof(LFVLink) * count * NEAREST_BLOBS * LFV_MAX_SHARERS),
    };
    int *match = calloc(count, sizeof(*match)), ret = -ENOMEM;

    if (links.end && links.links && match) {
        for (int j = 0, end = 0; j < count; j++)
            links.end[j] = end += link_track(links.links + end, s, &s->tracker->tracks[j]);
        ret = lfv_match(match, &links);
    }
    for (int j = 0; ret >= 0 && j < count; j++) {
        Blob *blob = bsearch(&match[j], s->blobs, s->nb_blobs, sizeof(*blob), compare_seat);

        if (blob)
            s->places[j] = place_in(s, blob, match[j] - blob->first_seat, 1);
    }
    free(links.end);
    free(links.links);
    free(match);
    return ret;
}

/* The nearest that is missing; else one that was never seen; else the nearest that is not needed.
 */
static Place *spare_track(const Seater *s, const Blob *blob)
{
    const LFVPoint centre = { blob->object->x, blob->object->y };
    const double fill = fill_of(s, blob, blob->nb_seated);
    double nearest = INFINITY;
    int best_rank = 2;
    Place *best = NULL;

    for (int j = 0; j < s->par->count; j++) {
        const LFVMotion *motion = &s->tracker->tracks[j].motion;
        const double squared = lfv_squared_distance(motion->position, centre);
        Place *place = &s->places[j];
        const int rank = place->blob ? 2 : !motion->sightings;

        if (place->blob && (place->is_needed || place->fill + FAIR_PART > fill))
            continue;
        if (rank < best_rank || (rank == best_rank && squared < nearest)) {
            best = place;
            best_rank = rank;
            nearest = squared;
        }
    }
    return best;
}

/* Returns whether a track could be spared for the blob's next seat. */
static int offer_seat(const Seater *s, Blob *blob)
{
    Place *place = spare_track(s, blob);

    if (place && place->blob)
        place->blob->nb_seated--;
    if (place)
        *place = place_in(s, blob, blob->nb_seated, 0);
    return !!place;
}

/* First the blobs that have no track, then those that have too few, and last the specks. */
static void seat_the_rest(const Seater *s)
{
    Blob *const end = s->blobs + s->nb_blobs;

    for (Blob *blob = s->blobs; blob < end; blob++)
        if (!blob->nb_seated && is_needed(s, blob, 0) && !offer_seat(s, blob))
            break;
    for (int seat = 1, is_wanted = 1; is_wanted; seat++) {
        is_wanted = 0;
        for (Blob *blob = s->blobs; blob < end && seat < blob->nb_seats; blob++) {
            is_wanted |= is_needed(s, blob, seat);
            if (blob->nb_seated == seat && is_needed(s, blob, seat) && !offer_seat(s, blob))
                break;
        }
    }
    for (Blob *blob = s->blobs; blob < end; blob++)
        if (!blob->nb_seated && !offer_seat(s, blob))
            break;
}

int lfv_seat_tracks(LFVSeat *seats, LFVTracker *tracker, const LFVTrackParams *par,
                    const LFVResult *result)
{
    const Seater s = { .tracker = tracker,
                       .par = par,
                       .blobs = calloc(result->nb_objects + 1, sizeof(*s.blobs)),
                       .nb_blobs = LFV_MIN(result->nb_objects, BLOBS_PER_OBJECT * par->count),
                       .tree = calloc(result->nb_objects + 1, sizeof(*s.tree)),
                       .places = calloc(par->count, sizeof(*s.places)) };
    int ret = -ENOMEM;

    if (s.blobs && s.tree && s.places) {
        for (int i = 0; i < result->nb_objects; i++)
            s.blobs[i].object = &result->objects[i];
        qsort(s.blobs, result->nb_objects, sizeof(*s.blobs), larger_first);
        learn_typical_area(&tracker->typical_area, &s);
        if ((ret = seat_by_forecasts(&s, set_out_seats(&s, !!result->runs))) >= 0)
            seat_the_rest(&s);
    }
    for (int j = 0; ret >= 0 && j < par->count; j++) {
        const Place *place = &s.places[j];

        seats[j] = (LFVSeat){ place->blob ? (int)(place->blob->object - result->objects) : -1,
                              place->is_expected, place->is_needed };
    }
    free(s.blobs);
    free(s.tree);
    free(s.places);
    return ret;
}
