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
    LFV_KERNEL(LFVBinarizeArgs) binarize, columns, rows;
    LFV_KERNEL(LFVColorArgs) join_color;
    CUdeviceptr table;
    int table_pitch;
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
    lfv_cuda_selection_prepare(task, &s->selection, &plan->sel,
                               lfv_cuda_alloc(task, sizeof(LFVKernelLevel)));
    LFV_FIND_KERNEL(task, s->binarize, LFVBinarizeArgs, binarize, "binarize_%s", gray);
    if (plan->window) {
        LFV_FIND_KERNEL(task, s->columns, LFVBinarizeArgs, local_mean, "box_columns_%s", gray);
        LFV_FIND_KERNEL(task, s->rows, LFVBinarizeArgs, local_mean, "box_rows_%s", gray);
        s->table_pitch = LFV_ALIGN(task->in->w + LFV_SLACK, LFV_POINTWISE_W);
        s->table = lfv_cuda_alloc(task, sizeof(uint32_t) * s->table_pitch * task->in->h);
    }
}

_Static_assert(2 * LFV_MAX_WINDOW < LFV_BOX_THREADS * LFV_BOX_ITEMS, "most of a piece is output");

/* Writes the first plane. */
static void queue_local_mean(LFVTask *task, const State *s, LFVBinarizeArgs *args)
{
    const int threads = LFV_BOX_THREADS, covered = threads * LFV_BOX_ITEMS;
    const LFVBinarizePlan *plan = task->plan;
    /* Each strip starts its sums afresh, so it is long beside the window. */
    const int strip = LFV_MAX(32, plan->window / 4);
    const LFVGrid columns = { LFV_DIV_UP(task->in->w, threads), LFV_DIV_UP(task->in->h, strip),
                              threads, 0 };
    const LFVGrid rows = { LFV_DIV_UP(task->in->w, covered - plan->window), task->in->h, threads,
                           8 * covered + LFV_SCAN_SCRATCH };

    args->table = s->table;
    args->table_pitch = s->table_pitch;
    args->window = plan->window;
    args->margin = plan->margin;
    args->strip = strip;
    LFV_LAUNCH(task, s->columns, *args, columns);
    LFV_LAUNCH(task, s->rows, *args, rows);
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
    LFVBinarizeArgs args = { .upper = plan->upper };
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
