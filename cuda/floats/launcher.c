/*
 * Launches range, quantize and dequantize.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "vision/floats/range.h"
#include "cuda/runtime/planes.h"
#include "cuda/runtime/readback.h"

typedef struct State {
    LFV_KERNEL(LFVFloatsArgs) kernel;
    LFVReadback ranks;
} State;

static void prepare(LFVTask *task, void *state)
{
    State *s = state;

    if (task->op == &lfv_op_range) {
        lfv_readback_prepare(task, &s->ranks, sizeof(LFVRangeRanks));
        LFV_FIND_KERNEL(task, s->kernel, LFVFloatsArgs, floats, "float_range");
    } else if (task->op == &lfv_op_quantize) {
        LFV_FIND_KERNEL(task, s->kernel, LFVFloatsArgs, floats, "quantize_%s",
                        lfv_type_name(&task->out->fmt));
    } else {
        LFV_FIND_KERNEL(task, s->kernel, LFVFloatsArgs, floats, "dequantize");
    }
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const State *s = state;
    const LFVReadbackArgs readback = { .words = sizeof(LFVRangeRanks) / 8, .clear = 1 };
    LFVFloatsArgs args = { .src = (uintptr_t)job->src->data[0],
                           .dst =
                               task->result ? s->ranks.device.first : (uintptr_t)job->dst->data[0],
                           .src_pitch = (int32_t)job->src->pitch[0],
                           .dst_pitch = (int32_t)job->dst->pitch[0],
                           .w = task->in->w,
                           .h = task->in->h };

    if (task->op == &lfv_op_quantize)
        args.scale = *(const LFVScale *)job->data;
    LFV_LAUNCH(task, s->kernel, args,
               (LFVGrid){ LFV_DIV_UP(args.w, LFV_FLOATS_THREADS),
                          LFV_DIV_UP(args.h, LFV_FLOATS_ROWS), LFV_FLOATS_THREADS, 0 });
    if (task->result)
        lfv_readback_queue(task, &s->ranks, readback, readback.words);
}

static void collect(LFVTask *task, void *state)
{
    lfv_range_finish(task, lfv_readback_result(task, &((const State *)state)->ranks));
}

const LFVLauncher lfv_launcher_floats = { sizeof(State), prepare, queue, collect };
