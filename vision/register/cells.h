/*
 * The sums from which a step of registration is worked out, for both processors.
 *
 * The reference is cut into cells of 16x16 pixels, at each level of its pyramid. The frame is
 * sampled where the transform puts each of their pixels. Each cell gives covariances about its own
 * means, so that uneven light does not pull the frame. For a rotation or an affine map, a cell is
 * weighted by the place of its centre.
 *
 * The sums are floats. They have the same bits on both processors, as both add in one order:
 *   1. each of 32 lanes adds every 32nd pixel of a cell
 *   2. the lanes are added in pairs that are 16 apart, then 8, 4, 2 and 1
 *   3. the cells of a group are added in turn, and then the groups
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_REGISTER_CELLS_H
#define LFV_VISION_REGISTER_CELLS_H

#include "vision/correlate/score.h"
#include "vision/base/ieee.h"
#include "vision/pyramid/plane.h"

#define LFV_CELL_SIDE   16
#define LFV_CELL_PIXELS (LFV_CELL_SIDE * LFV_CELL_SIDE)
#define LFV_CELL_LANES  32
#define LFV_CELL_GROUP  16
#define LFV_MAX_CELLS   1024 /* at one level */

/** In place of a slope: the pixel does not count. */
#define LFV_NO_SLOPE INT16_MIN

/** Of the reference, in units that fill these types. */
typedef struct LFVCell {
    int32_t x, y; ///< its first pixel
    uint16_t level[LFV_CELL_PIXELS];
    int16_t slope[2][LFV_CELL_PIXELS]; ///< across and down, after a slight blur
} LFVCell;

/* R is the reference, with its slopes G, and F is the frame, with its slopes D. */
enum LFVCellSum {
    LFV_SUM_COUNT,
    LFV_SUM_R,
    LFV_SUM_F,
    LFV_SUM_RR,
    LFV_SUM_RF,
    LFV_SUM_FF,
    LFV_SUM_G,
    LFV_SUM_D = LFV_SUM_G + 2,
    LFV_SUM_GR = LFV_SUM_D + 2,
    LFV_SUM_GF = LFV_SUM_GR + 2,
    LFV_SUM_GD = LFV_SUM_GF + 2,
    LFV_NB_CELL_SUMS = LFV_SUM_GD + 4,
};

/* What a cell adds to the totals. From LFV_TERM_RR on, products are about the cell's means. */
enum LFVCellTerm {
    LFV_TERM_COUNT,
    LFV_TERM_R,
    LFV_TERM_F,
    LFV_TERM_MEANS_RR, /* this and the next two: the count times a product of the means */
    LFV_TERM_MEANS_RF,
    LFV_TERM_MEANS_FF,
    LFV_TERM_SCORE, /* the cell's own */
    LFV_TERM_SCORE_SQUARED,
    LFV_TERM_PULL_SQUARED, /* of what the cell alone would add to a step */
    LFV_TERM_RR,
    LFV_TERM_RF,
    LFV_TERM_FF,
    LFV_TERM_GR,
    LFV_TERM_GF = LFV_TERM_GR + 2,
    LFV_TERM_GD = LFV_TERM_GF + 2,
    LFV_NB_TERMS = LFV_TERM_GD + 4,
};

/*
 * The totals are those of each term; then of each term from LFV_TERM_GR on times x, and times y;
 * and then of each from LFV_TERM_GD on times xx, xy and yy. A translation needs only the first.
 */
#define LFV_NB_PLACED (LFV_NB_TERMS - LFV_TERM_GR)
#define LFV_NB_TOTALS (LFV_NB_TERMS + 2 * LFV_NB_PLACED + 3 * 4)

typedef struct LFVCellTerms {
    double term[LFV_NB_TERMS];
    double x, y; ///< the centre of its LFVCellView
} LFVCellTerms;

/** Where a cell lies in the frame. */
typedef struct LFVCellView {
    int32_t x, y;      ///< a pixel that is before all of it
    float place[2][3]; ///< from there to pixel (i, j) of the cell is this times (i, j, 1)
    float reference_base, frame_base; ///< levels near those of the cell; sums are taken from them
    double centre[2]; ///< of the cell in the reference, from the centre of the region
} LFVCellView;

