/*
 * Launches blend.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/blend/blend.h"

typedef struct State {
    LFV_KERNEL(LFVBlendArgs) kernel;
    LFVBlendArgs args;
} State;

static void group_channels(const LFVTask *task, int plane, LFVBlendGroup *groups)
{
    const LFVBlendPlan *plan = task->plan;
    const LFVFormat *fmt = &task->in->fmt;

    for (int channel = 0; channel < fmt->plane[plane].channels; channel++) {
        const int c = fmt->plane[plane].component[channel];
        LFVBlendGroup *group = groups;
        uint32_t samples[4] = { 0 };

        if (c == LFV_PAD)
            continue;
        while (group->mask && (group->mode != plan->mode[c] || group->opacity != plan->opacity[c]))
            group++;
        samples[channel] = (1u << 8 * fmt->bytes) - 1;
        *group = (LFVBlendGroup){ .mode = plan->mode[c],
                                  .opacity = plan->opacity[c],
                                  .mask = group->mask | lfv_cuda_word(fmt, plane, samples) };
    }
}

static void prepare(LFVTask *task, void *state)
{
    State *s = state;

    LFV_FIND_KERNEL(task, s->kernel, LFVBlendArgs, blend, "blend_%s",
                    lfv_type_name(&task->in->fmt));
    for (int p = 0; p < task->in->fmt.nb_planes; p++)
        group_channels(task, p, s->args.group[p]);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    State *s = state;
    LFVGrid grid = lfv_cuda_inputs(task, &s->args.inputs, job, 15);

    /* Padding is in no group, so it stays as it was loaded, and need not be loaded again. */
    s->args.inputs.frame.plane[0].keep = 0;
    LFV_LAUNCH(task, s->kernel, s->args, grid);
}

const LFVLauncher lfv_launcher_blend = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
