/*
 * The centre of mass of all passing pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "vision/base/gray.h"
#include "vision/threshold/output.h"
#include "centroid.h"

typedef struct Pass {
    const LFVImage *src;
    LFVThreshold threshold;
} Pass;

typedef struct RowSums {
    uint32_t area, mass;
    uint64_t m10;
    int first, last;
} RowSums;

static int plan_centroid(LFVTask *task, const void *params)
{
    LFVCentroidPlan *plan = task->plan;
    LFVResult *result = task->result = &plan->result;
    const int ret = lfv_selection_plan(task, &plan->sel, params);

    *result = (LFVResult){ .kind = LFV_KIND_CENTROID,
                           .w = task->in->w,
                           .h = task->in->h,
                           .depth = task->in->fmt.depth,
                           .has_regions = plan->sel.roi.nb_regions > 0,
                           .roi = &plan->sel.roi,
                           .objects = &plan->object,
                           .nb_regions = plan->sel.roi.nb_regions };
    lfv_output_plan(task, &plan->sel, ((const LFVSelectionParams *)params)->output);
    if (result->has_regions) {
        result->regions = plan->regions =
            lfv_task_alloc(task, result->nb_regions, sizeof(LFVObject));
        result->objects = lfv_task_alloc(task, result->nb_regions, sizeof(LFVObject));
    }
    return ret;
}

static int prepare_centroid(LFVTask *task)
{
    LFVCentroidPlan *plan = task->plan;

    lfv_selection_prepare(task, &plan->sel);
    plan->parts = lfv_task_alloc(task, task->threads.count, sizeof(*plan->parts));
    plan->column_sums = lfv_task_alloc(task, task->threads.count, task->in->w * sizeof(uint32_t));
    plan->row_sums = lfv_task_alloc(task, plan->regions ? task->threads.count : 1,
                                    task->in->h * sizeof(uint32_t));
    return 0;
}

/* What fits in 16 bits is kept in them, so that a vector holds twice as much. */
LFV_INLINE RowSums sum_row_as(int bytes, uint32_t *restrict columns, const void *restrict gray,
                              int x0, int x1, LFVThreshold threshold)
{
    const uint16_t flip = threshold.flip, lowest = threshold.lowest, gain = -threshold.gain,
                   offset = threshold.offset;
    /* Where all pixels pass, an excess may be one more than 16 bits hold. */
    const int carry = threshold.gain && threshold.offset > 0;
    uint16_t area = 0, from_right = 0, end = 0, place = x0;
    uint32_t mass = 0;
    uint64_t m10 = 0;

    for (int x = x0; x < x1; x++, place++) {
        const uint16_t v = lfv_sample(bytes, gray, x) ^ flip, pass = -(v >= lowest);
        const uint16_t left = (LFV_MAX_SIDE - place) & pass, right = (place + 1) & pass;
        const uint32_t weight = (uint16_t)(((v & gain) + offset - carry) & pass) + carry;

        columns[x] += weight;
        area -= pass;
        mass += weight;
        m10 += (uint32_t)(weight * x);
        from_right = LFV_MAX(from_right, left);
        end = LFV_MAX(end, right);
    }
    return (RowSums){ area, mass, m10, LFV_MAX_SIDE - from_right, end - 1 };
}

LFV_ROW_FUNCTION(RowSums, sum_row,
                 (int bytes, uint32_t *columns, const void *gray, LFVRun run,
                  LFVThreshold threshold),
                 (bytes, columns, gray, run, threshold))
{
    return threshold.lowest > UINT16_MAX
               ? (RowSums){ 0 }
               : LFV_FOR_BYTES(bytes, sum_row_as, columns, gray, run.x0, run.x1, threshold);
}

static const LFVObject nothing = { .x1 = LFV_MAX_SIDE, .y1 = LFV_MAX_SIDE, .x2 = -1, .y2 = -1 };

static void join(LFVObject *o, const LFVObject *part)
{
    o->area += part->area;
    o->m11 += part->m11;
    o->x1 = LFV_MIN(o->x1, part->x1);
    o->y1 = LFV_MIN(o->y1, part->y1);
    o->x2 = LFV_MAX(o->x2, part->x2);
    o->y2 = LFV_MAX(o->y2, part->y2);
}

/* Adds to the area, the box and m11, and to the column sums. Returns the mass. */
static uint32_t add_run(LFVObject *o, uint32_t *columns, int bytes, const void *gray, LFVRun run,
                        LFVThreshold threshold)
{
    const RowSums row = sum_row(bytes, columns, gray, run, threshold);
    LFVObject line = {
        .x1 = row.first, .y1 = run.y, .x2 = row.last, .y2 = run.y, .area = row.area
    };

    line.m11 = (LFVWide)row.m10 * run.y;
    if (row.area)
        join(o, &line);
    return row.mass;
}

static void sum_rows(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    LFVCentroidPlan *plan = task->plan;
    const LFVSelection *sel = &plan->sel;
    uint32_t *columns = plan->column_sums + index * task->in->w;
    int end = sel->roi.y + lfv_slice_start(sel->roi.h, index + 1, count);
    LFVObject part = nothing;

    memset(columns, 0, task->in->w * sizeof(*columns));
    for (int y = sel->roi.y + lfv_slice_start(sel->roi.h, index, count); y < end; y++) {
        const void *gray = lfv_selection_samples(task, sel, pass->src, y, index);

        plan->row_sums[y] = 0;
        for (int i = sel->roi.first_run[y]; i < sel->roi.first_run[y + 1]; i++)
            plan->row_sums[y] += add_run(&part, columns, task->in->fmt.bytes, gray,
                                         sel->roi.runs[i], pass->threshold);
    }
    plan->parts[index] = part;
}

