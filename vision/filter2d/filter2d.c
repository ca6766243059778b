/*
 * The C path of avgblur, convolution, gradient and unsharp.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "filter2d.h"

static int prepare_filter2d(LFVTask *task)
{
    LFVStencil *stencil = &((LFVFilter2dPlan *)task->plan)->stencil;

    lfv_stencil_prepare(task, stencil, (task->in->w + 2 * stencil->radius_x) * sizeof(uint64_t));
    return 0;
}

static int32_t correlate(const LFVFilter2d *filter, int matrix, const LFVStencilRow *row, int x)
{
    int32_t sum = 0;

    for (int dy = -filter->radius_y; dy <= filter->radius_y; dy++)
        for (int dx = -filter->radius_x; dx <= filter->radius_x; dx++)
            sum += filter->matrix[matrix][LFV_MAX_MATRIX_RADIUS + dy][LFV_MAX_MATRIX_RADIUS + dx] *
                   row->levels[dy * row->pitch + x + dx];
    return sum;
}

static void matrix_row(const LFVTask *task, const LFVStencilRow *row, uint32_t *out)
{
    const LFVFilter2dPlan *plan = task->plan;
    const LFVFilter2d *filter = &plan->of[row->slot];
    const int max_value = lfv_max_value(&task->in->fmt);

    for (int x = 0; x < row->w; x++) {
        const int32_t sum = correlate(filter, 0, row, x);

        out[x] =
            plan->finish == LFV_FINISH_SCALE
                ? lfv_finish_scale(filter->terms, sum, max_value)
                : lfv_finish_magnitude(filter->terms, sum, correlate(filter, 1, row, x), max_value);
    }
}

static void separable_row(const LFVTask *task, const LFVStencilRow *row, uint32_t *out)
{
    const LFVFilter2dPlan *plan = task->plan;
    const LFVFilter2d *filter = &plan->of[row->slot];
    const int rx = filter->radius_x, ry = filter->radius_y;
    uint64_t *columns = memset(row->scratch, 0, (row->w + 2 * rx) * sizeof(*columns));
    uint32_t across[2 * LFV_MAX_BOX_RADIUS + 1];

    for (int dy = -ry; dy <= ry; dy++) {
        const uint64_t tap = lfv_separable_tap(plan->finish, ry, dy);

        for (int i = 0; i < row->w + 2 * rx; i++)
            columns[i] += tap * row->levels[dy * row->pitch + i - rx];
    }
    for (int i = 0; i <= 2 * rx; i++)
        across[i] = lfv_separable_tap(plan->finish, rx, i - rx);
    for (int x = 0; x < row->w; x++) {
        uint64_t sum = 0;

        for (int i = 0; i <= 2 * rx; i++)
            sum += across[i] * columns[x + i];
        out[x] = plan->finish == LFV_FINISH_MEAN
                     ? sum / ((2 * rx + 1) * (2 * ry + 1))
                     : lfv_finish_sharpen(filter->terms, row->levels[x],
                                          (int32_t)(2 * sum >> filter->terms.bits),
                                          lfv_max_value(&task->in->fmt));
    }
}

static void run_filter2d(LFVTask *task, const LFVJob *job)
{
    const LFVFilter2dPlan *plan = task->plan;
    const int is_separable = plan->finish == LFV_FINISH_MEAN || plan->finish == LFV_FINISH_SHARPEN;

    lfv_stencil_run(task, &plan->stencil, job, is_separable ? separable_row : matrix_row);
}

#define DEFINE_OP(id, LIST)                            \
    const LFVOp lfv_op_##id = {                        \
        .name = #id,                                   \
        .options = LFV_OPTION_TABLE(LIST(LFV_OPTION)), \
        .params_size = sizeof(PARAMS),                 \
        .plan_size = sizeof(LFVFilter2dPlan),          \
        .plan = lfv_##id##_plan,                       \
        .prepare = prepare_filter2d,                   \
        .run = run_filter2d,                           \
    }
#define OFFSET(field) offsetof(PARAMS, field)

#define PARAMS LFVAvgBlurParams
DEFINE_OP(avgblur, LFV_AVGBLUR_OPTIONS);
#undef PARAMS

#define PARAMS LFVConvolutionParams
DEFINE_OP(convolution, LFV_CONVOLUTION_OPTIONS);
#undef PARAMS

#define PARAMS LFVGradientParams
DEFINE_OP(gradient, LFV_GRADIENT_OPTIONS);
#undef PARAMS

#define PARAMS LFVUnsharpParams
DEFINE_OP(unsharp, LFV_UNSHARP_OPTIONS);
