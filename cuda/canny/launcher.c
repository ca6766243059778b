/*
 * Launches canny.cu, with the labelling of blobs between its kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/blobs/labeling.h"
#include "vision/canny/canny.h"

typedef struct State {
    LFVCudaLabeling ccl;
    LFV_KERNEL(LFVCannyArgs) find_ridges, mark_strong, write_edges;
    LFVCannyArgs args;
} State;

static void prepare(LFVTask *task, void *state)
{
    const int words = LFV_DIV_UP(task->in->w, 32), rows = task->in->h;
    State *s = state;

    lfv_cuda_take_batches(task);
    s->args = (LFVCannyArgs){
        .ccl = { .gray = lfv_cuda_gray(&task->in->fmt),
                 .words = words,
                 .rows = rows,
                 .diagonal = 1 },
        .strong = lfv_cuda_alloc_for_frames(task, sizeof(uint32_t) * words * rows),
        .limits = ((const LFVCannyPlan *)task->plan)->limits,
        .w = task->in->w,
    };
    lfv_cuda_labeling_prepare(task, &s->ccl, &s->args.ccl, (size_t)words * rows, "bits");
    LFV_FIND_KERNEL(task, s->find_ridges, LFVCannyArgs, canny, "find_ridges_%s",
                    lfv_gray_name(task));
    LFV_FIND_KERNEL(task, s->mark_strong, LFVCannyArgs, canny, "mark_strong");
    LFV_FIND_KERNEL(task, s->write_edges, LFVCannyArgs, canny, "write_edges_%s",
                    lfv_gray_name(task));
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    State *s = state;
    LFVCannyArgs *a = &s->args;
    const LFVGrid tiles = { LFV_DIV_UP(a->w, LFV_RIDGE_W), LFV_DIV_UP(a->ccl.rows, LFV_RIDGE_H),
                            LFV_RIDGE_THREADS, LFV_RIDGE_SHARED };
    const LFVGrid output = lfv_cuda_gray_output(task, &a->output, job, 0);

    a->ccl.plane = a->output.plane[0];
    a->ccl.batch = a->output.batch;
    LFV_LAUNCH(task, s->find_ridges, *a, tiles);
    lfv_cuda_labeling_queue(task, &s->ccl, &a->ccl);
    LFV_LAUNCH(task, s->mark_strong, *a, lfv_word_grid(&a->ccl));
    LFV_LAUNCH(task, s->ccl.mark_kept, a->ccl, lfv_word_grid(&a->ccl));
    LFV_LAUNCH(task, s->write_edges, *a, output);
}

const LFVLauncher lfv_launcher_canny = { .state_size = sizeof(State),
                                         .prepare = prepare,
                                         .queue = queue };