/* Sums a projection from first to last, and returns the place of its first maximum. */
static int sum_projection(const uint32_t *sums, int first, int last, uint64_t *mass, uint64_t *m1,
                          LFVWide *m2)
{
    uint64_t zeroth = 0, linear = 0;
    LFVWide square = 0;
    uint32_t highest = 0;
    int peak = first;

    for (int i = first; i <= last; i++) {
        uint64_t moment = (uint64_t)sums[i] * i;

        zeroth += sums[i];
        linear += moment;
        square += (uint64_t)(moment * i);
        if (sums[i] > highest) {
            highest = sums[i];
            peak = i;
        }
    }
    *mass = zeroth;
    *m1 = linear;
    *m2 = square;
    return peak;
}

static void sum_projections(LFVObject *o, const uint32_t *column_sums, const uint32_t *row_sums)
{
    o->peak_x = sum_projection(column_sums, o->x1, o->x2, &o->mass, &o->m10, &o->m20);
    o->peak_y = sum_projection(row_sums, o->y1, o->y2, &o->mass, &o->m01, &o->m02);
}

/* Returns whether it was found. */
static int finish_object(LFVObject *o)
{
    if (!o->mass)
        o->peak_x = o->peak_y = 0;
    lfv_objects_finish(o, 1);
    return o->mass > 0;
}

void lfv_centroid_finish(LFVTask *task, const uint32_t *column_sums, const uint32_t *row_sums)
{
    LFVCentroidPlan *plan = task->plan;
    LFVResult *result = &plan->result;
    LFVObject *o = &plan->object;

    result->threshold = plan->sel.threshold;
    result->column_sums = column_sums;
    result->row_sums = row_sums;
    result->area = o->area;
    sum_projections(o, column_sums, row_sums);
    result->nb_objects = finish_object(o);
}

/* A slice takes whole regions, so that no sums have to be joined. */
static void sum_regions(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    const LFVCentroidPlan *plan = task->plan;
    const LFVRoi *roi = &plan->sel.roi;
    uint32_t *columns = plan->column_sums + index * task->in->w;
    uint32_t *rows = plan->row_sums + index * task->in->h,
             *line = plan->sel.lines + index * task->in->w;
    const int end = lfv_slice_start(roi->nb_regions, index + 1, count);

    for (int i = lfv_slice_start(roi->nb_regions, index, count); i < end; i++) {
        const LFVRegion *region = &roi->regions[i];
        LFVObject o = nothing;

        memset(columns + region->x, 0, region->w * sizeof(*columns));
        memset(rows + region->y, 0, region->h * sizeof(*rows));
        for (const LFVRun *run = region->runs; run < region->runs + region->nb_runs; run++) {
            const void *gray =
                lfv_gray_samples(&task->in->fmt, line, pass->src, run->x0, run->x1, run->y);

            rows[run->y] += add_run(&o, columns, task->in->fmt.bytes, gray, *run, pass->threshold);
        }
        sum_projections(&o, columns, rows);
        plan->regions[i] = o;
    }
}

void lfv_centroid_finish_regions(LFVTask *task)
{
    LFVCentroidPlan *plan = task->plan;
    LFVResult *result = &plan->result;

    result->threshold = plan->sel.threshold;
    result->area = result->nb_objects = 0;
    for (int i = 0; i < result->nb_regions; i++) {
        LFVObject *o = &plan->regions[i];

        o->id = o->region = plan->sel.roi.regions[i].number;
        result->area += o->area;
        if (finish_object(o))
            result->objects[result->nb_objects++] = *o;
    }
}

static void run_centroid(LFVTask *task, const LFVJob *job)
{
    LFVCentroidPlan *plan = task->plan;
    Pass pass = { job->src, lfv_selection_threshold(task, &plan->sel, job->src) };

    lfv_output_write(task, &plan->sel, job, pass.threshold, NULL);
    if (plan->regions) {
        lfv_task_slices(task, sum_regions, &pass);
        lfv_centroid_finish_regions(task);
        return;
    }
    lfv_task_slices(task, sum_rows, &pass);
    plan->object = plan->parts[0];
    for (int i = 1; i < task->threads.count; i++) {
        join(&plan->object, &plan->parts[i]);
        for (int x = 0; x < task->in->w; x++)
            plan->column_sums[x] += plan->column_sums[i * task->in->w + x];
    }
    lfv_centroid_finish(task, plan->column_sums, plan->row_sums);
}

#define OFFSET(field) offsetof(LFVSelectionParams, field)
const LFVOp lfv_op_centroid = {
    .name = "centroid",
    .options = LFV_OPTION_TABLE(LFV_SELECTION_OPTIONS(LFV_OPTION, , LFV_OUTPUT_PREVIEW)),
    .params_size = sizeof(LFVSelectionParams),
    .plan_size = sizeof(LFVCentroidPlan),
    .for_floats = LFV_FOR_FLOATS(centroid, .fit_scale = lfv_selection_fit_scale),
    .plan = plan_centroid,
    .prepare = prepare_centroid,
    .run = run_centroid,
};
