/*
 * Zero-mean normalised cross-correlation, as register, match and piv use it on both processors.
 *
 * A template of n pixels T is laid on a picture I at each of many places. From exact sums,
 *
 *     score = (n sum(T I) - sum(T) sum(I)) / (spread(T) spread(I))
 *     spread(V) = sqrt(n sum(V V) - sum(V) sum(V))
 *
 * So a score is the same however the sums were found: by tensor cores, one by one, or by an FFT.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CORRELATE_SCORE_H
#define LFV_VISION_CORRELATE_SCORE_H

#include "vision/base/ieee.h"
#include "vision/pyramid/plane.h"

/* With this, a sum of products of bytes fits in 32 bits, and the rest of a score in 64. */
#define LFV_MAX_TEMPLATE 256 /* pixels on a side */

/**
 * A grid of templates, each of which is tried at a rectangle of places. A place is where the
 * template's top left pixel lies in the picture, which may be outside it. The scores are in raster
 * order, one template after another.
 */
typedef struct LFVCorrelation {
    int32_t w, h;                          ///< of a template
    int32_t across, down;                  ///< templates
    int32_t template_x, template_y;        ///< of the first, in the plane of the templates
    int32_t template_step;                 ///< from one template to the next in that plane
    int32_t x, y;                          ///< the first place of the first template
    int32_t step;                          ///< from there to that of the next template
    int32_t places_w, places_h;            ///< of each template
    int32_t template_bytes, picture_bytes; ///< 1 if all levels of that plane are below 256, else 2
} LFVCorrelation;

LFV_INLINE int lfv_correlation_places(const LFVCorrelation *c)
{
    return c->places_w * c->places_h;
}

/** The size of the rectangle that holds the places of all templates. */
LFV_INLINE int lfv_correlation_span_w(const LFVCorrelation *c)
{
    return (c->across - 1) * c->step + c->places_w;
}

LFV_INLINE int lfv_correlation_span_h(const LFVCorrelation *c)
{
    return (c->down - 1) * c->step + c->places_h;
}

/** What a score needs of the pixels of a template, or of those under it. */
typedef struct LFVNorm {
    uint32_t sum;
    float spread;
} __attribute__((aligned(8))) LFVNorm;

LFV_INLINE LFVNorm lfv_norm(uint32_t n, uint32_t sum, uint64_t squares)
{
    const LFVNorm norm = { sum, lfv_sqrt((float)(int64_t)(n * squares - (uint64_t)sum * sum)) };

    return norm;
}

/** It is 0 if either side is flat. */
LFV_INLINE float lfv_score(uint32_t n, uint64_t products, LFVNorm a, LFVNorm b)
{
    const float spreads = a.spread * b.spread;
    const float score =
        (float)(int64_t)(n * products - (uint64_t)a.sum * b.sum) / LFV_MAX(spreads, 1);

    return LFV_CLIP(score, -1, 1);
}

/** A number that is greater for the better of two places: the higher score, or else the earlier. */
LFV_INLINE uint64_t lfv_score_rank(float score, uint32_t place)
{
    return (uint64_t)(score > 0 ? lfv_float_bits(score) : 0) << 32 | ~place;
}

/** The correlation that a covariance and two variances come to; 0 if either side is flat. */
LFV_INLINE double lfv_correlation_of(double covariance, double a, double b)
{
    const double score = a > 0 && b > 0 ? covariance / lfv_sqrt_double(a * b) : 0;

    return LFV_CLIP(score, -1, 1);
}

/** Where a parabola through three scores has its peak, from the middle one. That is the highest. */
LFV_INLINE float lfv_parabola_peak(float before, float middle, float after)
{
    const float curvature = (middle - before) + (middle - after);

    return curvature > 0 ? LFV_CLIP(0.5f * (after - before) / curvature, -0.5f, 0.5f) : 0;
}

/**
 * The same for a paraboloid through nine scores, whose rows are w apart. It follows a peak that is
 * long and slanted, where a parabola on each axis does not. If it has no peak, the offsets stay.
 */
LFV_INLINE void lfv_paraboloid_peak(float *dx, float *dy, const float *s, int w)
{
    const float xx = (s[0] - s[-1]) + (s[0] - s[1]), yy = (s[0] - s[-w]) + (s[0] - s[w]);
    const float xy = 0.25f * ((s[w - 1] - s[w + 1]) + (s[1 - w] - s[-1 - w]));
    const float slope_x = 0.5f * (s[1] - s[-1]), slope_y = 0.5f * (s[w] - s[-w]);
    const float determinant = xx * yy - xy * xy;

    if (determinant > 0) {
        *dx = LFV_CLIP((yy * slope_x - xy * slope_y) / determinant, -0.5f, 0.5f);
        *dy = LFV_CLIP((xx * slope_y - xy * slope_x) / determinant, -0.5f, 0.5f);
    }
}

#endif /* LFV_VISION_CORRELATE_SCORE_H */
