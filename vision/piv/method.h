/*
 * The steps of particle image velocimetry (PIV), for both processors.
 *
 * Each pass correlates windows of the earlier picture with the later one. Each pass but the first
 * does so after both pictures have been deformed, each by half of the flow that the pass before has
 * found, and so measures only what is left. A vector thus belongs to the middle of its tracers'
 * paths. An earlier pass whose windows are large is made on pictures of half the size.
 *
 * Floats are added in one order on both processors, and so give the same bits.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_PIV_METHOD_H
#define LFV_VISION_PIV_METHOD_H

#include "vision/correlate/score.h"
#include "vision/warp/lanczos.h"

/* The normalised median test, with the values of Westerweel and Scarano (Exp. Fluids 39, 2005). */
#define LFV_MEDIAN_TEST_LIMIT 2.0f
#define LFV_MEDIAN_TEST_NOISE 0.1f /* pixels */
#define LFV_FEWEST_NEIGHBOURS 3

/* The score of pure noise has a deviation of 1 / the window's side. A peak must be so many of
 * those. */
#define LFV_PIV_SIGMAS 4.5f
/* The least score of a broad peak's neighbours. */
#define LFV_BROAD_PEAK 0.2f

enum LFVVectorState {
    LFV_VECTOR_INVALID,
    LFV_VECTOR_VALID,
    LFV_VECTOR_OUTSIDE, ///< of the region
};

typedef struct LFVVector {
    float u, v;
    float score;
    int32_t state;
} __attribute__((aligned(16))) LFVVector;

typedef struct LFVFlow {
    float u, v;
} __attribute__((aligned(8))) LFVFlow;

/**
 * What a pass tells the next: a vector at the centre of each of its windows. Vectors are always in
 * pixels of the picture, and centres are in those of the next pass's level of the pyramid.
 */
typedef struct LFVForecastField {
    const LFVFlow *flow; ///< NULL before the first pass
    int32_t across, down;
    float x, y;     ///< of the first centre
    float per_step; ///< 1 / the distance between centres
} LFVForecastField;

LFV_INLINE float lfv_window_centre(int first, int index, const LFVCorrelation *pass)
{
    return (float)(first + index * pass->step) + 0.5f * (float)(pass->w - 1);
}

/** Where a coordinate lies among so many centres. Beyond the outermost, the field is level. */
LFV_INLINE float lfv_among_centres(const LFVForecastField *f, float from_first, int count)
{
    return LFV_CLIP(from_first * f->per_step, 0, (float)(count - 1));
}

LFV_INLINE LFVFlow lfv_flow_between(LFVFlow from, LFVFlow to, float share)
{
    const LFVFlow flow = { from.u + share * (to.u - from.u), from.v + share * (to.v - from.v) };

    return flow;
}

/** At any height in one column of centres. */
LFV_INLINE LFVFlow lfv_flow_in_column(const LFVForecastField *f, int column, float y)
{
    const float row = lfv_among_centres(f, y - f->y, f->down);
    const LFVFlow *upper = f->flow + (int)row * f->across + LFV_MIN(column, f->across - 1);

    return lfv_flow_between(*upper, upper[(int)row < f->down - 1 ? f->across : 0],
                            row - (float)(int)row);
}

LFV_INLINE LFVFlow lfv_flow_at(const LFVForecastField *f, float x, float y)
{
    const float column = lfv_among_centres(f, x - f->x, f->across);

    return lfv_flow_between(lfv_flow_in_column(f, (int)column, y),
                            lfv_flow_in_column(f, (int)column + 1, y), column - (float)(int)column);
}

LFV_INLINE LFVFlow lfv_window_forecast(const LFVForecastField *f, const LFVCorrelation *pass, int i,
                                       int j)
{
    const LFVFlow still = { 0, 0 };

    return f->flow ? lfv_flow_at(f, lfv_window_centre(pass->template_x, i, pass),
                                 lfv_window_centre(pass->template_y, j, pass))
                   : still;
}

/** Half of a displacement, in phases of the Lanczos table. */
typedef struct LFVHalfWays {
    int32_t x, y;
} LFVHalfWays;

/** For a displacement of less than 256 pixels. Adding the bias lets a conversion round. */
LFV_INLINE LFVHalfWays lfv_half_ways(LFVFlow flow, int level)
{
    const int bias = 128 * LFV_LANCZOS_PHASES;
    const float half = (float)(LFV_LANCZOS_PHASES / 2 >> level), rounder = (float)bias + 0.5f;
    const LFVHalfWays ways = { (int)(flow.u * half + rounder) - bias,
                               (int)(flow.v * half + rounder) - bias };

    return ways;
}

