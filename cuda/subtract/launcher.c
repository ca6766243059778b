/*
 * Launches the subtraction.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/subtract/subtract.h"

typedef struct State {
    LFV_KERNEL(LFVSubtractArgs) kernel;
} State;

static void prepare(LFVTask *task, void *state)
{
    State *s = state;

    LFV_FIND_KERNEL(task, s->kernel, LFVSubtractArgs, subtract, "subtract_%s",
                    lfv_type_name(&task->in->fmt));
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVSubtractParams *plan = task->plan;
    const State *s = state;
    LFVSubtractArgs args = { .offset = plan->offset };
    LFVGrid grid = lfv_cuda_inputs(task, &args.inputs, job, plan->planes);

    LFV_LAUNCH(task, s->kernel, args, grid);
}

const LFVLauncher lfv_launcher_subtract = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
