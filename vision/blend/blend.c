/*
 * Blending in C. Users have FFmpeg's blend for that; this path is what the kernels are held to.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>

#include "vision/base/pointwise.h"
#include "blend.h"

static int plan_blend(LFVTask *task, const void *params)
{
    static const char *const prefixes[] = { "c0", "c1", "c2", "c3", "all" };
    const LFVBlendParams *par = params;
    LFVBlendPlan *plan = task->plan;

    for (int i = 0; i < LFV_COUNT(prefixes); i++)
        if (par->expression[i])
            return lfv_fail(&task->error, ENOSYS,
                            "%s_expr: expressions are not supported; use a mode, or blend in "
                            "software",
                            prefixes[i]);
    for (int c = 0; c < 4; c++) {
        plan->mode[c] = par->all_mode >= 0 ? par->all_mode : par->mode[c];
        plan->opacity[c] = (float)(par->all_opacity < 1 ? par->all_opacity : par->opacity[c]);
    }
    return lfv_task_check_alike(task);
}

static void blend_levels(const LFVTask *task, int plane, uint32_t *const *levels, int n)
{
    uint32_t *top = levels[0];
    const uint32_t *bottom = levels[1];
    const LFVBlendPlan *plan = task->plan;
    const LFVLayout *layout = &task->in->fmt.plane[plane];
    const uint32_t max_value = lfv_max_value(&task->in->fmt);

    assert(max_value);
    for (int channel = 0; channel < layout->channels; channel++) {
        const int c = layout->component[channel];

        for (int i = channel; c != LFV_PAD && i < n; i += layout->channels)
            top[i] = lfv_blend_fade(plan->mode[c], top[i], bottom[i],
                                    lfv_blend(plan->mode[c], top[i], bottom[i], max_value),
                                    plan->opacity[c]);
    }
}

static void run_blend(LFVTask *task, const LFVJob *job)
{
    lfv_map_samples(task, job, 15, blend_levels);
}

#define OFFSET(field) offsetof(LFVBlendParams, field)
const LFVOp lfv_op_blend = {
    .name = "blend",
    .options = LFV_OPTION_TABLE(LFV_BLEND_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVBlendParams),
    .plan_size = sizeof(LFVBlendPlan),
    .nb_inputs = 2,
    .plan = plan_blend,
    .run = run_blend,
};
