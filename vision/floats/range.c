/*
 * The lowest and the highest value of a float picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>

#include "range.h"
#include "scale.h"

static int plan_range(LFVTask *task, const void *params)
{
    assert(lfv_is_float(&task->in->fmt));
    task->nb_outputs = 0;
    task->result = &((LFVRangePlan *)task->plan)->result;
    return 0;
}

static int prepare_range(LFVTask *task)
{
    LFVRangePlan *plan = task->plan;

    plan->parts = lfv_task_alloc(task, task->threads.count, sizeof(*plan->parts));
    return 0;
}

static void join(LFVRangeRanks *all, LFVRangeRanks part)
{
    all->not_lowest = LFV_MAX(all->not_lowest, part.not_lowest);
    all->highest = LFV_MAX(all->highest, part.highest);
    all->has_missing |= part.has_missing;
}

LFV_ROW_FUNCTION(LFVRangeRanks, scan_row, (const uint32_t *row, int n), (row, n))
{
    uint32_t not_lowest = 0, highest = 0, has_missing = 0;

    for (int x = 0; x < n; x++) {
        const uint32_t rank = lfv_float_rank(row[x]), counts = -lfv_bits_are_finite(row[x]);

        not_lowest = LFV_MAX(not_lowest, ~rank & counts);
        highest = LFV_MAX(highest, rank & counts);
        has_missing |= ~counts;
    }
    return (LFVRangeRanks){ not_lowest, highest, has_missing };
}

static void scan_slice(LFVTask *task, const void *src, int index, int count)
{
    const int end = lfv_slice_start(task->in->h, index + 1, count);
    LFVRangeRanks part = { 0 };

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++)
        join(&part, scan_row((const uint32_t *)lfv_row(src, 0, y), task->in->w));
    ((LFVRangePlan *)task->plan)->parts[index] = part;
}

static float value_of_rank(uint32_t rank)
{
    return lfv_float_of_bits(rank & LFV_FLOAT_SIGN ? rank ^ LFV_FLOAT_SIGN : ~rank);
}

void lfv_range_finish(LFVTask *task, const LFVRangeRanks *ranks)
{
    task->result->range = (LFVValueRange){ ranks->highest ? value_of_rank(~ranks->not_lowest) : 0,
                                           ranks->highest ? value_of_rank(ranks->highest) : 0,
                                           ranks->has_missing != 0 };
}

static void run_range(LFVTask *task, const LFVJob *job)
{
    const LFVRangePlan *plan = task->plan;
    LFVRangeRanks all = { 0 };

    lfv_task_slices(task, scan_slice, job->src);
    for (int i = 0; i < task->threads.count; i++)
        join(&all, plan->parts[i]);
    lfv_range_finish(task, &all);
}

const LFVOp lfv_op_range = {
    .name = "range",
    .options = LFV_OPTION_TABLE(),
    .plan_size = sizeof(LFVRangePlan),
    .takes_float = 1,
    .plan = plan_range,
    .prepare = prepare_range,
    .run = run_range,
};
