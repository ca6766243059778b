/*
 * Template matching: its plan, its C path, and the choice among the peaks.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>

#include "match.h"

int lfv_match_check_size(int w, int h, const LFVSpec *picture, LFVError *err)
{
    if (w > picture->w || h > picture->h)
        return lfv_fail(err, EINVAL,
                        "The template is %dx%d, which is larger than the %dx%d picture", w, h,
                        picture->w, picture->h);
    if (w > LFV_MAX_TEMPLATE || h > LFV_MAX_TEMPLATE)
        return lfv_fail(
            err, EINVAL,
            "The template is %dx%d, and the limit is %d pixels a side. Cut out a smaller "
            "part, or scale the video down",
            w, h, LFV_MAX_TEMPLATE);
    return 0;
}

/* The places whose centres are in the region's box, and one more on each side to tell a peak by. */
static void plan_places(int32_t *first, int32_t *count, int box_start, int box_size, int size,
                        int side)
{
    *first = LFV_MAX(box_start - size / 2 - 1, 0);
    *count = LFV_MAX(LFV_MIN(box_start + box_size - size / 2, side - size) + 1 - *first, 0);
}

static int plan_search(LFVTask *task, LFVMatchPlan *plan, const LFVGrayPlane *pattern)
{
    LFVCorrelation *c = &plan->method.shape;
    const int ret = lfv_match_check_size(pattern->w, pattern->h, task->in, &task->error);
    int lowest, highest;

    if (ret < 0)
        return ret;
    lfv_plane_range(pattern, &lowest, &highest);
    if (lowest == highest)
        return lfv_fail(
            &task->error, EINVAL,
            "The template is flat: all its pixels have the level %d. Cut one that has contrast",
            lowest);
    *c = (LFVCorrelation){ pattern->w,
                           pattern->h,
                           1,
                           1,
                           .template_bytes = highest > 255 ? 2 : 1,
                           .picture_bytes = task->in->fmt.bytes };
    plan_places(&c->x, &c->places_w, plan->roi.x, plan->roi.w, c->w, task->in->w);
    plan_places(&c->y, &c->places_h, plan->roi.y, plan->roi.h, c->h, task->in->h);
    if (!c->places_w || !c->places_h)
        return lfv_fail(
            &task->error, EINVAL,
            "The region is so near the edge that the %dx%d template cannot have its centre there",
            c->w, c->h);
    plan->method.across = LFV_DIV_UP(c->places_w, LFV_PEAK_CELL);
    plan->method.down = LFV_DIV_UP(c->places_h, LFV_PEAK_CELL);
    plan->inside = lfv_roi_bitmap(task, &plan->roi);
    plan->method.bitmap_pitch = plan->inside.pitch;
    plan->pattern = *pattern;
    plan->pattern.levels = lfv_task_alloc(task, lfv_plane_size(c->w, c->h), sizeof(uint16_t));
    for (int y = 0; plan->pattern.levels && y < c->h; y++)
        lfv_plane_copy_row(lfv_plane_row(&plan->pattern, y), pattern, 0, y, c->w);
    return 0;
}

static int plan_match(LFVTask *task, const void *arg)
{
    const LFVMatchParams *par = arg;
    LFVMatchPlan *plan = task->plan;
    int cells, ret;

    task->nb_outputs = 0;
    if ((ret = lfv_roi_plan(task, &plan->roi, &par->selection.roi)) < 0 ||
        (par->pattern.levels && (ret = plan_search(task, plan, &par->pattern)) < 0))
        return ret;
    cells = plan->method.across * plan->method.down;
    plan->method.min_score = (float)par->min_score;
    plan->max_matches = LFV_MIN(par->max_matches, cells);
    plan->pyramid = (LFVPyramid){ task->in->w, task->in->h };
    plan->ranking.items = lfv_task_alloc(task, cells, sizeof(*plan->ranking.items));
    plan->spacing = (LFVSpacing){ LFV_MAX(plan->pattern.w / 2.0, LFV_PEAK_CELL),
                                  LFV_MAX(plan->pattern.h / 2.0, LFV_PEAK_CELL) };
    lfv_spacing_plan(task, &plan->spacing, plan->max_matches);
    lfv_list_plan(task, &plan->result, &plan->roi, plan->max_matches);
    plan->result.has_scores = 1;
    plan->result.threshold = par->min_score;
    return 0;
}

