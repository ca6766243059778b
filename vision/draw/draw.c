/*
 * Paints strokes and boxes in C.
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

static void paint(const LFVTask *task, const LFVImage *dst, LFVPatch patch)
{
    const LFVDrawPlan *plan = task->plan;

    for (int p = 0; patch.y0 < patch.y1 && p < task->in->fmt.nb_planes; p++) {
        const LFVLayout *layout = &task->in->fmt.plane[p];
        const int pixel = layout->channels * task->in->fmt.bytes;
        const int first = patch.x0 >> layout->log2_w, last = (patch.x1 - 1) >> layout->log2_w;

        for (int y = patch.y0 >> layout->log2_h; y <= (patch.y1 - 1) >> layout->log2_h; y++) {
            uint8_t *at = lfv_row(dst, p, y) + first * pixel;

            for (int x = first; x <= last; x++)
                for (int b = 0; b < pixel; b++)
                    *at++ = plan->pixel[p][b];
        }
    }
}

static void run_draw(LFVTask *task, const LFVJob *job)
{
    const LFVDrawing *drawing = job->data;
    int thickness = ((const LFVDrawPlan *)task->plan)->thickness;
    const int w = task->in->w, h = task->in->h;

    lfv_task_copy(task, &job->dst[0], job->src);
    for (int i = 0; i < drawing->nb_boxes; i++) {
        const LFVBox box = drawing->boxes[i];

        paint(task, &job->dst[0], (LFVPatch){ box.x0, box.y0, box.x1, box.y1 });
    }
    for (int i = 0; i < drawing->count; i++) {
        const LFVStroke s = drawing->strokes[i];
        int step, last;

        for (lfv_stroke_clip(s, thickness, w, h, &step, &last); step <= last; step++)
            for (int edge = 0; edge < 2; edge++)
                paint(task, &job->dst[0], lfv_stroke_edge(s, step, edge, thickness, w, h));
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