/** The pixel under the first tap, for a place that is given in phases. */
LFV_INLINE int lfv_first_tap(int place)
{
    return (place & -LFV_LANCZOS_PHASES) / LFV_LANCZOS_PHASES - LFV_LANCZOS_BEFORE;
}

/** The level at a place that is given in phases. */
LFV_INLINE uint32_t lfv_plane_lanczos(const LFVGrayPlane *plane, const LFVLanczosTaps *table, int x,
                                      int y, int max_value)
{
    const LFVLanczosTaps across = table[x & (LFV_LANCZOS_PHASES - 1)],
                         down = table[y & (LFV_LANCZOS_PHASES - 1)];
    const int left = lfv_first_tap(x), top = lfv_first_tap(y);
    int64_t sum = 0;

    if (left >= 0 && top >= 0 && left <= plane->w - LFV_LANCZOS_TAPS &&
        top <= plane->h - LFV_LANCZOS_TAPS) {
        const uint16_t *row = lfv_plane_row(plane, top) + left;

        LFV_UNROLL
        for (int j = 0; j < LFV_LANCZOS_TAPS; j++, row += lfv_plane_pitch(plane->w)) {
            int32_t in_row = 0;

            LFV_UNROLL
            for (int i = 0; i < LFV_LANCZOS_TAPS; i++)
                in_row += across.weight[i] * row[i];
            sum += (int64_t)in_row * (int32_t)down.weight[j];
        }
    } else {
        LFV_UNROLL
        for (int j = 0; j < LFV_LANCZOS_TAPS; j++) {
            int32_t in_row = 0;

            LFV_UNROLL
            for (int i = 0; i < LFV_LANCZOS_TAPS; i++)
                in_row += across.weight[i] * (int32_t)lfv_plane_nearest(plane, left + i, top + j);
            sum += (int64_t)in_row * (int32_t)down.weight[j];
        }
    }
    return lfv_lanczos_level(sum, max_value);
}

/** One pixel of both deformed pictures. A tracer that moves as forecast has one place in both. */
LFV_INLINE void lfv_deform_pixel(uint16_t *earlier, uint16_t *later, const LFVGrayPlane *pictures,
                                 LFVHalfWays ways, const LFVLanczosTaps *table, int x, int y,
                                 int max_value)
{
    const int unit = LFV_LANCZOS_PHASES;
    const uint32_t before =
        lfv_plane_lanczos(&pictures[0], table, x * unit - ways.x, y * unit - ways.y, max_value);

    *later =
        lfv_plane_lanczos(&pictures[1], table, x * unit + ways.x, y * unit + ways.y, max_value);
    *earlier = before;
}

/** The natural logarithm of a normal float above 0, to about six decimals. */
LFV_INLINE float lfv_log_float(float x)
{
    const uint32_t bits = lfv_float_bits(x);
    const float fraction = lfv_float_of_bits((bits & 0x7FFFFF) | 0x3F800000);
    const float t = (fraction - 1.41421356f) / (fraction + 1.41421356f), u = t * t;

    return ((float)(bits >> 23) - 126.5f) * 0.69314718f +
           2 * t * (1 + u * (1.0f / 3 + u * (1.0f / 5 + u * (1.0f / 7))));
}

/**
 * Where a peak is, from its highest score. Tracers give one that is near a Gaussian, whose
 * logarithm is a parabola. The diagonal neighbours count only if the peak is broad enough to lift
 * them out of the noise.
 */
LFV_INLINE LFVFlow lfv_gaussian_peak(const float *s, int side)
{
    const float least = 0.01f;
    float logs[9], lowest = *s;
    LFVFlow peak;

    LFV_UNROLL
    for (int k = 0; k < 9; k++) {
        const float score = s[(k / 3 - 1) * side + k % 3 - 1];

        lowest = LFV_MIN(lowest, score);
        logs[k] = lfv_log_float(LFV_MAX(score, least));
    }
    peak.u = LFV_MIN(s[-1], s[1]) > least ? lfv_parabola_peak(logs[3], logs[4], logs[5])
                                          : lfv_parabola_peak(s[-1], *s, s[1]);
    peak.v = LFV_MIN(s[-side], s[side]) > least ? lfv_parabola_peak(logs[1], logs[4], logs[7])
                                                : lfv_parabola_peak(s[-side], *s, s[side]);
    if (lowest > LFV_BROAD_PEAK)
        lfv_paraboloid_peak(&peak.u, &peak.v, logs + 4, 3);
    return peak;
}

