/*
 * Canny's edge detector in C. Slices class each pixel by its gradient, and then one thread follows
 * the edges from their strong pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "vision/base/gray.h"
#include "canny.h"

enum {
    NO_EDGE,
    WEAK,
    STRONG,
    EDGE
};

/* Rings of rows, each of which has one more entry on either side of the picture. */
#define RING 4

typedef struct LFVCannyRows {
    uint16_t *samples; ///< a buffer for one row
    uint16_t *gray[RING];
    uint64_t *magnitude[RING];
} Rows;

static int plan_canny(LFVTask *task, const void *params)
{
    const LFVCannyParams *par = params;
    /* The defaults are the same shares of the range at every depth. */
    const double gain = lfv_max_value(&task->in->fmt) / 255.0;
    const double first = par->low < 0 ? 50 * gain : par->low,
                 second = par->high < 0 ? 150 * gain : par->high;
    const double low = LFV_MIN(first, second), high = LFV_MAX(first, second);

    ((LFVCannyPlan *)task->plan)->limits =
        (LFVCannyLimits){ .low = (uint64_t)(par->l2 ? low * low : low),
                          .high = (uint64_t)(par->l2 ? high * high : high),
                          .l2 = par->l2 };
    return 0;
}

static int prepare_canny(LFVTask *task)
{
    LFVCannyPlan *plan = task->plan;
    const size_t w = task->in->w, h = task->in->h;

    plan->classes = lfv_task_alloc(task, w + 2, h + 2);
    plan->stack = lfv_task_alloc(task, w * h, sizeof(*plan->stack));
    plan->rows = lfv_task_alloc(task, task->threads.count, sizeof(*plan->rows));
    for (int i = 0; plan->rows && i < task->threads.count; i++) {
        plan->rows[i].samples = lfv_task_alloc(task, w, sizeof(uint16_t));
        for (int k = 0; k < RING; k++) {
            plan->rows[i].gray[k] = lfv_task_alloc(task, w + 2, sizeof(uint16_t));
            plan->rows[i].magnitude[k] = lfv_task_alloc(task, w + 2, sizeof(uint64_t));
        }
    }
    return 0;
}

static uint16_t *gray_row(const Rows *rows, int y)
{
    return rows->gray[y & (RING - 1)] + 1;
}

static uint64_t *magnitude_row(const Rows *rows, int y)
{
    return rows->magnitude[y & (RING - 1)] + 1;
}

static uint8_t *class_row(const LFVTask *task, int y)
{
    return ((const LFVCannyPlan *)task->plan)->classes + (size_t)(y + 1) * (task->in->w + 2) + 1;
}

static void widen_with_border(int bytes, uint16_t *dst, const void *src, int w)
{
    lfv_widen_samples(bytes, dst, src, w);
    dst[-1] = dst[0];
    dst[w] = dst[w - 1];
}

LFV_INLINE void find_magnitudes_as(int l2, uint64_t *restrict dst, uint8_t *restrict candidates,
                                   const Rows *rows, int y, int w, uint64_t low)
{
    const uint16_t *above = gray_row(rows, y - 1), *row = gray_row(rows, y),
                   *below = gray_row(rows, y + 1);
    /* A sum of two derivatives fits in 32 bits, of which a register holds twice as many. */
    const int32_t narrow_low = (int32_t)LFV_MIN(low, INT32_MAX);

    for (int x = 0; x < w; x++) {
        const uint64_t magnitude = dst[x] = lfv_magnitude(lfv_sobel(above, row, below, x), l2);
        const int is_above =
            l2 ? (int64_t)magnitude > (int64_t)low : (int32_t)magnitude > narrow_low;

        candidates[x] = is_above ? WEAK : NO_EDGE;
    }
}

/* Also marks what is above the low threshold as WEAK, so that memchr() can pass over the rest. */
LFV_ROW_FUNCTION(void, find_magnitudes,
                 (uint8_t * candidates, const Rows *rows, int y, int w,
                  const LFVCannyLimits *limits),
                 (candidates, rows, y, w, limits))
{
    if (limits->l2)
        find_magnitudes_as(1, magnitude_row(rows, y), candidates, rows, y, w, limits->low);
    else
        find_magnitudes_as(0, magnitude_row(rows, y), candidates, rows, y, w, limits->low);
}

