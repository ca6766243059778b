/*
 * How registration finds a frame's transform, for both processors.
 *
 * A correlation at the top of the pyramid gives a start. Newton's method then takes it down the
 * pyramid, to where the frame's difference from the reference no longer goes with the reference's
 * slopes. Those are multiplied by the frame's slopes, and not by themselves as Gauss and Newton
 * would. So noise, which the two pictures do not share, does not shorten the steps.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_REGISTER_STEPS_H
#define LFV_VISION_REGISTER_STEPS_H

#include "cells.h"
#include "vision/correlate/score.h"
#include "vision/warp/map.h"

#define LFV_NB_TURNS 13 /* at which the reference is tried, unless it is only shifted */

/* In pixels of a level: the longest step, one that ends a higher level, and one that ends it all.
 */
#define LFV_LONGEST_STEP 1.5
#define LFV_SHORT_STEP   0.5
#define LFV_LAST_STEP    0.05

/*
 * The agreement is the correlation of the cells' details. A match is trusted if that has reached
 * the least at some level, and is now either clear or significant. The significance is how many
 * standard errors the cells' scores are above 0.
 */
#define LFV_LEAST_AGREEMENT    0.5
#define LFV_CLEAR_AGREEMENT    0.7
#define LFV_LEAST_SIGNIFICANCE 4.0
/* In place of the least agreement: the square of the cells' mean score, over their mean square. */
#define LFV_LEAST_EVENNESS 0.75
/* With less, a level shows mostly noise. It is passed over if it would spoil what is known. */
#define LFV_DROWNED_AGREEMENT 0.3
/* With more, the level below is not drowned either, and so need not be tried. */
#define LFV_CLEAN_AGREEMENT 0.9

/* In pixels of a level: what interpolation alone may be off by. And in the picture: the worst
 * error. */
#define LFV_LEAST_ERROR 0.02
#define LFV_MOST_ERROR  1.0

/* With less of its slopes along some direction, the picture could slide that way. */
#define LFV_LEAST_PIVOT 0.002

enum LFVTransformModel {
    LFV_MODEL_TRANSLATION,
    LFV_MODEL_RIGID,
    LFV_MODEL_AFFINE,
};

typedef struct LFVAlignMethod {
    LFVPyramid pyramid;
    LFVCorrelation search;        ///< at the top level, with a template for each turn
    double turn[LFV_NB_TURNS][2]; ///< its cosine and sine
    int32_t model;
    int32_t first_cell[LFV_PYRAMID_TOP + 2]; ///< of each level, and then the number of all
    int32_t first_level;                     ///< of Newton's method
    int32_t nb_steps;                        ///< at most
    double centre[2], half_size[2];          ///< of the region's box
    double max_shift;
} LFVAlignMethod;

enum LFVAlignStatus {
    LFV_ALIGN_GOING,
    LFV_ALIGN_FOUND,
    LFV_ALIGN_LOST,
};

typedef struct LFVAlignment {
    LFVTransform about_centre; ///< it takes points that are measured from the centre
    double score;
    double error; ///< the standard error of the shift, from how the cells differ
    int32_t status;
    int32_t level, last_level; ///< of the next step, and of the last
    int32_t is_trusted;        ///< the transform has settled with the last step
    int32_t has_agreed;        ///< well enough, at some level
    int32_t is_final; ///< the levels below that are drowned, and only the score is still wanted
} LFVAlignment;

/** What registration says of a frame. */
typedef struct LFVRegistration {
    LFVTransform transform;
    double score;
    int64_t found;
} LFVRegistration;

LFV_INLINE int lfv_nb_totals(const LFVAlignMethod *m)
{
    return m->model == LFV_MODEL_TRANSLATION ? LFV_NB_TERMS : LFV_NB_TOTALS;
}

/** 2 to the power of minus the level, without a division. */
LFV_INLINE double lfv_level_scale(int level)
{
    return lfv_float_of_bits((127 - level) << 23);
}

/** The centre of the region, in the pixels of a level. */
LFV_INLINE double lfv_centre_at_level(const LFVAlignMethod *m, int axis, int level)
{
    return (m->centre[axis] + 0.5) * lfv_level_scale(level) - 0.5;
}

/** A small one is dropped, so that a frame which has not moved at all gets a shift of just 0. */
LFV_INLINE float lfv_start_offset(const float *best, int stride)
{
    const float offset = lfv_parabola_peak(best[-stride], *best, best[stride]);

    return __builtin_fabsf(offset) < 0.125f ? 0 : offset;
}

