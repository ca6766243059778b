/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The distance transform in C, by the two phases of Meijster, Roerdink and Hesselink (2000): the
 * distance within each column, and then in each row the lower envelope of a parabola for each
 * column. The output holds the first until the second replaces it.
 */

#include "distance.h"
#include "metric.h"
#include "vision/base/gray.h"

#define PIECE 256 /* columns */

typedef struct LFVParabola {
    int x, height; ///< its column, and the distance within that
    int start;     ///< the first pixel at which it is the lowest
} LFVParabola;

typedef struct Pass {
    const LFVJob *job;
    LFVThreshold threshold;
} Pass;

static int plan_distance(LFVTask *task, const void *arg)
{
    const LFVDistanceParams *par = arg;
    LFVDistancePlan *plan = task->plan;

    plan->scale = par->scale;
    lfv_task_output_numbers(task);
    return lfv_selection_plan(task, &plan->sel, &par->selection);
}

static int prepare_distance(LFVTask *task)
{
    LFVDistancePlan *plan = task->plan;

    lfv_selection_prepare(task, &plan->sel);
    plan->envelopes = lfv_task_alloc(task, task->threads.count, task->in->w * sizeof(LFVParabola));
    return 0;
}

static uint16_t *output_row(const Pass *pass, int y)
{
    return (uint16_t *)lfv_row(pass->job->dst, 0, y);
}

LFV_ROW_FUNCTION(void, scan_columns, (const LFVTask *task, const Pass *pass, int x, int n),
                 (task, pass, x, n))
{
    const LFVThreshold threshold = pass->threshold;
    uint16_t last[PIECE];
    uint32_t gray[PIECE];

    for (int i = 0; i < n; i++)
        last[i] = LFV_FAR;
    for (int y = 0; y < task->in->h; y++) {
        uint16_t *out = output_row(pass, y) + x;

        lfv_read_gray(&task->in->fmt, gray, pass->job->src, x, y, n);
        for (int i = 0; i < n; i++) {
            const int passes = ((int)gray[i] ^ threshold.flip) >= threshold.lowest;

            out[i] = last[i] = passes * LFV_MIN(last[i] + 1, LFV_FAR);
        }
    }
    for (int y = task->in->h - 2; y >= 0; y--) {
        uint16_t *out = output_row(pass, y) + x;

        for (int i = 0; i < n; i++)
            out[i] = last[i] = LFV_MIN(out[i], last[i] + 1);
    }
}

static void column_slice(LFVTask *task, const void *arg, int index, int count)
{
    const int end = lfv_slice_start(task->in->w, index + 1, count);

    for (int x = lfv_slice_start(task->in->w, index, count); x < end; x += PIECE)
        scan_columns(task, arg, x, LFV_MIN(PIECE, end - x));
}

static uint32_t value_at(const LFVParabola *p, int x)
{
    return lfv_squared_distance(x - p->x, p->height);
}

/* The first pixel at which a parabola lies below an earlier one. */
static int crossing(const LFVParabola *earlier, const LFVParabola *later)
{
    return 1 + (int)(value_at(later, 0) - value_at(earlier, 0)) / (2 * (later->x - earlier->x));
}

static void transform_stretch(LFVParabola *envelope, uint16_t *row, int n, double scale)
{
    int count = 0;

    for (int x = 0; x < n; x++) {
        LFVParabola next = { x, row[x], 0 };

        while (count && value_at(&next, envelope[count - 1].start) <
                            value_at(&envelope[count - 1], envelope[count - 1].start))
            count--;
        if (count)
            next.start = crossing(&envelope[count - 1], &next);
        if (next.start < n)
            envelope[count++] = next;
    }
    for (int x = n - 1; count; count--)
        for (; x >= envelope[count - 1].start; x--)
            row[x] = lfv_distance_level(value_at(&envelope[count - 1], x), scale);
}

/* Nothing beyond a pixel that does not pass can be nearer, so each run is taken with those two. */
static void row_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVDistancePlan *plan = task->plan;
    const int w = task->in->w, end = lfv_slice_start(task->in->h, index + 1, count);

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        uint16_t *row = output_row(arg, y);

        for (int x = 0; x < w; x++) {
            const int first = LFV_MAX(x - 1, 0);

            if (!row[x])
                continue;
            while (x < w - 1 && row[x])
                x++;
            transform_stretch(plan->envelopes + index * w, row + first, x + 1 - first, plan->scale);
        }
    }
}

static void run_distance(LFVTask *task, const LFVJob *job)
{
    LFVDistancePlan *plan = task->plan;
    const Pass pass = { job, lfv_selection_threshold(task, &plan->sel, job->src) };

    lfv_task_slices(task, column_slice, &pass);
    lfv_task_slices(task, row_slice, &pass);
}

#define OFFSET(field) offsetof(LFVDistanceParams, field)
const LFVOp lfv_op_distance = {
    .name = "distance",
    .options = LFV_OPTION_TABLE(LFV_DISTANCE_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVDistanceParams),
    .plan_size = sizeof(LFVDistancePlan),
    .plan = plan_distance,
    .prepare = prepare_distance,
    .run = run_distance,
};
