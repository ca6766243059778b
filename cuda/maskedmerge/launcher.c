/*
 * Launches maskedmerge.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/runtime/planes.h"
#include "vision/maskedmerge/maskedmerge.h"

typedef struct State {
    LFV_KERNEL(LFVKernelInputs) kernel;
} State;

static void prepare(LFVTask *task, void *state)
{
    State *s = state;

    LFV_FIND_KERNEL(task, s->kernel, LFVKernelInputs, maskedmerge, "maskedmerge_%s",
                    lfv_type_name(&task->in->fmt));
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const int planes = ((const LFVMaskedMergeParams *)task->plan)->planes;
    const State *s = state;
    LFVKernelInputs inputs;
    const LFVGrid grid = lfv_cuda_inputs(task, &inputs, job, planes);

    LFV_LAUNCH(task, s->kernel, inputs, grid);
    lfv_cuda_copy_others(task, job->dst, job->src, planes);
}

const LFVLauncher lfv_launcher_maskedmerge = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