/** @param best the index of the best of the search's scores */
LFV_INLINE LFVAlignment lfv_align_start(const LFVAlignMethod *m, const float *scores, int best)
{
    const LFVCorrelation *c = &m->search;
    const int place = best % lfv_correlation_places(c), w = c->places_w, reach = w / 2;
    const int x = place % w, y = place / w;
    const double *turn = m->turn[best / lfv_correlation_places(c)], scale = 1 << m->pyramid.top;
    const float *s = scores + best;
    const float dx = x > 0 && x < w - 1 ? lfv_start_offset(s, 1) : 0;
    const float dy = y > 0 && y < w - 1 ? lfv_start_offset(s, w) : 0;
    const LFVAlignment start = { { { { turn[0], -turn[1], scale * ((double)(x - reach) + dx) },
                                     { turn[1], turn[0], scale * ((double)(y - reach) + dy) } } },
                                 0,
                                 0,
                                 *s > 0 ? LFV_ALIGN_GOING : LFV_ALIGN_LOST,
                                 m->first_level };

    return start;
}

LFV_INLINE LFVCellView lfv_cell_view(const LFVAlignMethod *m, const LFVAlignment *s,
                                     const LFVCell *cell, const LFVGrayPlane *frame)
{
    /* No transform that is still followed puts a pixel of a cell this far from its first. */
    const int margin = 4 * LFV_CELL_SIDE, far = 8 * LFV_MAX_SIDE;
    const double from[] = { cell->x - lfv_centre_at_level(m, 0, s->level),
                            cell->y - lfv_centre_at_level(m, 1, s->level) };
    int corner[2];
    LFVCellView view;

    LFV_UNROLL
    for (int a = 0; a < 2; a++) {
        const double *row = s->about_centre.m[a];
        const double to = lfv_centre_at_level(m, a, s->level) + row[0] * from[0] +
                          row[1] * from[1] + row[2] * lfv_level_scale(s->level);

        corner[a] = (int)(to + far) - far;
        view.place[a][0] = (float)row[0];
        view.place[a][1] = (float)row[1];
        view.place[a][2] = (float)(to - corner[a] + margin);
        view.centre[a] = from[a] + (LFV_CELL_SIDE - 1) / 2.0;
    }
    view.x = corner[0] - margin;
    view.y = corner[1] - margin;
    view.reference_base = (float)cell->level[0];
    view.frame_base = (float)lfv_plane_nearest(frame, corner[0], corner[1]);
    return view;
}

/*
 * A step has six unknowns: for each axis of the reference, a shift, and factors of x and of y.
 * This is the entry of Newton's matrix for two of them, or with a column of 6 the right side.
 */
LFV_INLINE double lfv_newton_entry(const LFVAlignment *s, const double *totals, double gain,
                                   int row, int column)
{
    const int axis = row / 3, factor = row % 3;

    if (column == 6)
        return gain * lfv_total_of(totals, LFV_TERM_GR + axis, factor, 0) -
               lfv_total_of(totals, LFV_TERM_GF + axis, factor, 0);
    return lfv_total_of(totals, LFV_TERM_GD + 2 * axis, factor, column % 3) *
               s->about_centre.m[0][column / 3] +
           lfv_total_of(totals, LFV_TERM_GD + 2 * axis + 1, factor, column % 3) *
               s->about_centre.m[1][column / 3];
}

/* A model has n of its own. The first two are the shifts; a turn is unknown 4 less unknown 2. */
LFV_INLINE int lfv_unknown_of(int n, int i)
{
    return i == n ? 6 : i == 1 ? 3 : n == 3 && i == 2 ? 4 : i == 2 || i == 3 ? i - 1 : i;
}

LFV_INLINE double lfv_model_entry(const LFVAlignment *s, const double *totals, double gain, int n,
                                  int i, int j)
{
    const int row = lfv_unknown_of(n, i), column = lfv_unknown_of(n, j);
    const int row_turns = n == 3 && i == 2, column_turns = n == 3 && j == 2;
    double entry = lfv_newton_entry(s, totals, gain, row, column);

    if (row_turns)
        entry -= lfv_newton_entry(s, totals, gain, 2, column);
    if (column_turns)
        entry -= lfv_newton_entry(s, totals, gain, row, 2);
    return row_turns && column_turns ? entry + lfv_newton_entry(s, totals, gain, 2, 2) : entry;
}

