/*
 * A masked merge in C. Users have FFmpeg's maskedmerge; this path is what the kernels are held to.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/base/pointwise.h"
#include "vision/ops.h"
#include "maskedmerge.h"

static int plan_merge(LFVTask *task, const void *params)
{
    *(LFVMaskedMergeParams *)task->plan = *(const LFVMaskedMergeParams *)params;
    return lfv_task_check_alike(task);
}

static void merge_levels(const LFVTask *task, int plane, uint32_t *const *levels, int n)
{
    for (int i = 0; i < n; i++)
        levels[0][i] =
            lfv_masked_merge(levels[0][i], levels[1][i], levels[2][i], task->in->fmt.depth);
}

static void run_merge(LFVTask *task, const LFVJob *job)
{
    const int planes = ((const LFVMaskedMergeParams *)task->plan)->planes;

    lfv_map_samples(task, job, planes, merge_levels);
    lfv_copy_other_planes(&task->in->fmt, job->dst, job->src, planes);
}

#define OFFSET(field) offsetof(LFVMaskedMergeParams, field)
const LFVOp lfv_op_maskedmerge = {
    .name = "maskedmerge",
    .options = LFV_OPTION_TABLE(LFV_MASKEDMERGE_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVMaskedMergeParams),
    .plan_size = sizeof(LFVMaskedMergeParams),
    .nb_inputs = 3,
    .plan = plan_merge,
    .run = run_merge,
};