/**
 * The vector of a window, from its scores and the best of their places. It is valid so far if that
 * is a peak, and stands out of the noise.
 * @param level of the pyramid, in which the pass is
 */
LFV_INLINE LFVVector lfv_measure_vector(const LFVCorrelation *pass, const float *scores, int best,
                                        LFVFlow forecast, int level)
{
    const int side = pass->places_w, reach = side / 2, x = best % side, y = best / side;
    const float *s = scores + best;
    LFVVector vector = { (float)(x - reach), (float)(y - reach), LFV_MAX(*s, 0),
                         LFV_VECTOR_INVALID };

    if (x > 0 && y > 0 && x < side - 1 && y < side - 1) {
        const LFVFlow peak = lfv_gaussian_peak(s, side);

        vector.u += peak.u;
        vector.v += peak.v;
        vector.state =
            *s * (float)pass->w >= LFV_PIV_SIGMAS ? LFV_VECTOR_VALID : LFV_VECTOR_INVALID;
    }
    vector.u = forecast.u + vector.u * (float)(1 << level);
    vector.v = forecast.v + vector.v * (float)(1 << level);
    return vector;
}

#define LFV_NO_NEIGHBOUR 1e30f

/** Of the count values among eight that are not LFV_NO_NEIGHBOUR. It sorts them. */
LFV_INLINE float lfv_median_of_eight(float *values, int count)
{
    float sum = 0;

    LFV_UNROLL
    for (int round = 0; round < 8; round++) {
        LFV_UNROLL
        for (int i = round % 2; i < 7; i += 2) {
            const float lower = LFV_MIN(values[i], values[i + 1]);

            values[i + 1] = LFV_MAX(values[i], values[i + 1]);
            values[i] = lower;
        }
    }
    LFV_UNROLL
    for (int i = 0; i < 8; i++)
        sum += (i == (count - 1) / 2 ? values[i] : 0) + (i == count / 2 ? values[i] : 0);
    return 0.5f * sum;
}

/** How far a value is from the neighbours' median, in their own usual distance from that. */
LFV_INLINE float lfv_normalised_residual(float *median, float *neighbours, int count, float own)
{
    *median = lfv_median_of_eight(neighbours, count);
    LFV_UNROLL
    for (int i = 0; i < 8; i++)
        neighbours[i] = __builtin_fabsf(neighbours[i] - *median);
    return (own - *median) / (lfv_median_of_eight(neighbours, count) + LFV_MEDIAN_TEST_NOISE);
}

/**
 * The vector of a window after the median test, among those that the pass has measured.
 * @param flow has the forecast for the window, and gets what the next pass is to start from
 */
LFV_INLINE LFVVector lfv_validate_vector(LFVFlow *flow, const LFVCorrelation *pass,
                                         const LFVVector *measured, int i, int j)
{
    LFVVector own = measured[j * pass->across + i];
    int nb_around = 0, nb_valid = 0, is_usual = 1;
    float u[8], v[8];

    LFV_UNROLL
    for (int k = 0; k < 8; k++) {
        const int x = i + (k + k / 4) % 3 - 1, y = j + (k + k / 4) / 3 - 1;
        const LFVVector other = measured[LFV_CLIP(y, 0, pass->down - 1) * pass->across +
                                         LFV_CLIP(x, 0, pass->across - 1)];
        const int is_there = x >= 0 && y >= 0 && x < pass->across && y < pass->down &&
                             other.state != LFV_VECTOR_OUTSIDE;
        const int is_valid = is_there && other.state == LFV_VECTOR_VALID;

        u[k] = is_valid ? other.u : LFV_NO_NEIGHBOUR;
        v[k] = is_valid ? other.v : LFV_NO_NEIGHBOUR;
        nb_around += is_there;
        nb_valid += is_valid;
    }
    if (nb_valid) {
        const float across = lfv_normalised_residual(&flow->u, u, nb_valid, own.u);
        const float down = lfv_normalised_residual(&flow->v, v, nb_valid, own.v);

        is_usual = across * across + down * down <= LFV_MEDIAN_TEST_LIMIT * LFV_MEDIAN_TEST_LIMIT;
    }
    if (own.state == LFV_VECTOR_VALID &&
        (!is_usual || nb_valid < LFV_MIN(nb_around, LFV_FEWEST_NEIGHBOURS)))
        own.state = LFV_VECTOR_INVALID;
    if (own.state == LFV_VECTOR_VALID) {
        flow->u = own.u;
        flow->v = own.v;
    }
    return own;
}

#endif /* LFV_VISION_PIV_METHOD_H */
