/*
 * The difference of two pictures in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "vision/base/pointwise.h"
#include "subtract.h"

static int plan_subtract(LFVTask *task, const void *params)
{
    memcpy(task->plan, params, sizeof(LFVSubtractParams));
    return lfv_task_check_alike(task);
}

static void subtract_levels(const LFVTask *task, int plane, uint32_t *const *levels, int n)
{
    uint32_t *a = levels[0];
    const uint32_t *b = levels[1];
    const int offset = ((const LFVSubtractParams *)task->plan)->offset,
              max_value = lfv_max_value(&task->in->fmt);

    for (int i = 0; i < n; i++)
        a[i] = LFV_CLIP((int)a[i] - (int)b[i] + offset, 0, max_value);
}

static void subtract_floats(const LFVTask *task, int plane, uint32_t *const *levels, int n)
{
    for (int i = 0; i < n; i++) {
        float x, y;

        memcpy(&x, &levels[0][i], sizeof(x));
        memcpy(&y, &levels[1][i], sizeof(y));
        x -= y;
        memcpy(&levels[0][i], &x, sizeof(x));
    }
}

static void run_subtract(LFVTask *task, const LFVJob *job)
{
    lfv_map_samples(task, job, ((const LFVSubtractParams *)task->plan)->planes,
                    lfv_is_float(&task->in->fmt) ? subtract_floats : subtract_levels);
}

int lfv_subtract_add_child(LFVTask *task, LFVTask **child, int offset, int planes)
{
    return lfv_task_add_child(task, child, &lfv_op_subtract, &(LFVSubtractParams){ offset, planes },
                              (LFVSpec[]){ task->in[0], task->in[0] });
}

#define OFFSET(field) offsetof(LFVSubtractParams, field)
const LFVOp lfv_op_subtract = {
    .name = "subtract",
    .options = LFV_OPTION_TABLE(LFV_SUBTRACT_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVSubtractParams),
    .plan_size = sizeof(LFVSubtractParams),
    .nb_inputs = 2,
    .takes_float = 1,
    .plan = plan_subtract,
    .run = run_subtract,
};
