/*
 * A mixture of ellipses of fixed sizes, fitted by expectation-maximisation with hard assignment.
 * Each round gives every pixel to the ellipse that is nearest in Mahalanobis distance, and then
 * moves and turns each ellipse onto its pixels. Where bodies overlap, a pixel also counts for the
 * position and axes of each one that covers it; otherwise they would push each other apart, and
 * seem to bounce.
 *
 * All sums are integers, so the order of the runs does not matter.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "nearest.h"
#include "sharing.h"

#define ROUNDS        5
#define BODY_RESPONSE 0.2        /* the share of the last sighting in a body's size */
#define PIXEL_SPREAD  (1 / 12.0) /* the variance of a pixel's own square */
#define DISK_AREA     12.566     /* of a disk whose variance is 1 */

/* These two apply in full once the bodies lack CLEAR_OVERLAP of the area of one of them. */
#define CLEAR_OVERLAP 0.05
#define COVERED       4.0 /* the squared Mahalanobis distance at which a filled ellipse ends */
#define INERTIA       0.1 /* the share of the expected place in each round's */

typedef struct Ellipse {
    LFVPoint centre, axis;
    double along, across; ///< the reciprocals of the variances
} Ellipse;

typedef struct Mixture {
    const LFVSharer *sharers;
    Ellipse ellipses[LFV_MAX_SHARERS];
    int count;
    const LFVRun *runs, *runs_end;
    double overlap; ///< from 0 for none to 1 for a clear one
} Mixture;

/* It is (0, 0) for a round object. */
static LFVPoint axis_of(const LFVObject *o)
{
    const double mass = (double)o->mass;
    const double xx = (double)o->m20 / mass - o->x * o->x, yy = (double)o->m02 / mass - o->y * o->y;
    const double cross = 2 * ((double)o->m11 / mass - o->x * o->y);
    const double length = sqrt((xx - yy) * (xx - yy) + cross * cross);

    return length > 1e-3 ? (LFVPoint){ (xx - yy) / length, cross / length } : (LFVPoint){ 0 };
}

void lfv_body_observe(LFVBody *body, const LFVObject *o)
{
    const double response = o->merged ? 0 : body->area ? BODY_RESPONSE : 1;

    body->area += response * ((double)o->area - body->area);
    body->major += response * (o->major - body->major);
    body->minor += response * (o->minor - body->minor);
    if (o->mass)
        body->axis = axis_of(o);
}

static double squared_mahalanobis(const Ellipse *e, int x, int y)
{
    const double dx = x - e->centre.x, dy = y - e->centre.y;
    const double turned = e->axis.x * (dx * dx - dy * dy) + 2 * e->axis.y * dx * dy;

    return ((e->along + e->across) * (dx * dx + dy * dy) + (e->along - e->across) * turned) / 2;
}

/* The pixel that is farthest from all of these places; of several, the first in raster order. */
static LFVPoint farthest_pixel(const Mixture *m, const LFVPoint *places, int count)
{
    LFVPoint best = { 0 };
    double farthest = -1;

    for (const LFVRun *run = m->runs; run < m->runs_end; run++) {
        for (int x = run->x0; x < run->x1; x++) {
            const LFVPoint pixel = { x, run->y };
            const int is_earlier = pixel.y < best.y || (pixel.y == best.y && pixel.x < best.x);
            double nearest = INFINITY;

            for (int i = 0; i < count; i++)
                nearest = fmin(nearest, lfv_squared_distance(pixel, places[i]));
            if (nearest > farthest || (nearest == farthest && is_earlier)) {
                farthest = nearest;
                best = pixel;
            }
        }
    }
    return best;
}

/* Those that are not expected anywhere start as far from the others as can be. */
static void place_ellipses(Mixture *m, const LFVObject *blob)
{
    LFVPoint taken[LFV_MAX_SHARERS] = { { blob->x, blob->y } };
    int nb_taken = 0;

    for (int i = 0; i < m->count; i++)
        if (m->sharers[i].is_expected)
            taken[nb_taken++] = m->ellipses[i].centre = m->sharers[i].expected;
    for (int i = 0; i < m->count; i++) {
        if (m->sharers[i].is_expected)
            continue;
        m->ellipses[i].centre = farthest_pixel(m, taken, LFV_MAX(nb_taken, 1));
        taken[nb_taken++] = m->ellipses[i].centre;
    }
}

