/*
 * The peaks among a template's scores, for both processors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_MATCH_PEAKS_H
#define LFV_VISION_MATCH_PEAKS_H

#include "vision/base/bitmap.h"
#include "vision/correlate/score.h"

/* No two matches are nearer than this, so only the best peak in each such square of places counts.
 */
#define LFV_PEAK_CELL 4

typedef struct LFVPeakMethod {
    LFVCorrelation shape;
    float min_score;
    int32_t across, down; ///< cells
    int32_t bitmap_pitch;
} LFVPeakMethod;

typedef struct LFVPeak {
    uint32_t place; ///< its index among the scores
    float score;
    float dx, dy; ///< from the place to the peak itself
} __attribute__((aligned(16))) LFVPeak;

/** Whether the template's centre, or the pixel after that, is in the region. */
LFV_INLINE int lfv_peak_counts(const LFVPeakMethod *m, const uint32_t *inside, int x, int y)
{
    x += m->shape.x + m->shape.w / 2;
    y += m->shape.y + m->shape.h / 2;
    return inside[lfv_bitmap_word(m->bitmap_pitch, x, y)] >> (x & 31) & 1;
}

LFV_INLINE int lfv_is_peak(const LFVCorrelation *c, const float *scores, int x, int y)
{
    const uint64_t own = lfv_score_rank(scores[y * c->places_w + x], y * c->places_w + x);
    int is_peak = 1;

    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            const int other = LFV_CLIP(y + j, 0, c->places_h - 1) * c->places_w +
                              LFV_CLIP(x + i, 0, c->places_w - 1);

            is_peak &= lfv_score_rank(scores[other], other) <= own;
        }
    }
    return is_peak;
}

LFV_INLINE void lfv_refine_peak(LFVPeak *peak, const LFVCorrelation *c, const float *scores)
{
    const int w = c->places_w, x = peak->place % w, y = peak->place / w;
    const int has_sides = x > 0 && x < w - 1;
    const int has_ends = y > 0 && y < c->places_h - 1;
    const float *s = scores + peak->place;

    /* A perfect match is just where it is, however uneven the slopes around it are. */
    if (peak->score > 0.999999f)
        return;
    peak->dx = has_sides ? lfv_parabola_peak(s[-1], s[0], s[1]) : 0;
    peak->dy = has_ends ? lfv_parabola_peak(s[-w], s[0], s[w]) : 0;
    if (has_sides && has_ends)
        lfv_paraboloid_peak(&peak->dx, &peak->dy, s, w);
}

/** Its score is 0 if the cell has none. inside has the words of the region's LFVBitmap. */
LFV_INLINE LFVPeak lfv_peak_in_cell(const LFVPeakMethod *m, const float *scores,
                                    const uint32_t *inside, int column, int row)
{
    const LFVCorrelation *c = &m->shape;
    LFVPeak peak = { 0, 0, 0, 0 };
    uint32_t high = 0; /* a bit for each place */

    for (int k = 0; k < LFV_PEAK_CELL * LFV_PEAK_CELL; k++) {
        const int x = column * LFV_PEAK_CELL + k % LFV_PEAK_CELL,
                  y = row * LFV_PEAK_CELL + k / LFV_PEAK_CELL;

        high |= (uint32_t)(x < c->places_w && y < c->places_h &&
                           scores[y * c->places_w + x] >= m->min_score)
                << k;
    }
    for (int k = 0; high >> k; k++) {
        const int x = column * LFV_PEAK_CELL + k % LFV_PEAK_CELL,
                  y = row * LFV_PEAK_CELL + k / LFV_PEAK_CELL;

        if (high >> k & 1 && scores[y * c->places_w + x] > peak.score &&
            lfv_is_peak(c, scores, x, y) && lfv_peak_counts(m, inside, x, y)) {
            peak.place = y * c->places_w + x;
            peak.score = scores[peak.place];
        }
    }
    if (peak.score > 0)
        lfv_refine_peak(&peak, c, scores);
    return peak;
}

#endif /* LFV_VISION_MATCH_PEAKS_H */