/** Gaussian elimination. Near a match the matrix is positive definite, and else this fails. */
LFV_INLINE int lfv_solve_step(double *step, const LFVAlignment *s, const double *totals, int n)
{
    const double gain = totals[LFV_TERM_RF] / LFV_MAX(totals[LFV_TERM_RR], 1);
    double a[6][7], least[6];
    int is_solved = 1;

    LFV_UNROLL
    for (int i = 0; i < n; i++) {
        LFV_UNROLL
        for (int j = 0; j <= n; j++)
            a[i][j] = lfv_model_entry(s, totals, gain, n, i, j);
    }
    LFV_UNROLL
    for (int i = 0; i < n; i++)
        least[i] = LFV_LEAST_PIVOT * LFV_MAX(i < 2 ? a[0][0] + a[1][1] : a[i][i], 0);
    LFV_UNROLL
    for (int i = 0; i < n; i++) {
        is_solved &= a[i][i] > least[i];
        a[i][i] = is_solved ? 1 / a[i][i] : 0;
        LFV_UNROLL
        for (int below = i + 1; below < n; below++) {
            LFV_UNROLL
            for (int j = i + 1; j <= n; j++)
                a[below][j] -= a[below][i] * a[i][i] * a[i][j];
        }
    }
    LFV_UNROLL
    for (int i = n - 1; i >= 0; i--) {
        LFV_UNROLL
        for (int j = i + 1; j < n; j++)
            a[i][n] -= a[i][j] * a[j][n];
        a[i][n] *= a[i][i];
        step[lfv_unknown_of(n, i)] = is_solved ? a[i][n] : 0;
    }
    if (n == 3)
        step[2] = -step[4];
    return is_solved;
}

/** Returns how far the step moves a corner of the region at most, before it is shortened. */
LFV_INLINE double lfv_take_step(LFVAlignment *s, const LFVAlignMethod *m, const double *step)
{
    const double scale = 1 << s->level, per_scale = lfv_level_scale(s->level);
    double length = 0, share;

    LFV_UNROLL
    for (int a = 0; a < 2; a++) {
        const double along = __builtin_fabs(step[3 * a]) +
                             per_scale * (__builtin_fabs(step[3 * a + 1]) * m->half_size[0] +
                                          __builtin_fabs(step[3 * a + 2]) * m->half_size[1]);

        length = LFV_MAX(length, along);
    }
    share = length > LFV_LONGEST_STEP ? LFV_LONGEST_STEP / length : 1;
    LFV_UNROLL
    for (int a = 0; a < 2; a++) {
        double *row = s->about_centre.m[a];
        const double x = share * row[0], y = share * row[1];

        row[0] += x * step[1] + y * step[4];
        row[1] += x * step[2] + y * step[5];
        row[2] += scale * (x * step[0] + y * step[3]);
    }
    return length;
}

/** A step along the tangent of a turn also enlarges a little. */
LFV_INLINE void lfv_make_rigid(LFVTransform *t)
{
    const double shrink = 1 / lfv_sqrt_double(t->m[0][0] * t->m[0][0] + t->m[1][0] * t->m[1][0]);

    t->m[1][1] = t->m[0][0] *= shrink;
    t->m[0][1] = -(t->m[1][0] *= shrink);
}

/** Over all the pixels that were compared, about the means of them all. */
LFV_INLINE double lfv_overall_score(const double *t)
{
    const double share = 1 / LFV_MAX(t[LFV_TERM_COUNT], 1), r = t[LFV_TERM_R], f = t[LFV_TERM_F];

    return t[LFV_TERM_FF] > 0
               ? lfv_correlation_of(t[LFV_TERM_RF] + (t[LFV_TERM_MEANS_RF] - share * r * f),
                                    t[LFV_TERM_RR] + (t[LFV_TERM_MEANS_RR] - share * r * r),
                                    t[LFV_TERM_FF] + (t[LFV_TERM_MEANS_FF] - share * f * f))
               : 0;
}

LFV_INLINE int lfv_is_within(const LFVAlignment *s, double max_shift)
{
    int is_within = 1;

    LFV_UNROLL
    for (int k = 0; k < 6; k++)
        is_within &=
            __builtin_fabs(s->about_centre.m[k / 3][k % 3]) <= (k % 3 == 2 ? max_shift : 2);
    return is_within;
}

/** The richest model that can be solved, up to the one that is asked for; or -1. */
LFV_INLINE int lfv_solve_any_step(double *step, const LFVAlignment *s, const double *totals,
                                  int model)
{
    if (model == LFV_MODEL_AFFINE && lfv_solve_step(step, s, totals, 6))
        return LFV_MODEL_AFFINE;
    if (model >= LFV_MODEL_RIGID && lfv_solve_step(step, s, totals, 3))
        return LFV_MODEL_RIGID;
    return lfv_solve_step(step, s, totals, 2) ? LFV_MODEL_TRANSLATION : -1;
}

