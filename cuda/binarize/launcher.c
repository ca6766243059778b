/*
 * Launches binarize and background, which both turn gray values into a gray picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/background/background.h"
#include "vision/binarize/binarize.h"
#include "cuda/threshold/selection.h"

#define COLOUR_PLANES 7

typedef struct State {
    LFVCudaSelection selection;
    CUfunction map, columns, rows;
    CUdeviceptr table;
    int table_pitch;
} State;

/* A word for each pixel, in whole tiles. */
static void alloc_table(LFVTask *task, State *s)
{
    s->table_pitch = LFV_ALIGN(task->w + LFV_SLACK, LFV_POINT_W);
    s->table = lfv_cuda_alloc(task, sizeof(uint32_t) * s->table_pitch * task->h);
}

/* Maps the planes from this one on. */
static void queue_map(LFVTask *task, const State *s, const LFVJob *job, LFVMapArgs *args, int first)
{
    LFVStack stack = lfv_stack_begin(task, &args->frame, 0, LFV_POINT_THREADS);

    for (int p = first; p < task->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, &job->dst[0], &job->src, COLOUR_PLANES);

        /* The estimate goes by the place in the picture, which a crop may shift in its chunk. */
        if (task->op == &lfv_op_background && !p)
            lfv_cuda_unalign(&plane);
        lfv_stack_add(&stack, &plane, LFV_POINT_W, LFV_POINT_H);
    }
    lfv_cuda_launch(task, s->map, stack.grid, args);
}

static LFVMapArgs start_frame(LFVTask *task, const State *s, const LFVJob *job)
{
    LFVMapArgs args = { .table = s->table, .table_pitch = s->table_pitch };

    args.frame.plane[0] = lfv_cuda_plane(task, 0, &job->dst[0], &job->src, COLOUR_PLANES);
    args.gray = lfv_cuda_selection_queue(task, &s->selection, &args.frame.plane[0]);
    return args;
}

static void prepare_binarize(LFVTask *task, void *state)
{
    const LFVBinarizePlan *plan = task->plan;
    int pixel = lfv_gray_pixel(task);
    State *s = state;

    lfv_cuda_selection_prepare(task, &s->selection, &plan->sel,
                               lfv_cuda_alloc(task, sizeof(uint32_t)));
    s->map = lfv_cuda_kernel(task, lfv_module_point, "binarize_%d", pixel);
    if (plan->window) {
        s->columns = lfv_cuda_kernel(task, lfv_module_local_mean, "window_columns_%d", pixel);
        s->rows = lfv_cuda_kernel(task, lfv_module_local_mean, "window_rows_%d", pixel);
        alloc_table(task, s);
    }
}

static void queue_binarize(LFVTask *task, void *state, const LFVJob *job)
{
    const int threads = LFV_WINDOW_THREADS, covered = threads * LFV_WINDOW_SPAN;
    const LFVBinarizePlan *plan = task->plan;
    const State *s = state;
    LFVMapArgs args = start_frame(task, s, job);

    args.upper = plan->upper;
    if (plan->window) {
        args.window = plan->window;
        args.margin = plan->margin;
        /* Each strip starts its sums afresh, so it is long beside the window. */
        args.strip = LFV_MAX(32, plan->window / 4);
        lfv_cuda_launch(
            task, s->columns,
            (LFVGrid){ LFV_DIV_UP(task->w, threads), LFV_DIV_UP(task->h, args.strip), threads, 0 },
            &args);
        lfv_cuda_launch(task, s->rows,
                        (LFVGrid){ LFV_DIV_UP(task->w, covered - plan->window), task->h, threads,
                                   8 * covered + LFV_SCAN_SCRATCH },
                        &args);
    }
    queue_map(task, s, job, &args, !!plan->window);
}

static void prepare_background(LFVTask *task, void *state)
{
    State *s = state;

    s->map = lfv_cuda_kernel(task, lfv_module_point, "background_%d", lfv_gray_pixel(task));
    alloc_table(task, s);
}

static void queue_background(LFVTask *task, void *state, const LFVJob *job)
{
    LFVBackgroundPlan *plan = task->plan;
    LFVMapArgs args = start_frame(task, state, job);

    args.rate = plan->rate;
    args.first = !plan->started;
    plan->started = 1;
    queue_map(task, state, job, &args, 0);
}

const LFVLauncher lfv_launcher_binarize = { sizeof(State), prepare_binarize, queue_binarize, NULL };
const LFVLauncher lfv_launcher_background = { sizeof(State), prepare_background, queue_background,
                                              NULL };
