/*
 * The passes of PIV, and its result.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>

#include "piv.h"

/* After the first pass, a window is looked for this far from its forecast. */
#define LATER_REACH 3
/* A pass before the last is made at half the size if its windows have this side. */
#define HALVED_WINDOW 32
/* The scores of one pass take four times as many bytes. */
#define MAX_SCORES (1 << 28)

/* A peak at the limit of the search could not be told from a slope, so that goes one further. */
static LFVCorrelation plan_pass(const LFVTask *task, const LFVRoi *box, int window, int step,
                                int reach, int is_last)
{
    /* The last pass starts in the corner, so that users can tell where its windows are. */
    const int x = box->x + (is_last ? 0 : (box->w - window) % step / 2);
    const int y = box->y + (is_last ? 0 : (box->h - window) % step / 2);

    return (LFVCorrelation){ .w = window,
                             .h = window,
                             .across = (box->w - window) / step + 1,
                             .down = (box->h - window) / step + 1,
                             .template_x = x,
                             .template_y = y,
                             .template_step = step,
                             .x = x - reach,
                             .y = y - reach,
                             .step = step,
                             .places_w = 2 * reach + 1,
                             .places_h = 2 * reach + 1,
                             .template_bytes = task->in->fmt.bytes,
                             .picture_bytes = task->in->fmt.bytes };
}

static int plan_passes(LFVTask *task, LFVPivPlan *plan, const LFVPivParams *par)
{
    const int room = LFV_MIN(LFV_MIN(plan->roi.w, plan->roi.h), LFV_MAX_WINDOW);

    plan->pyramid = (LFVPyramid){ task->in->w, task->in->h };
    plan->nb_passes = par->window <= room ? par->passes : 0;
    for (int k = 0; k < plan->nb_passes; k++) {
        const int to_come = plan->nb_passes - 1 - k, side = LFV_MIN(par->window << to_come, room);
        const int level = plan->level[k] = to_come && side >= HALVED_WINDOW, window = side >> level;
        const int step = to_come ? window / 2 : LFV_MAX((int)lrint(window * (1 - par->overlap)), 1);
        const int reach = k ? LATER_REACH : LFV_SHIFT_UP(par->max_shift, level) + 1;
        const LFVRoi box = { plan->roi.x >> level, plan->roi.y >> level, plan->roi.w >> level,
                             plan->roi.h >> level };
        const LFVCorrelation c = plan->pass[k] =
            plan_pass(task, &box, window, step, reach, !to_come);

        plan->pyramid.top |= level;
        if (c.across * c.down > LFV_MAX_VECTORS)
            return lfv_fail(&task->error, EINVAL,
                            "There would be %d windows, and the limit is %d. Raise window, lower "
                            "overlap, or set a region",
                            c.across * c.down, LFV_MAX_VECTORS);
        if ((int64_t)c.across * c.down * lfv_correlation_places(&c) > MAX_SCORES)
            return lfv_fail(&task->error, EINVAL,
                            "max_shift: %d is too far: the %d windows of the first pass would need "
                            "too much memory. Raise "
                            "passes or window",
                            par->max_shift, c.across * c.down);
    }
    return 0;
}

static LFVPoint centre_of(const LFVCorrelation *pass, int i, int j)
{
    return (LFVPoint){ lfv_window_centre(pass->template_x, i, pass),
                       lfv_window_centre(pass->template_y, j, pass) };
}

/* The objects keep their places and regions from frame to frame. */
static void plan_objects(LFVTask *task, LFVPivPlan *plan)
{
    const LFVCorrelation *last = &plan->pass[plan->nb_passes - 1];
    const LFVBitmap inside = lfv_roi_bitmap(task, &plan->roi);
    LFVObject *o = plan->result.objects =
        lfv_task_alloc(task, (size_t)last->across * last->down, sizeof(*o));

    plan->is_outside = lfv_task_alloc(task, last->across, last->down);
    for (int k = 0; !task->out_of_memory && k < last->across * last->down; k++) {
        const LFVPoint at = centre_of(last, k % last->across, k / last->across);

        plan->is_outside[k] = !lfv_bitmap_get(&inside, (int)(at.x + 0.5), (int)(at.y + 0.5));
        if (!plan->is_outside[k])
            *o++ = (LFVObject){ .x = at.x,
                                .y = at.y,
                                .region = lfv_roi_region_at(&plan->roi, at.x, at.y) };
    }
}

int lfv_piv_plan(LFVTask *task, const void *params)
{
    const LFVPivParams *par = params;
    LFVPivPlan *plan = task->plan;
    int ret;

    task->nb_outputs = 0;
    if ((ret = lfv_roi_plan(task, &plan->roi, &par->selection.roi)) < 0 ||
        (ret = plan_passes(task, plan, par)) < 0)
        return ret;
    plan->pairs = par->pairs;
    plan->result = (LFVResult){ .kind = LFV_KIND_FLOW,
                                .w = task->in->w,
                                .h = task->in->h,
                                .depth = task->in->fmt.depth,
                                .roi = &plan->roi,
                                .has_regions = plan->roi.nb_regions > 0 };
    task->result = &plan->result;
    if (plan->nb_passes > 1)
        plan->taps = lfv_lanczos_table(task);
    if (plan->nb_passes)
        plan_objects(task, plan);
    return 0;
}

int lfv_piv_most_windows(const LFVPivPlan *plan)
{
    int most = 0;

    for (int k = 0; k < plan->nb_passes; k++)
        most = LFV_MAX(most, plan->pass[k].across * plan->pass[k].down);
    return most;
}

LFVForecastField lfv_piv_forecast(const LFVPivPlan *plan, int pass, const LFVFlow *flow)
{
    const LFVCorrelation *before = &plan->pass[LFV_MAX(pass - 1, 0)];
    const LFVPoint first = centre_of(before, 0, 0);
    const float scale = (float)(1 << (plan->level[LFV_MAX(pass - 1, 0)] - plan->level[pass]));

    return (LFVForecastField){ pass ? flow : NULL,
                               before->across,
                               before->down,
                               ((float)first.x + 0.5f) * scale - 0.5f,
                               ((float)first.y + 0.5f) * scale - 0.5f,
                               1 / (scale * (float)before->step) };
}

void lfv_piv_finish(LFVTask *task, const LFVVector *vectors)
{
    LFVPivPlan *plan = task->plan;
    const LFVCorrelation *last = &plan->pass[LFV_MAX(plan->nb_passes - 1, 0)];
    int count = 0;

    for (int k = 0; vectors && k < last->across * last->down; k++) {
        const LFVVector *vector = &vectors[k];
        LFVObject *o = &plan->result.objects[count];

        if (plan->is_outside[k])
            continue;
        /* A window that is like none of its places has no displacement at all. */
        o->moved.dx = vector->score > 0 ? vector->u : NAN;
        o->moved.dy = vector->score > 0 ? vector->v : NAN;
        o->score = vector->score;
        o->is_valid = vector->state == LFV_VECTOR_VALID;
        count++;
    }
    plan->result.nb_objects = count;
}
