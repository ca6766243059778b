/*
 * Conversion in C, a row of each output plane at a time.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "convert.h"

/* A slice's scratch, in units of the picture's width. */
enum {
    ROW_LEVELS = 0,   ///< of the input, and then of the output: up to four channels
    ROW_VERTICAL = 4, ///< one source, resampled vertically
    ROW_SOURCES = 5,  ///< each source, resampled both ways
    NB_ROWS = 9,
};

static int prepare_convert(LFVTask *task)
{
    LFVConvertPlan *plan = task->plan;

    plan->rows = lfv_task_alloc(task, (size_t)task->threads.count * NB_ROWS * task->in->w,
                                sizeof(*plan->rows));
    return 0;
}

LFV_ROW_FUNCTION(void, add_row,
                 (uint32_t *restrict sum, const uint32_t *restrict levels, int stride,
                  uint32_t weight, int n),
                 (sum, levels, stride, weight, n))
{
    for (int x = 0; x < n; x++)
        sum[x] += weight * levels[x * stride];
}

static void resample_down_columns(uint32_t *sum, uint32_t *levels, const LFVFormat *fmt,
                                  const LFVImage *src, const LFVConvertSource *source, int y)
{
    const int channels = fmt->plane[source->plane].channels;

    memset(sum, 0, source->w * sizeof(*sum));
    for (int tap = 0; tap < source->y.taps; tap++) {
        const int weight = lfv_resample_weight(&source->y, y, tap);
        const int row = lfv_resample_index(&source->y, y, tap, source->h);

        if (!weight)
            continue;
        lfv_read_levels(fmt, levels, lfv_row(src, source->plane, row), source->w * channels);
        add_row(sum, levels + source->channel, channels, weight, source->w);
    }
}

static void resample_along_row(uint32_t *restrict sum, const uint32_t *restrict row,
                               const LFVConvertSource *source, int n)
{
    const LFVResampling r = source->x;

    memset(sum, 0, n * sizeof(*sum));
    if (!r.log2_up && !r.log2_down) {
        add_row(sum, row, 1, LFV_RESAMPLE_UNIT, n);
        return;
    }
    for (int tap = 0; tap < r.taps; tap++)
        for (int x = 0; x < n; x++)
            sum[x] +=
                lfv_resample_weight(&r, x, tap) * row[lfv_resample_index(&r, x, tap, source->w)];
}

/* Sources that a plane lacks have no gain, whatever their rows hold. */
LFV_ROW_FUNCTION(void, combine,
                 (uint32_t *restrict levels, int stride, LFVConvertChannel channel,
                  const uint32_t *restrict sources, ptrdiff_t pitch, int fraction_bits,
                  int max_value, int n),
                 (levels, stride, channel, sources, pitch, fraction_bits, max_value, n))
{
    for (int x = 0; x < n; x++) {
        int64_t sum = channel.bias;

        for (int s = 0; s < 4; s++)
            sum += (int64_t)channel.gain[s] * (int32_t)sources[s * pitch + x];
        levels[x * stride] = lfv_convert_level(sum, fraction_bits, max_value);
    }
}

static void convert_row(const LFVTask *task, const LFVJob *job, uint32_t *rows, int plane, int y)
{
    const LFVConvertPlane *terms = &((const LFVConvertPlan *)task->plan)->plane[plane];
    const LFVFormat *fmt = &task->out->fmt;
    const LFVExtent e = lfv_extent(fmt, plane, task->out->w, task->out->h);
    const int channels = fmt->plane[plane].channels;
    const ptrdiff_t pitch = task->in->w;
    uint32_t *levels = rows + ROW_LEVELS * pitch, *vertical = rows + ROW_VERTICAL * pitch;
    uint32_t *sources = rows + ROW_SOURCES * pitch;

    for (int s = 0; s < terms->nb_sources; s++) {
        resample_down_columns(vertical, levels, &task->in->fmt, job->src, &terms->source[s], y);
        resample_along_row(sources + s * pitch, vertical, &terms->source[s], e.w);
    }
    for (int i = 0; i < channels; i++)
        combine(levels + i, channels, terms->channel[i], sources, pitch, terms->fraction_bits,
                lfv_max_value(fmt), e.w);
    lfv_write_levels(fmt, lfv_row(job->dst, plane, y), levels, e.samples);
}

static void convert_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVConvertPlan *plan = task->plan;
    const LFVSpec *out = task->out;
    const LFVJob *job = arg;
    uint32_t *rows = plan->rows + (size_t)index * NB_ROWS * task->in->w;

    for (int p = 0; p < out->fmt.nb_planes; p++) {
        const LFVExtent e = lfv_extent(&out->fmt, p, out->w, out->h);
        const int end = lfv_slice_start(e.h, index + 1, count);

        for (int y = lfv_slice_start(e.h, index, count); y < end; y++) {
            if (plan->copied >> p & 1)
                memcpy(lfv_row(job->dst, p, y), lfv_row(job->src, p, y), e.bytes);
            else
                convert_row(task, job, rows, p, y);
        }
    }
}

static void run_convert(LFVTask *task, const LFVJob *job)
{
    lfv_task_slices(task, convert_slice, job);
}

#define OFFSET(field) offsetof(LFVConvertParams, field)
const LFVOp lfv_op_convert = {
    .name = "convert",
    .options = LFV_OPTION_TABLE(LFV_CONVERT_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVConvertParams),
    .plan_size = sizeof(LFVConvertPlan),
    .converts_color = 1,
    .plan = lfv_convert_plan,
    .prepare = prepare_convert,
    .run = run_convert,
};
