/*
 * Launches the painting of strokes and boxes. They travel as kernel arguments, so that no buffer
 * has to be waited for before it is used again.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "args.h"
#include "vision/draw/draw.h"
#include "cuda/runtime/planes.h"

_Static_assert(sizeof(LFVDrawArgs) <= 4096, "the limit of a launch's arguments");

typedef struct State {
    LFV_KERNEL(LFVDrawArgs) draw, fill;
} State;

static void prepare(LFVTask *task, void *state)
{
    State *s = state;

    LFV_FIND_KERNEL(task, s->draw, LFVDrawArgs, draw, "draw");
    LFV_FIND_KERNEL(task, s->fill, LFVDrawArgs, draw, "fill");
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVDrawPlan *plan = task->plan;
    const LFVDrawing *drawing = job->data;
    const State *s = state;
    LFVDrawArgs args = { .nb_planes = task->in->fmt.nb_planes,
                         .w = task->in->w,
                         .h = task->in->h,
                         .thickness = plan->thickness };

    for (int p = 0; p < args.nb_planes; p++) {
        args.frame.plane[p] = lfv_cuda_plane(task, p, &job->dst[0], &job->dst[0], 0);
        args.log2_w[p] = task->in->fmt.plane[p].log2_w;
        args.log2_h[p] = task->in->fmt.plane[p].log2_h;
        memcpy(&args.pixel[p], plan->pixel[p], sizeof(args.pixel[p]));
    }
    lfv_cuda_copy_others(task, &job->dst[0], job->src, 0);
    for (int i = 0; i < drawing->nb_boxes; i += args.count) {
        int rows = 0;

        args.count = LFV_MIN(drawing->nb_boxes - i, LFV_DRAW_STROKES);
        for (int k = 0; k < args.count; k++) {
            args.stroke[k] = drawing->boxes[i + k];
            rows = LFV_MAX(rows, args.stroke[k].y1 - args.stroke[k].y0);
        }
        LFV_LAUNCH(
            task, s->fill, args,
            (LFVGrid){ args.count, LFV_DIV_UP(32 * rows, LFV_DRAW_THREADS), LFV_DRAW_THREADS, 0 });
    }
    for (int i = 0; i < drawing->count; i += args.count) {
        args.count = LFV_MIN(drawing->count - i, LFV_DRAW_STROKES);
        memcpy(args.stroke, drawing->strokes + i, args.count * sizeof(*args.stroke));
        LFV_LAUNCH(
            task, s->draw, args,
            (LFVGrid){ LFV_DIV_UP(32 * args.count, LFV_DRAW_THREADS), 1, LFV_DRAW_THREADS, 0 });
    }
}

const LFVLauncher lfv_launcher_draw = { sizeof(State), prepare, queue, NULL };
