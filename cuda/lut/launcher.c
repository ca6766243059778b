/*
 * Launches lut.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/lut/lut.h"

typedef struct State {
    LFV_KERNEL(LFVLutArgs) kernel;
    CUdeviceptr tables;
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVLutPlan *plan = task->plan;
    State *s = state;

    lfv_cuda_take_batches(task);
    LFV_FIND_KERNEL(task, s->kernel, LFVLutArgs, lut, "lut_%s", lfv_type_name(&task->in->fmt));
    if (task->in->fmt.type == LFV_U8) {
        uint8_t bytes[LFV_LUT_SHARED];

        for (int i = 0; i < LFV_COUNT(bytes); i++)
            bytes[i] = (uint8_t)plan->tables[i];
        s->tables = lfv_cuda_upload(task, bytes, sizeof(bytes));
    } else {
        s->tables = lfv_cuda_upload(task, plan->tables, sizeof(*plan->tables) * 4 * plan->size);
    }
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const State *s = state;
    LFVLutArgs args = { .tables = s->tables };
    LFVGrid grid = lfv_cuda_inputs(task, &args.inputs, job, 15);

    /* The table of padding keeps it, so it need not be loaded again. */
    args.inputs.frame.plane[0].keep = 0;
    grid.shared = LFV_LUT_SHARED;
    LFV_LAUNCH(task, s->kernel, args, grid);
}

const LFVLauncher lfv_launcher_lut = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