static int prepare_match(LFVTask *task)
{
    LFVMatchPlan *plan = task->plan;

    if (!plan->pattern.levels)
        return 0;
    plan->gray = lfv_pyramid_alloc(task, &plan->pyramid);
    plan->peaks =
        lfv_task_alloc(task, (size_t)plan->method.across * plan->method.down, sizeof(LFVPeak));
    lfv_correlator_prepare_fixed(task, &plan->correlator, &plan->method.shape, &plan->pattern);
    return 0;
}

/* The sum of the numbers below n, and that of their squares. */
static uint64_t sum_below(uint64_t n)
{
    return n * (n - 1) / 2;
}

static uint64_t squares_below(uint64_t n)
{
    return sum_below(n) * (2 * n - 1) / 3;
}

/* A match has the shape of a blob that fills the template's box. */
static LFVObject filled_box(int w, int h)
{
    LFVObject box = { .x2 = w - 1,
                      .y2 = h - 1,
                      .area = w * h,
                      .mass = w * h,
                      .m10 = h * sum_below(w),
                      .m01 = w * sum_below(h),
                      .m20 = h * squares_below(w),
                      .m11 = sum_below(w) * sum_below(h),
                      .m02 = w * squares_below(h) };

    lfv_objects_finish(&box, 1);
    return box;
}

void lfv_match_finish(LFVTask *task, const LFVPeak *peaks, int count)
{
    LFVMatchPlan *plan = task->plan;
    const LFVCorrelation *c = &plan->method.shape;
    const LFVObject box = filled_box(c->w, c->h);
    LFVRanking *ranking = &plan->ranking;
    LFVResult *result = &plan->result;

    ranking->count = result->nb_objects = 0;
    for (int i = 0; i < count; i++)
        if (peaks[i].score > 0)
            ranking->items[ranking->count++] =
                (LFVRanked){ lfv_score_rank(peaks[i].score, peaks[i].place), i };
    lfv_ranking_start(ranking);
    lfv_spacing_clear(&plan->spacing);
    while (ranking->count && result->nb_objects < plan->max_matches) {
        const LFVPeak *peak = &peaks[lfv_ranking_take(ranking).index];
        const int x = c->x + (int)peak->place % c->places_w,
                  y = c->y + (int)peak->place / c->places_w;
        LFVObject *o = &result->objects[result->nb_objects];

        if (!lfv_spacing_try(&plan->spacing, x, y))
            continue;
        *o = box;
        lfv_object_move(o, x, y);
        o->id = result->nb_objects++;
        o->region = lfv_roi_region_at(&plan->roi, o->x, o->y);
        o->x += peak->dx;
        o->y += peak->dy;
        o->score = peak->score;
    }
}

static void find_peaks(LFVTask *task, const void *arg, int index, int count)
{
    const LFVMatchPlan *plan = task->plan;
    const LFVPeakMethod m = plan->method;

    for (int row = lfv_slice_start(m.down, index, count);
         row < lfv_slice_start(m.down, index + 1, count); row++)
        for (int column = 0; column < m.across; column++)
            plan->peaks[row * m.across + column] =
                lfv_peak_in_cell(&m, plan->correlator.scores, plan->inside.words, column, row);
}

static void run_match(LFVTask *task, const LFVJob *job)
{
    const LFVMatchPlan *plan = task->plan;
    LFVGrayPlane picture;

    if (!plan->pattern.levels)
        return;
    picture = lfv_pyramid_plane(&plan->pyramid, plan->gray.levels, 0);
    lfv_pyramid_build(task, &plan->pyramid, &plan->gray, job->src);
    lfv_correlate(task, &plan->correlator, &plan->pattern, &picture);
    lfv_task_slices(task, find_peaks, NULL);
    lfv_match_finish(task, plan->peaks, plan->method.across * plan->method.down);
}

#define OFFSET(field) offsetof(LFVMatchParams, field)
const LFVOp lfv_op_match = {
    .name = "match",
    .options = LFV_OPTION_TABLE(LFV_MATCH_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVMatchParams),
    .plan_size = sizeof(LFVMatchPlan),
    .plan = plan_match,
    .prepare = prepare_match,
    .run = run_match,
};
