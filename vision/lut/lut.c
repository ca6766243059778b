/*
 * Lookup tables in C. Users have FFmpeg's lut for that; this path is what the kernels are held to.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>

#include "vision/base/pointwise.h"
#include "lut.h"

static int plan_lut(LFVTask *task, const void *params)
{
    const LFVLutParams *par = params;
    const LFVFormat *fmt = &task->in->fmt;
    LFVLutPlan *plan = task->plan;

    task->reads_color = par->reads_range;
    plan->size = lfv_max_value(fmt) + 1;
    plan->tables = lfv_task_alloc(task, 4 * plan->size, sizeof(*plan->tables));
    if (!plan->tables)
        return -ENOMEM;
    for (int p = 0; p < fmt->nb_planes; p++) {
        for (int channel = 0; channel < fmt->plane[p].channels; channel++) {
            const int c = fmt->plane[p].component[channel];
            const uint16_t *given = c == LFV_PAD ? NULL : par->table[c];
            uint16_t *table = plan->tables + lfv_slot(p, channel) * plan->size;

            for (int level = 0; level < plan->size; level++)
                table[level] = given ? given[level] : level;
        }
    }
    return 0;
}

static void look_up(const LFVTask *task, int plane, uint32_t *const *levels, int n)
{
    const LFVLutPlan *plan = task->plan;
    const int channels = task->in->fmt.plane[plane].channels;

    for (int channel = 0; channel < channels; channel++) {
        const uint16_t *table = plan->tables + lfv_slot(plane, channel) * plan->size;

        for (int i = channel; i < n; i += channels)
            levels[0][i] = table[levels[0][i]];
    }
}

static void run_lut(LFVTask *task, const LFVJob *job)
{
    lfv_map_samples(task, job, 15, look_up);
}

const LFVOp lfv_op_lut = {
    .name = "lut",
    .options = LFV_OPTION_TABLE(),
    .params_size = sizeof(LFVLutParams),
    .plan_size = sizeof(LFVLutPlan),
    .plan = plan_lut,
    .run = run_lut,
};
