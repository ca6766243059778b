/*
 * Launches binarize.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/threshold/selection.h"
#include "vision/binarize/binarize.h"

typedef struct State {
    LFVCudaSelection selection;
    LFV_KERNEL(LFVBinarizeArgs) binarize, local_mean;
    LFV_KERNEL(LFVColorArgs) join_color;
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVBinarizePlan *plan = task->plan;
    const char *gray = lfv_gray_name(task);
    State *s = state;

    if (plan->color) {
        lfv_color_alloc_pictures(task, plan->color, lfv_cuda_alloc_image);
        LFV_FIND_KERNEL(task, s->join_color, LFVColorArgs, color, "join_color_%s", gray);
        return;
    }
    lfv_cuda_take_batches(task);
    lfv_cuda_selection_prepare(task, &s->selection, &plan->sel,
                               lfv_cuda_alloc_for_frames(task, sizeof(LFVKernelLevel)));
    LFV_FIND_KERNEL(task, s->binarize, LFVBinarizeArgs, binarize, "binarize_%s", gray);
    if (plan->window)
        LFV_FIND_KERNEL(task, s->local_mean, LFVBinarizeArgs, local_mean, "local_mean_%s", gray);
}

/* Writes the first plane. */
static void queue_local_mean(LFVTask *task, const State *s, LFVBinarizeArgs *args)
{
    const LFVBinarizePlan *plan = task->plan;
    const int pixel = lfv_task_extent(task, 0).pixel, radius = plan->window / 2;
    const int halo = lfv_strip_halo(radius, 16 / pixel, 1);
    LFVGrid grid = lfv_strip_block(task, halo, 16 / pixel, pixel == 2 ? 8 : 4);

    args->window = plan->window;
    args->margin = plan->margin;
    args->rows = lfv_box_rows(radius, pixel);
    grid.w = LFV_DIV_UP(args->frame.plane[0].x1, 16 * (grid.threads - 2 * halo));
    grid.h = LFV_DIV_UP(task->in->h, args->rows);
    LFV_LAUNCH(task, s->local_mean, *args, grid);
}

static void queue_color(LFVTask *task, const State *s, const LFVJob *job)
{
    const LFVColorPlan *plan = ((const LFVBinarizePlan *)task->plan)->color;
    LFVColorArgs args = {
        .gray = lfv_cuda_gray(&task->in->fmt),
        .mask = (uintptr_t)plan->mask.picture.data[0],
        .mask_pitch = (int32_t)plan->mask.picture.pitch[0],
        .mask_pixel = plan->mask.task ? lfv_task_extent(plan->mask.task, 0).pixel : 0,
        .rgb_pitch = (int32_t)plan->rgb.picture.pitch[0],
        .bounds = plan->bounds,
    };
    const LFVGrid grid = lfv_cuda_gray_output(task, &args.frame, job, 0);

    for (int p = 0; p < 3; p++)
        args.rgb[p] = (uintptr_t)plan->rgb.picture.data[p];
    lfv_color_run_steps(plan, job->src);
    LFV_LAUNCH(task, s->join_color, args, grid);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVBinarizePlan *plan = task->plan;
    const State *s = state;
    LFVBinarizeArgs args = { .frame.batch = lfv_cuda(task)->batch, .upper = plan->upper };
    LFVGrid grid;

    if (plan->color) {
        queue_color(task, s, job);
        return;
    }
    args.frame.plane[0] = lfv_cuda_plane(task, 0, &job->dst[0], job->src, LFV_COLOR_PLANES);
    args.gray = lfv_cuda_selection_queue(task, &s->selection, &args.frame.plane[0]);
    if (plan->window)
        queue_local_mean(task, s, &args);
    grid = lfv_cuda_gray_output(task, &args.frame, job, !!plan->window);
    LFV_LAUNCH(task, s->binarize, args, grid);
}

const LFVLauncher lfv_launcher_binarize = { sizeof(State), prepare, queue, NULL };
