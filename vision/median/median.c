/*
 * A median in C, by a histogram that slides along the row. It has coarse bins above the fine ones.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "median.h"

typedef struct Histogram {
    uint16_t coarse[256], fine[65536];
} Histogram;

static int plan_median(LFVTask *task, const void *params)
{
    const LFVMedianParams *par = params;
    const LFVExtent smallest = lfv_smallest_plane(task->in);
    const int rx = LFV_MIN(par->radius, (smallest.w - 1) / 2);
    const int ry = LFV_MIN(par->radius_v ? par->radius_v : par->radius, (smallest.h - 1) / 2);
    LFVMedianPlan *plan = task->plan;

    plan->stencil = (LFVStencil){ rx, ry, LFV_BORDER_REPLICATE, par->planes };
    /* In float, which gives the rank of FFmpeg's median. */
    plan->rank = (int)((float)((2 * rx + 1) * (2 * ry + 1) - 1) * (float)par->percentile);
    return 0;
}

static int prepare_median(LFVTask *task)
{
    lfv_stencil_prepare(task, &((LFVMedianPlan *)task->plan)->stencil, sizeof(Histogram));
    return 0;
}

static void count_column(const LFVStencilRow *row, int x, int radius, int fine_bits, int change)
{
    Histogram *histogram = row->scratch;

    for (int y = -radius; y <= radius; y++) {
        const int level = row->levels[y * row->pitch + x];

        histogram->coarse[level >> fine_bits] += change;
        histogram->fine[level] += change;
    }
}

static int level_of_rank(const Histogram *histogram, int fine_bits, int rank)
{
    int bin = 0;

    while (rank >= histogram->coarse[bin])
        rank -= histogram->coarse[bin++];
    for (bin <<= fine_bits; rank >= histogram->fine[bin];)
        rank -= histogram->fine[bin++];
    return bin;
}

/* Each column leaves the histogram again, so it ends as empty as it began. */
static void median_row(const LFVTask *task, const LFVStencilRow *row, uint32_t *out)
{
    const LFVMedianPlan *plan = task->plan;
    const int rx = plan->stencil.radius_x, ry = plan->stencil.radius_y,
              fine_bits = task->in->fmt.depth / 2;

    for (int x = -2 * rx; x < row->w + 2 * rx; x++) {
        if (x < row->w)
            count_column(row, x + rx, ry, fine_bits, 1);
        if (x >= 0 && x < row->w)
            out[x] = level_of_rank(row->scratch, fine_bits, plan->rank);
        if (x >= 0)
            count_column(row, x - rx, ry, fine_bits, -1);
    }
}

static void run_median(LFVTask *task, const LFVJob *job)
{
    lfv_stencil_run(task, &((const LFVMedianPlan *)task->plan)->stencil, job, median_row);
}

#define OFFSET(field) offsetof(LFVMedianParams, field)
const LFVOp lfv_op_median = {
    .name = "median",
    .options = LFV_OPTION_TABLE(LFV_MEDIAN_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVMedianParams),
    .plan_size = sizeof(LFVMedianPlan),
    .plan = plan_median,
    .prepare = prepare_median,
    .run = run_median,
};