static void classify_row(const LFVTask *task, const Rows *rows, int y)
{
    const LFVCannyLimits limits = ((const LFVCannyPlan *)task->plan)->limits;
    const uint16_t *gray[] = { gray_row(rows, y - 1), gray_row(rows, y), gray_row(rows, y + 1) };
    const uint64_t *magnitude[] = { magnitude_row(rows, y - 1), magnitude_row(rows, y),
                                    magnitude_row(rows, y + 1) };
    uint8_t *classes = class_row(task, y), *end = classes + task->in->w;

    /* The frame around the picture ends each run. */
    for (uint8_t *at = classes; (at = memchr(at, WEAK, end - at));) {
        for (; *at; at++) {
            const int x = (int)(at - classes);

            if (!lfv_is_ridge(lfv_sobel(gray[0], gray[1], gray[2], x), magnitude[0], magnitude[1],
                              magnitude[2], x))
                *at = NO_EDGE;
            else if (magnitude[1][x] > limits.high)
                *at = STRONG;
        }
    }
}

/* Gray values are replicated beyond the picture, and magnitudes are 0 there. */
static void classify_slice(LFVTask *task, const void *src, int index, int count)
{
    const LFVCannyPlan *plan = task->plan;
    const Rows *rows = &plan->rows[index];
    const int w = task->in->w, h = task->in->h, first = lfv_slice_start(h, index, count);
    const int end = lfv_slice_start(h, index + 1, count);

    for (int y = first - 4; y < end; y++) {
        /* The classes of other rows are another slice's to write. */
        uint8_t *candidates =
            y + 1 >= first && y + 1 < end ? class_row(task, y + 1) : (uint8_t *)rows->samples;

        widen_with_border(
            task->in->fmt.bytes, gray_row(rows, y + 2),
            lfv_gray_samples(&task->in->fmt, rows->samples, src, 0, w, LFV_CLIP(y + 2, 0, h - 1)),
            w);
        if (y + 1 >= 0 && y + 1 < h)
            find_magnitudes(candidates, rows, y + 1, w, &plan->limits);
        else
            memset(magnitude_row(rows, y + 1), 0, w * sizeof(uint64_t));
        if (y >= first)
            classify_row(task, rows, y);
    }
}

/* Hysteresis: a flood fill over the 8 neighbours. Each pixel is on the stack at most once. */
static void follow_edges(const LFVTask *task)
{
    const LFVCannyPlan *plan = task->plan;
    const int pitch = task->in->w + 2;
    const int neighbours[] = { -pitch - 1, -pitch, -pitch + 1, -1, 1, pitch - 1, pitch, pitch + 1 };
    uint8_t *classes = plan->classes, *end = class_row(task, task->in->h);

    for (uint8_t *seed = classes; (seed = memchr(seed, STRONG, end - seed));) {
        uint32_t *top = plan->stack;

        *seed = EDGE;
        *top++ = seed - classes;
        while (top > plan->stack) {
            const uint32_t at = *--top;

            for (int i = 0; i < LFV_COUNT(neighbours); i++) {
                const uint32_t next = at + neighbours[i];

                if (classes[next] == WEAK || classes[next] == STRONG) {
                    classes[next] = EDGE;
                    *top++ = next;
                }
            }
        }
    }
}

LFV_INLINE void paint_edges_as(int bytes, void *restrict gray, const uint8_t *restrict classes,
                               int w, int white)
{
    for (int x = 0; x < w; x++)
        lfv_set_sample(bytes, gray, x, -(classes[x] == EDGE) & white);
}

LFV_ROW_FUNCTION(void, paint_edges,
                 (int bytes, void *gray, const uint8_t *classes, int w, int white),
                 (bytes, gray, classes, w, white))
{
    LFV_FOR_BYTES(bytes, paint_edges_as, gray, classes, w, white);
}

static void write_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVJob *job = arg;
    void *buffer = ((const LFVCannyPlan *)task->plan)->rows[index].samples;
    const int h = task->in->h;

    for (int y = lfv_slice_start(h, index, count); y < lfv_slice_start(h, index + 1, count); y++) {
        void *gray = lfv_gray_target(&task->in->fmt, buffer, job->dst, y);

        paint_edges(task->in->fmt.bytes, gray, class_row(task, y), task->in->w,
                    lfv_max_value(&task->in->fmt));
        lfv_write_gray(&task->in->fmt, job->dst, job->src, y, gray);
    }
}

static void run_canny(LFVTask *task, const LFVJob *job)
{
    lfv_task_slices(task, classify_slice, job->src);
    follow_edges(task);
    lfv_task_slices(task, write_slice, job);
}

#define OFFSET(field) offsetof(LFVCannyParams, field)
const LFVOp lfv_op_canny = {
    .name = "canny",
    .options = LFV_OPTION_TABLE(LFV_CANNY_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVCannyParams),
    .plan_size = sizeof(LFVCannyPlan),
    .plan = plan_canny,
    .prepare = prepare_canny,
    .run = run_canny,
};