static void size_ellipses(Mixture *m, const LFVObject *blob, double typical_area)
{
    const double round = typical_area / DISK_AREA;
    double lacking = -(double)blob->area;

    for (int i = 0; i < m->count; i++) {
        const LFVBody *body = &m->sharers[i].body;

        m->ellipses[i] = (Ellipse){
            .axis = body->axis,
            .along = 1 / (body->area ? body->major * body->major + PIXEL_SPREAD : round),
            .across = 1 / (body->area ? body->minor * body->minor + PIXEL_SPREAD : round),
        };
        lacking += body->area ? body->area : typical_area;
    }
    m->overlap = fmin(fmax(lacking * m->count / (CLEAR_OVERLAP * (double)blob->area), 0), 1);
}

/* Sums along one run, which are quicker to make than an object's. */
typedef struct RunSums {
    uint64_t count, by_x, by_xx;
    int first, last;
} RunSums;

static void add_pixel(RunSums *sums, int x)
{
    sums->first = sums->count++ ? sums->first : x;
    sums->last = x;
    sums->by_x += x;
    sums->by_xx += (uint64_t)x * x;
}

static void add_sums(LFVObject *o, const RunSums *sums, int y)
{
    o->mass += sums->count;
    o->m10 += sums->by_x;
    o->m01 += sums->count * y;
    o->m20 += sums->by_xx;
    o->m11 += (uint64_t)(sums->by_x * y);
    o->m02 += (uint64_t)(sums->count * y * y);
    o->x1 = LFV_MIN(o->x1, sums->first);
    o->y1 = LFV_MIN(o->y1, y);
    o->x2 = LFV_MAX(o->x2, sums->last);
    o->y2 = LFV_MAX(o->y2, y);
}

LFV_INLINE void assign_run(int count, const Mixture *m, const LFVRun *run)
{
    RunSums sums[LFV_MAX_SHARERS];

    memset(sums, 0, count * sizeof(*sums));
    for (int x = run->x0; x < run->x1; x++) {
        double distances[LFV_MAX_SHARERS];
        int nearest = 0;

        for (int i = 0; i < count; i++) {
            distances[i] = squared_mahalanobis(&m->ellipses[i], x, run->y);
            if (distances[i] < distances[nearest])
                nearest = i;
        }
        for (int i = 0; i < count; i++)
            if (i == nearest || distances[i] < COVERED * m->overlap)
                add_pixel(&sums[i], x);
        m->sharers[nearest].share->area++;
    }
    for (int i = 0; i < count; i++)
        if (sums[i].count)
            add_sums(m->sharers[i].share, &sums[i], run->y);
}

static void fit_once(Mixture *m)
{
    for (int i = 0; i < m->count; i++)
        *m->sharers[i].share = (LFVObject){ .x1 = LFV_MAX_SIDE, .y1 = LFV_MAX_SIDE, .merged = 1 };
    /* Most blobs that are shared hold two objects, and with a constant the loops are unrolled. */
    for (const LFVRun *run = m->runs; run < m->runs_end; run++)
        m->count == 2 ? assign_run(2, m, run) : assign_run(m->count, m, run);
    for (int i = 0; i < m->count; i++) {
        const LFVSharer *sharer = &m->sharers[i];
        const double inertia = sharer->is_expected ? INERTIA * m->overlap : 0;
        LFVObject *o = sharer->share;

        if (!o->mass)
            continue;
        lfv_objects_finish(o, 1);
        m->ellipses[i].centre = (LFVPoint){ o->x + inertia * (sharer->expected.x - o->x),
                                            o->y + inertia * (sharer->expected.y - o->y) };
        m->ellipses[i].axis = axis_of(o);
    }
}

/* Runs tell no levels, so each pixel weighs the mean of the blob's. */
static void weigh(LFVObject *o, const LFVObject *blob)
{
    const uint64_t weight = LFV_MAX((blob->mass + blob->area / 2) / blob->area, 1);

    o->mass *= weight;
    o->m10 *= weight;
    o->m01 *= weight;
    o->m20 *= weight;
    o->m11 *= weight;
    o->m02 *= weight;
    lfv_objects_finish(o, 1);
}

void lfv_share_blob(const LFVSharer *sharers, int count, const LFVObject *blob, const LFVRun *runs,
                    int nb_runs, double typical_area)
{
    Mixture m = { .sharers = sharers, .count = count, .runs = runs, .runs_end = runs + nb_runs };

    size_ellipses(&m, blob, typical_area);
    place_ellipses(&m, blob);
    for (int round = 0; round < ROUNDS; round++)
        fit_once(&m);
    for (int i = 0; i < count; i++)
        weigh(sharers[i].share, blob);
}
