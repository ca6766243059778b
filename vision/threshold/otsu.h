/*
 * Otsu's criterion, compared exactly, so that both processors break ties alike.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_THRESHOLD_OTSU_H
#define LFV_VISION_THRESHOLD_OTSU_H

#include "vision/base/common.h"

/** A picture's pixels up to and including one level. */
typedef struct LFVSplit {
    uint64_t sum;
    uint32_t count;
    uint32_t level;
    double score; ///< near the variance between the classes; negative for no split at all
} LFVSplit;

#define LFV_OTSU_LIMBS 7 /* of 32 bits: a gap of 72 bits, squared, times two counts of 28 */

/* gap = (mean above - mean below) * both counts = *high * 2^32 + the returned word */
LFV_INLINE uint32_t lfv_otsu_gap(uint64_t *high, const LFVSplit *s, const LFVSplit *all)
{
    uint64_t above = all->sum - s->sum, rest = all->count - s->count;
    int64_t low = (int64_t)((above & 0xFFFFFFFF) * s->count - (s->sum & 0xFFFFFFFF) * rest);

    *high = (above >> 32) * s->count - (s->sum >> 32) * rest + (uint64_t)(low >> 32);
    return (uint32_t)low;
}

LFV_INLINE void lfv_otsu_score(LFVSplit *s, const LFVSplit *all)
{
    uint64_t high;
    uint32_t low = lfv_otsu_gap(&high, s, all);
    double gap = (double)high * 4294967296.0 + low;

    s->score = s->count < all->count ? gap * gap / ((double)s->count * (all->count - s->count)) : 0;
}

/* sum += x * factor * 2^(32 * place) */
LFV_INLINE void lfv_otsu_add_product(uint32_t *sum, const uint32_t *x, uint32_t factor, int place)
{
    uint64_t carry = 0;

    for (int i = place; i < LFV_OTSU_LIMBS; i++) {
        carry += (uint64_t)x[i - place] * factor + sum[i];
        sum[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

/* The score of s, times the denominators of both s and other. */
LFV_INLINE void lfv_otsu_cross(uint32_t *out, const LFVSplit *s, const LFVSplit *other,
                               const LFVSplit *all)
{
    uint32_t gap[LFV_OTSU_LIMBS] = { 0 }, square[LFV_OTSU_LIMBS] = { 0 };
    uint64_t high, counts = (uint64_t)other->count * (all->count - other->count);

    gap[0] = lfv_otsu_gap(&high, s, all);
    gap[1] = (uint32_t)high;
    gap[2] = (uint32_t)(high >> 32);
    lfv_otsu_add_product(square, gap, gap[0], 0);
    lfv_otsu_add_product(square, gap, gap[1], 1);
    lfv_otsu_add_product(square, gap, gap[2], 2);
    lfv_otsu_add_product(out, square, (uint32_t)counts, 0);
    lfv_otsu_add_product(out, square, (uint32_t)(counts >> 32), 1);
}

/** Whether a is the better threshold. Doubles decide unless they are too close to call. */
LFV_INLINE int lfv_otsu_beats(const LFVSplit *a, const LFVSplit *b, const LFVSplit *all)
{
    uint32_t x[LFV_OTSU_LIMBS] = { 0 }, y[LFV_OTSU_LIMBS] = { 0 };
    int order = 0;

    if (a->score <= 0 || b->score <= 0 || a->score > b->score * (1 + 1e-9) ||
        b->score > a->score * (1 + 1e-9))
        return a->score > b->score;
    lfv_otsu_cross(x, a, b, all);
    lfv_otsu_cross(y, b, a, all);
    for (int i = 0; i < LFV_OTSU_LIMBS; i++)
        if (x[i] != y[i])
            order = x[i] > y[i] ? 1 : -1;
    return order ? order > 0 : a->level < b->level;
}

/** Advances s over n bins from level first, and keeps in best the best level that occurs. */
LFV_INLINE void lfv_otsu_scan(LFVSplit *best, LFVSplit *s, const uint32_t *bins, int first, int n,
                              const LFVSplit *all)
{
    for (int i = 0; i < n; i++) {
        if (!bins[i])
            continue;
        s->level = first + i;
        s->count += bins[i];
        s->sum += (uint64_t)bins[i] * s->level;
        lfv_otsu_score(s, all);
        if (lfv_otsu_beats(s, best, all))
            *best = *s;
    }
}

#endif /* LFV_VISION_THRESHOLD_OTSU_H */
