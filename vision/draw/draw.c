/*
 * Paints strokes in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "draw.h"

static int plan_draw(LFVTask *task, const void *arg)
{
    const LFVDrawParams *par = arg;
    LFVDrawPlan *plan = task->plan;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVLayout *layout = &task->in->fmt.plane[p];
        uint32_t levels[4];

        for (int c = 0; c < layout->channels; c++)
            levels[c] = par->level[LFV_MIN(layout->component[c], LFV_A)];
        lfv_write_levels(&task->in->fmt, plan->pixel[p], levels, layout->channels);
    }
    plan->thickness = par->thickness ? par->thickness : 1 + LFV_MIN(task->in->w, task->in->h) / 720;
    return 0;
}

static void stamp_brush(const LFVTask *task, const LFVImage *dst, int left, int top)
{
    const LFVDrawPlan *plan = task->plan;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVLayout *layout = &task->in->fmt.plane[p];
        int pixel = layout->channels * task->in->fmt.bytes;

        for (int y = LFV_MAX(top, 0); y < LFV_MIN(top + plan->thickness, task->in->h); y++)
            for (int x = LFV_MAX(left, 0); x < LFV_MIN(left + plan->thickness, task->in->w); x++)
                memcpy(lfv_row(dst, p, y >> layout->log2_h) + (x >> layout->log2_w) * pixel,
                       plan->pixel[p], pixel);
    }
}

static void run_draw(LFVTask *task, const LFVJob *job)
{
    const LFVDrawing *drawing = job->data;
    int thickness = ((const LFVDrawPlan *)task->plan)->thickness;

    lfv_task_copy(task, &job->dst[0], job->src);
    for (int i = 0; i < drawing->count; i++) {
        LFVStroke s = drawing->strokes[i];

        for (int step = 0, steps = lfv_stroke_steps(s); step <= steps; step++)
            stamp_brush(task, &job->dst[0], lfv_stroke_at(s.x0, s.x1, step, steps, thickness),
                        lfv_stroke_at(s.y0, s.y1, step, steps, thickness));
    }
}

#define OFFSET(field) offsetof(LFVDrawParams, field)
const LFVOp lfv_op_draw = {
    .name = "drawmarks",
    .options = LFV_OPTION_TABLE(LFV_DRAW_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVDrawParams),
    .plan_size = sizeof(LFVDrawPlan),
    .plan = plan_draw,
    .run = run_draw,
};
