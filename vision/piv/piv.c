/*
 * PIV in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "piv.h"

typedef struct Pass {
    int number, level;
    const LFVCorrelation *shape;
    LFVForecastField forecast;
    LFVGrayPlane pictures[2]; ///< the earlier and the later, as they came
    LFVGrayPlane deformed[2];
} Pass;

static int prepare_piv(LFVTask *task)
{
    LFVPivPlan *plan = task->plan;
    const int windows = lfv_piv_most_windows(plan), w = task->in->w;

    for (int i = 0; i < 2; i++) {
        plan->gray[i] = lfv_pyramid_alloc(task, &plan->pyramid);
        plan->flow[i] = lfv_task_alloc(task, windows, sizeof(LFVFlow));
        if (plan->nb_passes > 1)
            plan->deformed[i] =
                lfv_task_alloc(task, lfv_plane_size(w, task->in->h), sizeof(uint16_t));
    }
    for (int k = 0; k < plan->nb_passes; k++)
        lfv_correlator_prepare(task, &plan->correlator[k], &plan->pass[k]);
    plan->half_ways = lfv_task_alloc(task, task->threads.count, w * sizeof(LFVHalfWays));
    plan->measured = lfv_task_alloc(task, windows, sizeof(LFVVector));
    plan->validated = lfv_task_alloc(task, windows, sizeof(LFVVector));
    return 0;
}

/* As lfv_flow_at() gives them, but from the same two columns for all the pixels between those. */
LFV_ROW_FUNCTION(void, find_half_ways,
                 (LFVHalfWays * ways, LFVForecastField f, int y, int w, int level),
                 (ways, f, y, w, level))
{
    for (int x = 0, column = 0; x < w; column++) {
        const LFVFlow left = lfv_flow_in_column(&f, column, (float)y),
                      right = lfv_flow_in_column(&f, column + 1, (float)y);
        int end = column == f.across - 1
                      ? w
                      : LFV_MAX((int)(f.x + (float)(column + 1) / f.per_step) - 1, x);

        while (end < w && (int)lfv_among_centres(&f, (float)end - f.x, f.across) == column)
            end++;
        for (; x < end; x++)
            ways[x] = lfv_half_ways(
                lfv_flow_between(left, right,
                                 lfv_among_centres(&f, (float)x - f.x, f.across) - (float)column),
                level);
    }
}

static void deform(LFVTask *task, const void *arg, int index, int count)
{
    const LFVPivPlan *plan = task->plan;
    const Pass *pass = arg;
    const int max_value = lfv_max_value(&task->in->fmt), w = pass->pictures->w,
              h = pass->pictures->h;
    const int has_avx2 = lfv_isa() >= LFV_ISA_AVX2;
    LFVHalfWays *ways = plan->half_ways + index * w;

    for (int y = lfv_slice_start(h, index, count); y < lfv_slice_start(h, index + 1, count); y++) {
        uint16_t *earlier = lfv_plane_row(&pass->deformed[0], y),
                 *later = lfv_plane_row(&pass->deformed[1], y);

        find_half_ways(ways, pass->forecast, y, w, pass->level);
        for (int x = 0; x < w; x++) {
            if (LFV_HAVE_AVX2 && has_avx2)
                x += lfv_deform_avx2(earlier + x, later + x, pass->pictures, ways + x, plan->taps,
                                     x, y, w - x, max_value);
            if (x < w)
                lfv_deform_pixel(earlier + x, later + x, pass->pictures, ways[x], plan->taps, x, y,
                                 max_value);
        }
    }
}

static void measure(LFVTask *task, const void *arg, int index, int count)
{
    const LFVPivPlan *plan = task->plan;
    const Pass *pass = arg;
    const LFVCorrelation *c = pass->shape;
    const int windows = c->across * c->down, places = lfv_correlation_places(c);

    for (int k = lfv_slice_start(windows, index, count);
         k < lfv_slice_start(windows, index + 1, count); k++) {
        const float *scores = plan->correlator[pass->number].scores + (size_t)k * places;

        plan->measured[k] = lfv_measure_vector(
            c, scores, lfv_best_place(scores, places),
            lfv_window_forecast(&pass->forecast, c, k % c->across, k / c->across), pass->level);
        if (pass->number == plan->nb_passes - 1 && plan->is_outside[k])
            plan->measured[k].state = LFV_VECTOR_OUTSIDE;
    }
}

static void validate(LFVTask *task, const void *arg, int index, int count)
{
    const LFVPivPlan *plan = task->plan;
    const Pass *pass = arg;
    const LFVCorrelation *c = pass->shape;
    const int windows = c->across * c->down;

    for (int k = lfv_slice_start(windows, index, count);
         k < lfv_slice_start(windows, index + 1, count); k++) {
        LFVFlow *flow = &plan->flow[pass->number % 2][k];

        *flow = lfv_window_forecast(&pass->forecast, c, k % c->across, k / c->across);
        plan->validated[k] =
            lfv_validate_vector(flow, c, plan->measured, k % c->across, k / c->across);
    }
}

static void run_pass(LFVTask *task, uint64_t frame, int number)
{
    const LFVPivPlan *plan = task->plan;
    Pass pass = { number, plan->level[number], &plan->pass[number],
                  lfv_piv_forecast(plan, number, plan->flow[(number + 1) % 2]) };
    const LFVGrayPlane *pair = number ? pass.deformed : pass.pictures;

    for (int i = 0; i < 2; i++) {
        pass.deformed[i] = pass.pictures[i] =
            lfv_pyramid_plane(&plan->pyramid, plan->gray[(frame + 1 + i) % 2].levels, pass.level);
        pass.deformed[i].levels = plan->deformed[i];
    }
    if (number)
        lfv_task_slices(task, deform, &pass);
    lfv_correlate(task, &plan->correlator[number], &pair[0], &pair[1]);
    lfv_task_slices(task, measure, &pass);
    lfv_task_slices(task, validate, &pass);
}

static void run_piv(LFVTask *task, const LFVJob *job)
{
    LFVPivPlan *plan = task->plan;
    const uint64_t frame = plan->nb_frames++;
    const int measures = lfv_piv_measures(plan, frame);

    lfv_pyramid_build(task, &plan->pyramid, &plan->gray[frame % 2], job->src);
    for (int number = 0; measures && number < plan->nb_passes; number++)
        run_pass(task, frame, number);
    lfv_piv_finish(task, measures ? plan->validated : NULL);
}

#define OFFSET(field) offsetof(LFVPivParams, field)
const LFVOp lfv_op_piv = {
    .name = "piv",
    .options = LFV_OPTION_TABLE(LFV_PIV_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVPivParams),
    .plan_size = sizeof(LFVPivPlan),
    .remembers_frames = 1,
    .plan = lfv_piv_plan,
    .prepare = prepare_piv,
    .run = run_piv,
};
