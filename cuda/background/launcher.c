/*
 * Launches the background subtraction.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/background/background.h"

typedef struct State {
    LFV_KERNEL(LFVBackgroundArgs) kernel, find_gain;
    LFVFrameMemory gain;
    CUdeviceptr estimate; ///< a word for each pixel, in whole tiles
    int estimate_pitch;
} State;

static CUdeviceptr upload_estimate(LFVTask *task, const uint32_t *start, int pitch)
{
    const int pixel = lfv_task_extent(task, 0).pixel;
    uint32_t *table = lfv_task_alloc(task, task->in->h, pitch * sizeof(*table));

    for (int y = 0; table && y < task->in->h; y++)
        for (int x = 0; x < task->in->w; x++)
            table[y * pitch + lfv_estimate_place(x, pixel)] = *start++;
    return lfv_cuda_upload(task, table, sizeof(*table) * pitch * task->in->h);
}

static void prepare(LFVTask *task, void *state)
{
    const LFVBackgroundPlan *plan = task->plan;
    State *s = state;

    LFV_FIND_KERNEL(task, s->kernel, LFVBackgroundArgs, background, "background_%s",
                    lfv_gray_name(task));
    LFV_FIND_KERNEL(task, s->find_gain, LFVBackgroundArgs, background, "find_gain_%s",
                    lfv_gray_name(task));
    lfv_cuda_take_batches(task);
    s->gain = lfv_cuda_alloc_for_frames(task, sizeof(uint32_t));
    s->estimate_pitch = LFV_ALIGN(task->in->w + LFV_SLACK, LFV_POINTWISE_W);
    s->estimate = plan->estimate
                      ? upload_estimate(task, plan->estimate, s->estimate_pitch)
                      : lfv_cuda_alloc(task, sizeof(uint32_t) * s->estimate_pitch * task->in->h);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    LFVBackgroundPlan *plan = task->plan;
    const State *s = state;
    LFVBackgroundArgs args = { .gray = lfv_cuda_gray(&task->in->fmt),
                               .estimate = s->estimate,
                               .gain = plan->finds_gain && plan->started ? s->gain
                                                                         : (LFVFrameMemory){ 0 },
                               .estimate_pitch = s->estimate_pitch,
                               .rate = plan->rate,
                               .sign = plan->sign,
                               .first = !plan->started };
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, 0, LFV_POINTWISE_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, &job->dst[0], job->src, LFV_COLOR_PLANES);

        /* The estimate goes by the place in the picture, which a crop may shift in its chunk. */
        if (!p)
            lfv_cuda_unalign(&plane);
        lfv_grid_add(&layers, &plane, LFV_POINTWISE_W, LFV_POINTWISE_H);
    }
    /* A frame that changes the estimate must be done before the next begins. */
    if (args.rate || args.first)
        lfv_cuda_take_first_job(task);
    if (args.gain.first)
        LFV_LAUNCH(task, s->find_gain, args, (LFVGrid){ 1, 1, LFV_GAIN_THREADS, LFV_GAIN_SHARED });
    LFV_LAUNCH(task, s->kernel, args, layers.grid);
    plan->started = 1;
}

const LFVLauncher lfv_launcher_background = { sizeof(State), prepare, queue, NULL };
