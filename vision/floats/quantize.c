/*
 * Floats to levels, and back, in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>

#include "quantize.h"

static int plan_quantize(LFVTask *task, const void *params)
{
    assert(lfv_is_float(&task->in->fmt));
    task->out->fmt = lfv_planar_format(((const LFVQuantizeParams *)params)->depth, 0, 1);
    task->out->fmt.stands_for_float = 1;
    task->out->color = (LFVColor){ .matrix = LFV_MATRIX_UNSPECIFIED, .range = LFV_RANGE_FULL };
    return 0;
}

LFV_INLINE void quantize_row_as(int bytes, void *restrict levels, const uint32_t *restrict values,
                                LFVScale scale, int n)
{
    for (int x = 0; x < n; x++)
        lfv_set_sample(bytes, levels, x, lfv_level_of_float(&scale, values[x]));
}

LFV_ROW_FUNCTION(void, quantize_row, (const LFVTask *task, const LFVJob *job, int y),
                 (task, job, y))
{
    LFV_FOR_BYTES(task->out->fmt.bytes, quantize_row_as, lfv_row(job->dst, 0, y),
                  (const uint32_t *)lfv_row(job->src, 0, y), *(const LFVScale *)job->data,
                  task->in->w);
}

static int plan_dequantize(LFVTask *task, const void *params)
{
    assert(lfv_max_value(&task->in->fmt) == UINT16_MAX && task->in->fmt.nb_planes == 1);
    task->out->fmt = lfv_planar_format(32, 0, 1);
    task->out->fmt.type = LFV_F32;
    return 0;
}

LFV_ROW_FUNCTION(void, dequantize_row, (const LFVTask *task, const LFVJob *job, int y),
                 (task, job, y))
{
    const uint8_t *restrict levels = lfv_row(job->src, 0, y);
    float *restrict values = (float *)lfv_row(job->dst, 0, y);

    for (int x = 0, n = task->in->w; x < n; x++)
        values[x] = lfv_float_of_level(lfv_sample(2, levels, x));
}

static void map_slice(LFVTask *task, const void *job, int index, int count)
{
    const int end = lfv_slice_start(task->in->h, index + 1, count);

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        if (lfv_is_float(&task->in->fmt))
            quantize_row(task, job, y);
        else
            dequantize_row(task, job, y);
    }
}

static void run(LFVTask *task, const LFVJob *job)
{
    lfv_task_slices(task, map_slice, job);
}

#define OFFSET(field) offsetof(LFVQuantizeParams, field)
const LFVOp lfv_op_quantize = {
    .name = "quantize",
    .options = LFV_OPTION_TABLE(LFV_QUANTIZE_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVQuantizeParams),
    .takes_float = 1,
    .plan = plan_quantize,
    .run = run,
};

const LFVOp lfv_op_dequantize = {
    .name = "dequantize",
    .options = LFV_OPTION_TABLE(),
    .plan = plan_dequantize,
    .run = run,
};
