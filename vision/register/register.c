/*
 * Registration: its plan, and its C path.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>

#include "register.h"

#define MAX_GROUPS (LFV_MAX_CELLS / LFV_CELL_GROUP)

static int plan_register(LFVTask *task, const void *arg)
{
    const LFVRegisterParams *par = arg;
    const LFVSpec *in = task->in;
    LFVRegisterPlan *plan = task->plan;
    int ret;

    if (par->reference.levels && (par->reference.w != in->w || par->reference.h != in->h))
        return lfv_fail(&task->error, EINVAL, "The reference is %dx%d, but the video here is %dx%d",
                        par->reference.w, par->reference.h, in->w, in->h);
    if ((ret = lfv_roi_plan(task, &plan->roi, &par->selection.roi)) < 0)
        return ret;
    lfv_warp_plan_movable(task, &plan->warp, par->interp, par->border,
                          par->model == LFV_MODEL_TRANSLATION);
    lfv_register_plan_reference(task, par);
    plan->last = LFV_IDENTITY;
    plan->result = (LFVResult){ .kind = LFV_KIND_TRANSFORM,
                                .w = in->w,
                                .h = in->h,
                                .depth = in->fmt.depth,
                                .has_matrix = par->model != LFV_MODEL_TRANSLATION,
                                .objects = &plan->object,
                                .nb_objects = 1 };
    task->result = &plan->result;
    return 0;
}

static int prepare_register(LFVTask *task)
{
    LFVRegisterPlan *plan = task->plan;

    if (!plan->cells)
        return 0;
    plan->frame = lfv_pyramid_alloc(task, &plan->method.pyramid);
    plan->group_totals = lfv_task_alloc(task, MAX_GROUPS, sizeof(*plan->group_totals));
    lfv_correlator_prepare(task, &plan->correlator, &plan->method.search);
    return 0;
}

/* The lanes are those of a warp on the GPU, and here they fill vector registers. */
LFV_ROW_FUNCTION(void, sum_cell,
                 (float *total, const LFVCell *cell, LFVCellView view, LFVGrayPlane frame),
                 (total, cell, view, frame))
{
    float sums[LFV_NB_CELL_SUMS][LFV_CELL_LANES] = { { 0 } };
    uint32_t upper[LFV_CELL_PIXELS], lower[LFV_CELL_PIXELS];
    int offsets[LFV_CELL_PIXELS];

    for (int k = 0; k < LFV_CELL_PIXELS; k++)
        offsets[k] = lfv_cell_offset(&view, &frame, k);
    for (int k = 0; k < LFV_CELL_PIXELS; k++) {
        upper[k] = lfv_two_levels(&frame, offsets[k], 0);
        lower[k] = lfv_two_levels(&frame, offsets[k], 1);
    }
    for (int first = 0; first < LFV_CELL_PIXELS; first += LFV_CELL_LANES)
        for (int lane = 0, k = first; lane < LFV_CELL_LANES; lane++, k++)
            lfv_cell_add(&sums[0][lane], LFV_CELL_LANES,
                         lfv_cell_pixel(cell, &view, k, offsets[k], upper[k], lower[k]));
    for (int i = 0; i < LFV_NB_CELL_SUMS; i++) {
        LFV_UNROLL
        for (int apart = LFV_CELL_LANES / 2; apart; apart /= 2)
            for (int lane = 0; lane < apart; lane++)
                sums[i][lane] += sums[i][lane + apart];
        total[i] = sums[i][0];
    }
}

static int count_cells(const LFVAlignMethod *m, int level)
{
    return m->first_cell[level + 1] - m->first_cell[level];
}

