/*
 * A warp with Lanczos interpolation in C. Where the picture is only shifted, all samples have the
 * same weights, and it is filtered down and then across. Else each sample gathers its own 36.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/base/exact.h"
#include "warp.h"

#define PIECE 256 /* pixels */
#define TAPS  LFV_LANCZOS_TAPS

static double sine_of_turns(double turns)
{
    double cosine, sine;

    lfv_unit_vector(turns, &cosine, &sine);
    return sine;
}

/* The nearest tap takes up the rounding, so that a flat picture stays as it is. */
static void fill_taps(LFVLanczosTaps *taps, double fraction)
{
    double weights[TAPS] = { 0 }, total = 0;
    int rest = 1 << LFV_LANCZOS_BITS;

    /* The factor sin(pi x) is the same for all taps but for its sign, and so drops out. */
    for (int k = 0; fraction > 0 && k < TAPS; k++) {
        const double x = fraction + LFV_LANCZOS_BEFORE - k;

        total += weights[k] = (k % 2 ? -1 : 1) * sine_of_turns(x / 6) / (x * x);
    }
    for (int k = 0; fraction > 0 && k < TAPS; k++)
        rest -= taps->weight[k] = (int16_t)lrint(ldexp(weights[k] / total, LFV_LANCZOS_BITS));
    taps->weight[LFV_LANCZOS_BEFORE + (fraction > 0.5)] += rest;
}

const LFVLanczosTaps *lfv_lanczos_table(LFVTask *task)
{
    LFVLanczosTaps *table = lfv_task_alloc(task, LFV_LANCZOS_PHASES, sizeof(*table));

    for (int phase = 0; table && phase < LFV_LANCZOS_PHASES; phase++)
        fill_taps(&table[phase], (double)phase / LFV_LANCZOS_PHASES);
    return table;
}

/* One plane of a job. */
typedef struct Pass {
    const LFVWarpPlan *plan;
    const LFVWarpMap *map;
    const LFVFormat *fmt;
    const LFVJob *job;
    int plane, channels;
    uint32_t black[4]; ///< of each channel
} Pass;

static int64_t sum_at_border(const Pass *p, int channel, int left, int top,
                             const LFVLanczosTaps *across, const LFVLanczosTaps *down)
{
    const LFVFormat fmt = *p->fmt;
    int columns[TAPS];
    int64_t sum = 0;

    for (int i = 0; i < TAPS; i++)
        columns[i] = lfv_border_index(left + i, p->map->w, p->plan->border);
    for (int j = 0; j < TAPS; j++) {
        const int y = lfv_border_index(top + j, p->map->h, p->plan->border);
        int32_t in_row = 0;

        for (int i = 0; i < TAPS; i++) {
            const uint32_t level = y < 0 || columns[i] < 0
                                       ? p->black[channel]
                                       : lfv_level_at(&fmt, lfv_row(p->job->src, p->plane, y),
                                                      columns[i] * p->channels + channel);

            in_row += across->weight[i] * (int32_t)level;
        }
        sum += (int64_t)down->weight[j] * in_row;
    }
    return sum;
}

LFV_INLINE int64_t sum_inside(int bytes, const LFVFormat *fmt, const uint8_t *corner,
                              ptrdiff_t pitch, int channels, const LFVLanczosTaps *across,
                              const LFVLanczosTaps *down)
{
    int64_t sum = 0;

#pragma GCC unroll 6
    for (int j = 0; j < TAPS; j++, corner += pitch) {
        int32_t in_row = 0;

#pragma GCC unroll 6
        for (int i = 0; i < TAPS; i++)
            in_row +=
                across->weight[i] * (int32_t)(bytes ? lfv_sample(bytes, corner, i)
                                                    : lfv_level_at(fmt, corner, i * channels));
        sum += (int64_t)down->weight[j] * in_row;
    }
    return sum;
}

/* bytes is that of a pixel which is just its level, or 0 for any other format. */
LFV_INLINE void gather_as(int bytes, uint32_t *levels, const Pass *p, int x, int y, int count)
{
    const LFVFormat fmt = *p->fmt;
    const ptrdiff_t pitch = p->job->src->pitch[p->plane];
    const int channels = bytes ? 1 : p->channels, max_value = lfv_max_value(&fmt);

    for (int i = 0; i < count; i++) {
        const LFVWarpPlace at = lfv_lanczos_place(p->map, p->plan->kind, x + i, y);
        const LFVLanczosTaps *across = &p->plan->taps[lfv_lanczos_phase(at.x)];
        const LFVLanczosTaps *down = &p->plan->taps[lfv_lanczos_phase(at.y)];
        const int left = lfv_lanczos_first(at.x), top = lfv_lanczos_first(at.y);

        for (int c = 0; c < channels; c++)
            *levels++ = lfv_lanczos_level(left < 0 || top < 0 || left > p->map->w - TAPS ||
                                                  top > p->map->h - TAPS
                                              ? sum_at_border(p, c, left, top, across, down)
                                              : sum_inside(bytes, &fmt,
                                                           lfv_row(p->job->src, p->plane, top) +
                                                               (left * channels + c) * fmt.bytes,
                                                           pitch, channels, across, down),
                                          max_value);
    }
}

