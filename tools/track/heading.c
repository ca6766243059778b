/*
 * A row's angle gives two headings, and three things choose between them. A tail or a pair of wings
 * is faint and thin, so the bulk of an animal lies towards its head. Animals mostly go forwards.
 * And they do not turn round from one frame to the next. The likeliest choice for a whole track is
 * that of Viterbi's algorithm. With two states, all that it carries from row to row is one number:
 * how much likelier it is that the head lies in the direction of the angle. All weights below are
 * in such units.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/base/exact.h"
#include "heading.h"

#define MOST_FROM_SHAPE  1.0 /* in one frame */
#define MOST_FROM_MOTION 0.5
#define FOR_EACH_LENGTH  5.0  /* that an animal goes */
#define AGAINST_A_FLIP   10.0 /* between two plain sightings */
#define LEAST_BELIEF     0.2

#define LEAST_ELONGATION 1.15
#define LONGEST_STEP     0.5 /* in lengths; after a longer one, the animal may face anywhere */

typedef struct Finder {
    double length;
    ById messages; ///< a double for each id, from the row that was visited last

    /* Sums over all rows. */
    double nb_rows, nb_round, nb_leaps;
    double shape_by_motion, shape_squared, motion_squared, travel;

    double shape_sign, trust_in_steps;
} Finder;

double lopsidedness_of(LFVPoint bulk, Rectangle box, double angle, double length)
{
    double x, y;

    lfv_unit_vector(angle / 360, &x, &y);
    return ((bulk.x - (box.x + (box.w - 1) / 2.0)) * x +
            (bulk.y - (box.y + (box.h - 1) / 2.0)) * y) /
           (length / 4);
}

static int is_round(const Row *row)
{
    return row->length < LEAST_ELONGATION * row->width;
}

static int is_leap(const Finder *f, const Row *row)
{
    return row->gap != 1 || step_of(row) > LONGEST_STEP * f->length;
}

static double by_shape(const Row *row)
{
    return av_clipd(row->lopsidedness, -MOST_FROM_SHAPE, MOST_FROM_SHAPE);
}

static double by_motion(const Finder *f, const Row *row)
{
    double x, y;

    lfv_unit_vector(row->angle / 360.0, &x, &y);
    if (row->gap != 1 || row->merged)
        return 0;
    return av_clipd(FOR_EACH_LENGTH * (row->dx * x + row->dy * y) / f->length, -MOST_FROM_MOTION,
                    MOST_FROM_MOTION);
}

static double evidence_of(const Finder *f, const Row *row)
{
    return f->shape_sign * by_shape(row) + by_motion(f, row);
}

/* What a belief about one row says of its neighbour, across the step that leads to the later of
 * them. */
static double carry(const Finder *f, double belief, const Row *later)
{
    double alike, across, weight;

    lfv_unit_vector(later->turn / 360.0, &alike, &across);
    weight = later->gap ? AGAINST_A_FLIP * f->trust_in_steps * alike * alike : 0;
    if (is_leap(f, later) || is_round(later))
        weight /= 10;
    else if (later->merged)
        weight /= 3;
    return av_clipd(alike < 0 ? -belief : belief, -weight, weight);
}

static void take_stock(void *finder, Row *row)
{
    Finder *f = finder;
    const double shape = by_shape(row), motion = by_motion(f, row);

    f->nb_rows++;
    f->nb_round += is_round(row);
    f->nb_leaps += row->gap && is_leap(f, row);
    f->shape_by_motion += shape * motion;
    f->shape_squared += shape * shape;
    f->motion_squared += motion * motion;
    f->travel += fabs(motion) / FOR_EACH_LENGTH;
}

static void look_back(void *finder, Row *row)
{
    Finder *f = finder;
    double *message = by_id(&f->messages, row->id, sizeof(*message));

    row->later = (float)*message;
    *message = carry(f, *message + evidence_of(f, row), row);
}

static void decide(void *finder, Row *row)
{
    Finder *f = finder;
    double *message = by_id(&f->messages, row->id, sizeof(*message));
    const double belief = (*message = carry(f, *message, row) + evidence_of(f, row)) + row->later;

    if (fabs(belief) >= LEAST_BELIEF)
        row->heading = (float)fmod(row->angle + (belief > 0 ? 360.0 : 180.0), 360);
}

Status find_headings(const Rows *rows, double length)
{
    Finder f = { length };
    Status status = rows_visit(rows, 0, take_stock, &f);

    if (status || 2 * f.nb_round > f.nb_rows)
        return status;
    /* Without its tail, a mouse is heaviest at the back. Enough travel shows that. */
    f.shape_sign =
        f.travel > 5 && f.shape_by_motion < -0.2 * sqrt(f.shape_squared * f.motion_squared) ? -1
                                                                                            : 1;
    /* Where the frames are far apart, even a short step may hide a turn. */
    f.trust_in_steps = 4 * f.nb_leaps > f.nb_rows ? 0.05 : 1;
    status = rows_visit(rows, VISIT_BACKWARDS | VISIT_AND_KEEP, look_back, &f);
    if (!status)
        status = rows_visit(rows, VISIT_AND_KEEP, decide, &f);
    by_id_free(&f.messages);
    return status;
}