/** How many levels to go down. After a short step little is left, and some can be passed over. */
LFV_INLINE int lfv_levels_down(double length, double agreement)
{
    if (length >= LFV_SHORT_STEP)
        return 0;
    return agreement < LFV_CLEAN_AGREEMENT || length >= LFV_SHORT_STEP / 2 ? 1
           : length >= LFV_SHORT_STEP / 6                                  ? 2
                                                                           : 3;
}

/** Of the shift, in pixels of the level. */
LFV_INLINE double lfv_standard_error(const double *totals)
{
    const double stiffness = totals[LFV_TERM_GD] + totals[LFV_TERM_GD + 3];

    return LFV_LEAST_ERROR +
           lfv_sqrt_double(2 * totals[LFV_TERM_PULL_SQUARED]) / LFV_MAX(stiffness, 1);
}

LFV_INLINE void lfv_align_end(LFVAlignment *s, const LFVAlignMethod *m, const double *totals)
{
    s->score = lfv_overall_score(totals);
    s->status = s->is_trusted && s->error <= LFV_MOST_ERROR && lfv_is_within(s, m->max_shift + 0.5)
                    ? LFV_ALIGN_FOUND
                    : LFV_ALIGN_LOST;
}

/**
 * One step of an alignment that is going, from the totals of its level.
 * @param model the method's. As a constant, it lets the compiler leave the other models out
 */
LFV_INLINE void lfv_align_step(LFVAlignment *s, const LFVAlignMethod *m, const double *totals,
                               int steps_left, int model)
{
    const double agreement =
        lfv_correlation_of(totals[LFV_TERM_RF], totals[LFV_TERM_RR], totals[LFV_TERM_FF]);
    /* An animal that is not in the reference lowers the agreement much, and the cells' mean little.
     */
    const double votes = totals[LFV_TERM_SCORE], mean = votes / LFV_MAX(totals[LFV_TERM_COUNT], 1);
    const int is_significant =
        votes > LFV_LEAST_SIGNIFICANCE * lfv_sqrt_double(totals[LFV_TERM_SCORE_SQUARED]);
    const double error = lfv_standard_error(totals) * (1 << s->level);
    /* Noise lowers the scores of all cells alike, where a false match has some high and some low.
     */
    const int is_even = is_significant && votes * mean * LFV_CELL_PIXELS >=
                                              LFV_LEAST_EVENNESS * totals[LFV_TERM_SCORE_SQUARED];
    double step[6] = { 0, 0, 0, 0, 0, 0 }, length;
    int solved;

    s->is_final |= s->is_trusted && LFV_MAX(agreement, mean) < LFV_DROWNED_AGREEMENT &&
                   s->level < s->last_level && error > s->error;
    if (s->is_final) {
        if (!s->level)
            lfv_align_end(s, m, totals);
        s->level = 0;
        return;
    }
    solved = lfv_solve_any_step(step, s, totals, model);
    length = lfv_take_step(s, m, step);
    if (model == LFV_MODEL_RIGID)
        lfv_make_rigid(&s->about_centre);
    s->error = error;
    s->last_level = s->level;
    s->has_agreed |= LFV_MAX(agreement, mean) >= LFV_LEAST_AGREEMENT || is_even;
    s->is_trusted = solved == model && length < LFV_SHORT_STEP && s->has_agreed &&
                    (agreement >= LFV_CLEAR_AGREEMENT || is_significant);
    if (!lfv_is_within(s, 2 * LFV_MAX_SIDE))
        s->status = LFV_ALIGN_LOST;
    else if (s->level) /* Two steps are kept for level 0. */
        s->level = LFV_CLIP(s->level - lfv_levels_down(length, agreement), 0, steps_left - 2);
    else if (length < LFV_LAST_STEP || !steps_left)
        lfv_align_end(s, m, totals);
}

/** The transform of points that are measured from the picture's first pixel. */
LFV_INLINE LFVTransform lfv_aligned_transform(const LFVAlignment *s, const LFVAlignMethod *m)
{
    LFVTransform t = s->about_centre;

    LFV_UNROLL
    for (int a = 0; a < 2; a++)
        t.m[a][2] += m->centre[a] - (t.m[a][0] * m->centre[0] + t.m[a][1] * m->centre[1]);
    return t;
}

#endif /* LFV_VISION_REGISTER_STEPS_H */