static void gather(uint32_t *levels, const Pass *p, int x, int y, int count)
{
    if (p->channels == 1 && lfv_holds_plain_levels(p->fmt))
        LFV_FOR_BYTES(p->fmt->bytes, gather_as, levels, p, x, y, count);
    else
        gather_as(0, levels, p, x, y, count);
}

LFV_ROW_FUNCTION(void, add_row,
                 (int32_t *restrict sums, const uint32_t *restrict levels, int32_t weight, int n),
                 (sums, levels, weight, n))
{
    for (int i = 0; i < n; i++)
        sums[i] += weight * (int32_t)levels[i];
}

LFV_ROW_FUNCTION(void, filter_across,
                 (uint32_t *restrict levels, const int32_t *restrict sums, LFVLanczosTaps taps,
                  int channels, int max_value, int n),
                 (levels, sums, taps, channels, max_value, n))
{
    for (int i = 0; i < n; i++) {
        int64_t sum = 0;

#pragma GCC unroll 6
        for (int k = 0; k < TAPS; k++)
            sum += (int64_t)sums[i + k * channels] * (int32_t)taps.weight[k];
        levels[i] = lfv_lanczos_level(sum, max_value);
    }
}

/* For pixels whose taps all lie between the left and the right edge of the source. */
static void shift(uint32_t *levels, const Pass *p, int x, int y, int count)
{
    const LFVWarpPlace at = lfv_lanczos_place(p->map, LFV_WARP_SHIFT, x, y);
    const int n = (count + TAPS - 1) * p->channels;
    const ptrdiff_t start = (ptrdiff_t)lfv_lanczos_first(at.x) * p->channels * p->fmt->bytes;
    uint32_t row[4 * (PIECE + TAPS)];
    int32_t sums[4 * (PIECE + TAPS)];

    for (int i = 0; i < n; i++)
        sums[i] = 0;
    for (int j = 0; j < TAPS; j++) {
        const int from = lfv_border_index(lfv_lanczos_first(at.y) + j, p->map->h, p->plan->border);

        if (from >= 0)
            lfv_read_levels(p->fmt, row, lfv_row(p->job->src, p->plane, from) + start, n);
        for (int i = 0; from < 0 && i < n; i++)
            row[i] = p->black[i % p->channels];
        add_row(sums, row, p->plan->taps[lfv_lanczos_phase(at.y)].weight[j], n);
    }
    filter_across(levels, sums, p->plan->taps[lfv_lanczos_phase(at.x)], p->channels,
                  lfv_max_value(p->fmt), count * p->channels);
}

static void write_span(const Pass *p, int first, int end, int y,
                       void (*find)(uint32_t *levels, const Pass *p, int x, int y, int count))
{
    uint8_t *row = lfv_row(p->job->dst, p->plane, y);
    uint32_t levels[4 * PIECE];

    for (int x = first; x < end; x += PIECE) {
        const int count = LFV_MIN(PIECE, end - x);

        find(levels, p, x, y, count);
        lfv_write_levels(p->fmt, row + x * p->channels * p->fmt->bytes, levels,
                         count * p->channels);
    }
}

void lfv_lanczos_row(const LFVTask *task, const LFVWarpPlan *plan, const LFVJob *job, int plane,
                     int y)
{
    const LFVFormat *fmt = &task->in->fmt;
    const int w = lfv_extent(fmt, plane, task->out->w, task->out->h).w;
    Pass p = { plan, &plan->map[plane], fmt, job, plane, fmt->plane[plane].channels };
    int first = 0, end = 0; /* of the pixels that shift() can take */

    for (int c = 0; c < p.channels; c++)
        p.black[c] = lfv_black(fmt, fmt->plane[plane].component[c]);
    if (plan->kind == LFV_WARP_SHIFT) {
        const int left = lfv_lanczos_first(lfv_lanczos_place(p.map, LFV_WARP_SHIFT, 0, 0).x);

        first = LFV_CLIP(-left, 0, w);
        end = LFV_CLIP(p.map->w - TAPS + 1 - left, first, w);
    }
    write_span(&p, 0, first, y, gather);
    write_span(&p, first, end, y, shift);
    write_span(&p, end, w, y, gather);
}