static void sum_groups(LFVTask *task, const void *arg, int index, int count)
{
    const LFVRegisterPlan *plan = task->plan;
    const LFVAlignMethod *m = &plan->method;
    const LFVAlignment *s = arg;
    const LFVGrayPlane frame = lfv_pyramid_plane(&m->pyramid, plan->frame.levels, s->level);
    const int nb_cells = count_cells(m, s->level), nb_groups = LFV_DIV_UP(nb_cells, LFV_CELL_GROUP);

    for (int group = lfv_slice_start(nb_groups, index, count);
         group < lfv_slice_start(nb_groups, index + 1, count); group++) {
        const LFVCell *cells = plan->cells + m->first_cell[s->level] + group * LFV_CELL_GROUP;
        const int in_group = LFV_MIN(LFV_CELL_GROUP, nb_cells - group * LFV_CELL_GROUP);
        LFVCellTerms terms[LFV_CELL_GROUP];

        for (int i = 0; i < in_group; i++) {
            const LFVCellView view = lfv_cell_view(m, s, &cells[i], &frame);
            float sums[LFV_NB_CELL_SUMS];

            sum_cell(sums, &cells[i], view, frame);
            lfv_cell_terms(&terms[i], sums, &view);
        }
        for (int k = 0; k < lfv_nb_totals(m); k++)
            plan->group_totals[group][k] = lfv_group_total(terms, in_group, k);
    }
}

LFVAlignment lfv_align(LFVTask *task, const LFVImage *src)
{
    const LFVRegisterPlan *plan = task->plan;
    const LFVAlignMethod *m = &plan->method;
    const float *scores = plan->correlator.scores;
    LFVGrayPlane top;
    LFVAlignment s;

    if (!plan->cells)
        return (LFVAlignment){ .status = LFV_ALIGN_LOST };
    top = lfv_pyramid_plane(&m->pyramid, plan->frame.levels, m->pyramid.top);
    lfv_pyramid_build(task, &m->pyramid, &plan->frame, src);
    lfv_correlate(task, &plan->correlator, &plan->templates, &top);
    s = lfv_align_start(
        m, scores, lfv_best_place(scores, m->search.across * lfv_correlation_places(&m->search)));
    for (int steps_left = m->nb_steps - 1; s.status == LFV_ALIGN_GOING; steps_left--) {
        double totals[LFV_NB_TOTALS] = { 0 };

        lfv_task_slices(task, sum_groups, &s);
        for (int group = 0; group < LFV_DIV_UP(count_cells(m, s.level), LFV_CELL_GROUP); group++)
            for (int k = 0; k < lfv_nb_totals(m); k++)
                totals[k] += plan->group_totals[group][k];
        lfv_align_step(&s, m, totals, steps_left, m->model);
    }
    return s;
}

void lfv_register_finish(LFVTask *task, const LFVRegistration *r)
{
    const double(*m)[3] = r->transform.m;

    ((LFVRegisterPlan *)task->plan)->object = (LFVObject){
        .moved = { m[0][2], m[1][2], m[0][0], m[0][1], m[1][0], m[1][1] },
        .score = r->score,
        .is_valid = (int)r->found,
    };
}

static void run_register(LFVTask *task, const LFVJob *job)
{
    LFVRegisterPlan *plan = task->plan;
    const LFVAlignment alignment = lfv_align(task, job->src);
    LFVWarpPlan warp = plan->warp;

    if (alignment.status == LFV_ALIGN_FOUND)
        plan->last = lfv_aligned_transform(&alignment, &plan->method);
    for (int p = 0; p < task->in->fmt.nb_planes; p++)
        lfv_warp_move(&warp.map[p], &plan->last);
    lfv_warp_run(task, &warp, job);
    lfv_register_finish(task, &(LFVRegistration){ plan->last, alignment.score,
                                                  alignment.status == LFV_ALIGN_FOUND });
}

#define OFFSET(field) offsetof(LFVRegisterParams, field)
const LFVOp lfv_op_register = {
    .name = "register",
    .options = LFV_OPTION_TABLE(LFV_REGISTER_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVRegisterParams),
    .plan_size = sizeof(LFVRegisterPlan),
    .remembers_frames = 1,
    .plan = plan_register,
    .prepare = prepare_register,
    .run = run_register,
};
