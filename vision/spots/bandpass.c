/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The band-pass in C: a Gaussian minus the mean over a square, both separable. Each slice keeps the
 * horizontal passes of the rows within reach in a ring. The picture's edge is replicated.
 */

#include <string.h>

#include "spots.h"
#include "vision/base/gray.h"

typedef struct Slice {
    const LFVSpotMethod *m;
    int halo;
    uint32_t *gray;   ///< a row, with the halo on each side
    uint32_t *square; ///< each column's sum over the square
    uint32_t *ring;   ///< for each row, its blur and then its sums over the square's width
    uint64_t *sums;
} Slice;

static int ring_rows(int halo)
{
    return 2 * halo + 1;
}

static size_t slice_words(const LFVSpotMethod *m)
{
    const int halo = lfv_band_halo(m->radius, m->blur_radius);

    return (size_t)m->w * (2 + 2 * ring_rows(halo)) + 2 * halo;
}

void lfv_bandpass_prepare(LFVTask *task)
{
    LFVSpotsPlan *plan = task->plan;
    const LFVSpotMethod *m = &plan->method;

    plan->weights = lfv_task_alloc(task, m->h, m->w * sizeof(*plan->weights));
    if (plan->samples)
        plan->blurred = lfv_task_alloc(task, m->h, m->w * sizeof(*plan->blurred));
    plan->rows = lfv_task_alloc(task, task->threads.count, slice_words(m) * sizeof(*plan->rows));
    plan->sums = lfv_task_alloc(task, task->threads.count, m->w * sizeof(*plan->sums));
}

static uint32_t *ring_row(const Slice *s, int y)
{
    return s->ring + (size_t)2 * s->m->w * ((y + s->halo) % ring_rows(s->halo));
}

static void read_row(const LFVTask *task, const Slice *s, const LFVImage *src, int y)
{
    const int left = s->m->x - s->halo, length = s->m->w + 2 * s->halo;
    const int first = LFV_MAX(-left, 0), end = LFV_MIN(length, task->in->w - left);

    lfv_read_gray(&task->in->fmt, s->gray + first, src, left + first,
                  LFV_CLIP(s->m->y + y, 0, task->in->h - 1), end - first);
    lfv_extend_row((uint8_t *)(s->gray + first), end - first, sizeof(*s->gray), first, length - end,
                   LFV_BORDER_REPLICATE, NULL);
}

LFV_ROW_FUNCTION(void, filter_row, (const Slice *s, uint32_t *restrict blur), (s, blur))
{
    const LFVSpotMethod m = *s->m;
    uint32_t *restrict gray = s->gray + s->halo;
    uint32_t *restrict sum = blur + m.w;

    for (int x = -s->halo, end = m.w + s->halo; x < end; x++)
        gray[x] ^= m.flip;
    for (int x = 0; x < m.w; x++) {
        blur[x] = m.tap[0] * gray[x];
        sum[x] = gray[x];
    }
    for (int i = 1; i <= m.blur_radius; i++)
        for (int x = 0; x < m.w; x++)
            blur[x] += m.tap[i] * (gray[x - i] + gray[x + i]);
    for (int i = 1; i <= m.radius; i++)
        for (int x = 0; x < m.w; x++)
            sum[x] += gray[x - i] + gray[x + i];
    for (int x = 0; x < m.w; x++)
        blur[x] = lfv_band_row(blur[x]);
}

/* Adds row y to the square, or with a sign of -1 takes it away. */
LFV_ROW_FUNCTION(void, add_to_square, (const Slice *s, int y, int sign), (s, y, sign))
{
    const uint32_t *sum = ring_row(s, y) + s->m->w;

    for (int x = 0, w = s->m->w; x < w; x++)
        s->square[x] += sign * sum[x];
}

LFV_ROW_FUNCTION(void, filter_columns,
                 (const Slice *s, uint32_t *restrict weights, uint32_t *restrict blurred, int y),
                 (s, weights, blurred, y))
{
    const LFVSpotMethod m = *s->m;
    const uint32_t *middle = ring_row(s, y), *square = s->square;
    uint64_t *restrict sums = s->sums;

    for (int x = 0; x < m.w; x++)
        sums[x] = (uint64_t)m.tap[0] * middle[x];
    for (int i = 1; i <= m.blur_radius; i++) {
        const uint32_t *up = ring_row(s, y - i), *down = ring_row(s, y + i);

        for (int x = 0; x < m.w; x++)
            sums[x] += (uint64_t)m.tap[i] * (up[x] + down[x]);
    }
    for (int x = 0; x < m.w; x++)
        weights[x] = lfv_band_weight(lfv_band_blurred(sums[x]), square[x], m.per_pixel);
    for (int x = 0; blurred && x < m.w; x++)
        blurred[x] = lfv_band_blurred(sums[x]);
}

static void mark_outside(const LFVRoi *roi, uint32_t *weights, int y)
{
    int x = 0;

    for (int i = roi->first_run[y]; i < roi->first_run[y + 1]; i++) {
        for (; x < roi->runs[i].x0 - roi->x; x++)
            weights[x] = LFV_NO_WEIGHT;
        x = roi->runs[i].x1 - roi->x;
    }
    for (; x < roi->w; x++)
        weights[x] = LFV_NO_WEIGHT;
}

static void bandpass_slice(LFVTask *task, const void *src, int index, int count)
{
    const LFVSpotsPlan *plan = task->plan;
    const LFVSpotMethod *m = &plan->method;
    const int halo = lfv_band_halo(m->radius, m->blur_radius);
    const int first = lfv_slice_start(m->h, index, count),
              end = lfv_slice_start(m->h, index + 1, count);
    uint32_t *memory = plan->rows + index * slice_words(m);
    const Slice s = { .m = m,
                      .halo = halo,
                      .square = memory,
                      .gray = memory + m->w,
                      .ring = memory + 2 * (m->w + halo),
                      .sums = plan->sums + index * m->w };

    memset(s.square, 0, m->w * sizeof(*s.square));
    for (int y = first - 2 * halo; first < end && y < end; y++) {
        read_row(task, &s, src, y + halo);
        filter_row(&s, ring_row(&s, y + halo));
        if (y + m->radius >= first - m->radius)
            add_to_square(&s, y + m->radius, 1);
        if (y < first)
            continue;
        filter_columns(&s, plan->weights + (size_t)y * m->w,
                       plan->blurred ? plan->blurred + (size_t)y * m->w : NULL, y);
        mark_outside(&plan->sel.roi, plan->weights + (size_t)y * m->w, m->y + y);
        add_to_square(&s, y - m->radius, -1);
    }
}

void lfv_bandpass(LFVTask *task, const LFVImage *src)
{
    lfv_task_slices(task, bandpass_slice, src);
}