/** One pixel of a cell. All is 0 if it does not count. */
typedef struct LFVCellPixel {
    float count, reference, frame;
    float slope[2], frame_slope[2];
} LFVCellPixel;

/** Along one axis of the frame, from the view's pixel to one of the cell. */
LFV_INLINE float lfv_cell_place(const LFVCellView *view, int axis, int index)
{
    const int i = index % LFV_CELL_SIDE, j = index / LFV_CELL_SIDE;

    return view->place[axis][0] * (float)i +
           (view->place[axis][1] * (float)j + view->place[axis][2]);
}

/** The index of the first of the four levels around a pixel of the cell; -1 if one is outside. */
LFV_INLINE int lfv_cell_offset(const LFVCellView *view, const LFVGrayPlane *frame, int index)
{
    const uint32_t x = view->x + (int)lfv_cell_place(view, 0, index),
                   y = view->y + (int)lfv_cell_place(view, 1, index);

    return ((x < (uint32_t)frame->w - 1) & (y < (uint32_t)frame->h - 1))
               ? (int)(y * lfv_plane_pitch(frame->w) + x)
               : -1;
}

/** The upper two of those levels in one word, or the lower two. */
LFV_INLINE uint32_t lfv_two_levels(const LFVGrayPlane *frame, int offset, int are_lower)
{
    const uint16_t *at = frame->levels + LFV_MAX(offset, 0) + are_lower * lfv_plane_pitch(frame->w);

    return at[0] | (uint32_t)at[1] << 16;
}

/** The frame is interpolated bilinearly, and its slopes are those of that surface. */
LFV_INLINE LFVCellPixel lfv_cell_pixel(const LFVCell *cell, const LFVCellView *view, int index,
                                       int offset, uint32_t upper_two, uint32_t lower_two)
{
    const float across = lfv_cell_place(view, 0, index), down = lfv_cell_place(view, 1, index);
    const float right = across - (float)(int)across, below = down - (float)(int)down;
    const float counts = (float)((offset >= 0) & (cell->slope[0][index] != LFV_NO_SLOPE));
    const int upper_left = upper_two & 0xFFFF, lower_left = lower_two & 0xFFFF;
    const float upper_slope = (float)((int)(upper_two >> 16) - upper_left);
    const float lower_slope = (float)((int)(lower_two >> 16) - lower_left);
    const float upper = ((float)upper_left - view->frame_base) + right * upper_slope;
    const float lower = ((float)lower_left - view->frame_base) + right * lower_slope;
    const LFVCellPixel pixel = {
        counts,
        counts * ((float)cell->level[index] - view->reference_base),
        counts * (upper + below * (lower - upper)),
        { counts * (float)cell->slope[0][index], counts * (float)cell->slope[1][index] },
        { counts * (upper_slope + below * (lower_slope - upper_slope)), counts * (lower - upper) },
    };

    return pixel;
}

/** The sums of one lane lie stride apart. */
LFV_INLINE void lfv_cell_add(float *sums, int stride, LFVCellPixel p)
{
    sums[stride * LFV_SUM_COUNT] += p.count;
    sums[stride * LFV_SUM_R] += p.reference;
    sums[stride * LFV_SUM_F] += p.frame;
    sums[stride * LFV_SUM_RR] += p.reference * p.reference;
    sums[stride * LFV_SUM_RF] += p.reference * p.frame;
    sums[stride * LFV_SUM_FF] += p.frame * p.frame;
    LFV_UNROLL
    for (int a = 0; a < 2; a++) {
        sums[stride * (LFV_SUM_G + a)] += p.slope[a];
        sums[stride * (LFV_SUM_D + a)] += p.frame_slope[a];
        sums[stride * (LFV_SUM_GR + a)] += p.slope[a] * p.reference;
        sums[stride * (LFV_SUM_GF + a)] += p.slope[a] * p.frame;
        sums[stride * (LFV_SUM_GD + 2 * a)] += p.slope[a] * p.frame_slope[0];
        sums[stride * (LFV_SUM_GD + 2 * a + 1)] += p.slope[a] * p.frame_slope[1];
    }
}

