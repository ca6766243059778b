/*
 * corners: the plan, and the choice among the candidates.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "corners.h"

static int plan_corners(LFVTask *task, const void *arg)
{
    const LFVCornersParams *par = arg;
    const LFVSpec *in = task->in;
    LFVCornersPlan *plan = task->plan;
    LFVPyramid *pyramid = &plan->method.pyramid;
    const int ret = lfv_roi_plan(task, &plan->roi, &par->selection.roi);

    if (ret < 0)
        return ret;
    task->nb_outputs = 0;
    plan->inside = lfv_roi_bitmap(task, &plan->roi);
    plan->max_corners = par->max_corners;
    plan->quality = (float)par->quality;
    plan->method =
        (LFVFollowMethod){ { in->w, in->h, .gain_bits = 16 - in->fmt.depth }, par->window };
    plan->ranking.items =
        lfv_task_alloc(task, lfv_most_candidates(in), sizeof(*plan->ranking.items));
    plan->spacing = (LFVSpacing){ par->min_distance, par->min_distance, .is_round = 1 };
    lfv_spacing_plan(task, &plan->spacing, plan->max_corners);
    lfv_list_plan(task, &plan->result, &plan->roi, plan->max_corners);
    plan->result.kind = LFV_KIND_CORNERS;
    plan->result.tracked = par->track;
    if (!par->track)
        return 0;
    while (pyramid->top < par->levels && LFV_MIN(in->w, in->h) >> (pyramid->top + 1) > par->window)
        pyramid->top++;
    plan->points = lfv_task_alloc(task, plan->max_corners, sizeof(*plan->points));
    plan->known = lfv_task_alloc(task, plan->max_corners, sizeof(*plan->known));
    /* A job starts from what the host has chosen for the job before. */
    task->batch = task->depth = 1;
    return 0;
}

static int prepare_corners(LFVTask *task)
{
    LFVCornersPlan *plan = task->plan;

    for (int i = 0; i <= plan->result.tracked; i++)
        plan->gray[i] = lfv_pyramid_alloc(task, &plan->method.pyramid);
    lfv_corners_prepare_search(task);
    return 0;
}

static int is_inside(const LFVTask *task, const LFVFollowed *point)
{
    return point->x >= 0 && point->y >= 0 && point->x <= (float)(task->in->w - 1) &&
           point->y <= (float)(task->in->h - 1) &&
           lfv_bitmap_get(&((const LFVCornersPlan *)task->plan)->inside, (int)(point->x + 0.5),
                          (int)(point->y + 0.5));
}

static void add_corner(LFVCornersPlan *plan, int64_t id, double x, double y, double strength)
{
    plan->result.objects[plan->result.nb_objects++] = (LFVObject){
        .id = id, .x = x, .y = y, .score = strength, .region = lfv_roi_region_at(&plan->roi, x, y)
    };
}

void lfv_corners_finish(LFVTask *task, const uint64_t *candidates, int count)
{
    LFVCornersPlan *plan = task->plan;
    LFVResult *result = &plan->result;
    LFVRanking *ranking = &plan->ranking;

    result->nb_objects = 0;
    lfv_spacing_clear(&plan->spacing);
    for (int i = 0; i < plan->nb_points; i++) {
        const LFVFollowed *point = &plan->points[i];

        if (point->is_lost || !is_inside(task, point))
            continue;
        lfv_spacing_take(&plan->spacing, point->x, point->y);
        add_corner(plan, plan->known[i].id, point->x, point->y, plan->known[i].score);
    }
    ranking->count = result->nb_objects < plan->max_corners ? count : 0;
    for (int i = 0; i < ranking->count; i++)
        ranking->items[i].rank = candidates[i];
    lfv_ranking_start(ranking);
    while (ranking->count && result->nb_objects < plan->max_corners) {
        const uint64_t candidate = lfv_ranking_take(ranking).rank;
        const int x = (uint16_t)candidate, y = (uint16_t)(candidate >> 16);

        if (lfv_spacing_try(&plan->spacing, x, y))
            add_corner(plan, result->tracked ? plan->next_id++ : result->nb_objects, x, y,
                       (double)lfv_candidate_strength(candidate) / LFV_STRENGTH_UNIT);
    }
    if (!result->tracked)
        return;
    plan->nb_points = result->nb_objects;
    memcpy(plan->known, result->objects, plan->nb_points * sizeof(*plan->known));
    for (int i = 0; i < plan->nb_points; i++)
        plan->points[i] = (LFVFollowed){ (float)plan->known[i].x, (float)plan->known[i].y };
}

static void run_corners(LFVTask *task, const LFVJob *job)
{
    LFVCornersPlan *plan = task->plan;
    LFVGrayPlane gray;

    if (plan->result.tracked) {
        const LFVPyramidMemory spare = plan->gray[1];

        plan->gray[1] = plan->gray[0];
        plan->gray[0] = spare;
    }
    gray = lfv_pyramid_plane(&plan->method.pyramid, plan->gray->levels, 0);
    lfv_pyramid_build(task, &plan->method.pyramid, plan->gray, job->src);
    lfv_corners_follow(task);
    lfv_corners_finish(task, plan->candidates, lfv_corners_search(task, &gray));
}

#define OFFSET(field) offsetof(LFVCornersParams, field)
const LFVOp lfv_op_corners = {
    .name = "corners",
    .options = LFV_OPTION_TABLE(LFV_CORNERS_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVCornersParams),
    .plan_size = sizeof(LFVCornersPlan),
    .plan = plan_corners,
    .prepare = prepare_corners,
    .run = run_corners,
};