LFV_INLINE void lfv_cell_terms(LFVCellTerms *terms, const float *sums, const LFVCellView *view)
{
    double *term = terms->term;
    const double count = sums[LFV_SUM_COUNT], share = 1 / LFV_MAX(count, 1);
    const double r = sums[LFV_SUM_R] * share, f = sums[LFV_SUM_F] * share;
    const double mean_r = view->reference_base + r, mean_f = view->frame_base + f;
    const double rr = sums[LFV_SUM_RR] - r * sums[LFV_SUM_R],
                 rf = sums[LFV_SUM_RF] - r * sums[LFV_SUM_F],
                 ff = sums[LFV_SUM_FF] - f * sums[LFV_SUM_F],
                 score = lfv_correlation_of(rf, rr, ff);
    const double gain = rf / LFV_MAX(rr, 1);

    terms->x = view->centre[0];
    terms->y = view->centre[1];
    term[LFV_TERM_COUNT] = count;
    term[LFV_TERM_R] = count * mean_r;
    term[LFV_TERM_F] = count * mean_f;
    term[LFV_TERM_MEANS_RR] = count * mean_r * mean_r;
    term[LFV_TERM_MEANS_RF] = count * mean_r * mean_f;
    term[LFV_TERM_MEANS_FF] = count * mean_f * mean_f;
    term[LFV_TERM_SCORE] = score * count;
    term[LFV_TERM_SCORE_SQUARED] = score * count * (score * count);
    term[LFV_TERM_PULL_SQUARED] = 0;
    term[LFV_TERM_RR] = rr;
    term[LFV_TERM_RF] = rf;
    term[LFV_TERM_FF] = ff;
    LFV_UNROLL
    for (int a = 0; a < 2; a++) {
        const double slope = sums[LFV_SUM_G + a] * share;
        double pull;

        term[LFV_TERM_GR + a] = sums[LFV_SUM_GR + a] - slope * sums[LFV_SUM_R];
        term[LFV_TERM_GF + a] = sums[LFV_SUM_GF + a] - slope * sums[LFV_SUM_F];
        term[LFV_TERM_GD + 2 * a] = sums[LFV_SUM_GD + 2 * a] - slope * sums[LFV_SUM_D];
        term[LFV_TERM_GD + 2 * a + 1] = sums[LFV_SUM_GD + 2 * a + 1] - slope * sums[LFV_SUM_D + 1];
        pull = term[LFV_TERM_GF + a] - gain * term[LFV_TERM_GR + a];
        term[LFV_TERM_PULL_SQUARED] += pull * pull;
    }
}

/** One of the totals, over a group of cells. */
LFV_INLINE double lfv_group_total(const LFVCellTerms *cells, int count, int total)
{
    const int placed = total - LFV_NB_TERMS, squared = placed - 2 * LFV_NB_PLACED;
    const int term = squared >= 0  ? LFV_TERM_GD + squared % 4
                     : placed >= 0 ? LFV_TERM_GR + placed % LFV_NB_PLACED
                                   : total;
    const int powers = squared >= 0 ? 2 : placed >= 0;
    const int powers_of_y = squared >= 0 ? squared / 4 : placed >= LFV_NB_PLACED;
    double sum = 0;

    for (const LFVCellTerms *cell = cells; cell < cells + count; cell++)
        sum += cell->term[term] * ((powers < 1        ? 1
                                    : powers_of_y < 1 ? cell->x
                                                      : cell->y) *
                                   (powers < 2        ? 1
                                    : powers_of_y < 2 ? cell->x
                                                      : cell->y));
    return sum;
}

/** The total of a term times two factors, each of which is 0 for none, 1 for x, or 2 for y. */
LFV_INLINE double lfv_total_of(const double *totals, int term, int first, int second)
{
    if (first && second)
        return totals[LFV_NB_TERMS + 2 * LFV_NB_PLACED + 4 * (first + second - 2) + term -
                      LFV_TERM_GD];
    return totals[term + (first + second) * LFV_NB_PLACED];
}

#endif /* LFV_VISION_REGISTER_CELLS_H */
