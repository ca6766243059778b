/*
 * Conversion in C, a row of each output plane at a time.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "vision/floats/floats.h"
#include "convert.h"

/* A slice's scratch, in rows. */
enum {
    ROW_LEVELS = 0,   ///< of the input, and then of the output: up to four channels
    ROW_VERTICAL = 4, ///< one source, resampled vertically
    ROW_SOURCES = 5,  ///< each source, resampled both ways
    ROW_CHANNELS = 9, ///< each channel of the output
    NB_ROWS = 13,
};

/* A row's border, on each side. */
#define MARGIN 16

static ptrdiff_t row_pitch(const LFVTask *task)
{
    return LFV_ALIGN(task->in->w, MARGIN) + 2 * MARGIN;
}

static int prepare_convert(LFVTask *task)
{
    LFVConvertPlan *plan = task->plan;

    if (task->in->fmt.mosaic) {
        lfv_demosaic_prepare(task);
        return 0;
    }
    plan->rows = lfv_task_alloc(task, (size_t)task->threads.count * NB_ROWS * row_pitch(task),
                                sizeof(*plan->rows));
    return 0;
}

LFV_INLINE void add_row_as(int stride, uint32_t *restrict sum, const uint32_t *restrict levels,
                           uint32_t weight, int n)
{
    for (int x = 0; x < n; x++)
        sum[x] += weight * levels[x * stride];
}

/* Loops over interleaved channels vectorise where their number is a constant. */
#define FOR_CHANNELS(channels, function, ...)     \
    ((channels) == 1   ? function(1, __VA_ARGS__) \
     : (channels) == 2 ? function(2, __VA_ARGS__) \
     : (channels) == 3 ? function(3, __VA_ARGS__) \
                       : function(4, __VA_ARGS__))

LFV_ROW_FUNCTION(void, add_row,
                 (uint32_t * sum, const uint32_t *levels, int stride, uint32_t weight, int n),
                 (sum, levels, stride, weight, n))
{
    FOR_CHANNELS(stride, add_row_as, sum, levels, weight, n);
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

/* The row has its border. The last phases may write past n, into the margin. */
LFV_INLINE void resample_as(int log2_up, int log2_down, uint32_t *restrict sum,
                            const uint32_t *restrict row, LFVResampling r, int n)
{
    memset(sum, 0, LFV_ALIGN(n, 4) * sizeof(*sum));
    for (int tap = 0; tap < r.taps; tap++) {
        const uint32_t weight[] = { r.weight[0][tap], r.weight[1][tap], r.weight[2][tap],
                                    r.weight[3][tap] };
        const uint32_t *from = row + r.first + tap;

        for (ptrdiff_t x = 0; x < LFV_SHIFT_UP(n, log2_up); x++)
            for (int phase = 0; phase < 1 << log2_up; phase++)
                sum[x * (1 << log2_up) + phase] += weight[phase] * from[x * (1 << log2_down)];
    }
}

LFV_ROW_FUNCTION(void, resample_along_row,
                 (uint32_t * sum, uint32_t *row, const LFVConvertSource *source, int n),
                 (sum, row, source, n))
{
    const LFVResampling r = source->x;

    lfv_extend_row((uint8_t *)row, source->w, sizeof(*row), LFV_RESAMPLE_TAPS, LFV_RESAMPLE_TAPS,
                   LFV_BORDER_REPLICATE, NULL);
    if (!r.log2_up && !r.log2_down)
        resample_as(0, 0, sum, row, r, n);
    else if (r.log2_up == 1)
        resample_as(1, 0, sum, row, r, n);
    else if (r.log2_down == 1)
        resample_as(0, 1, sum, row, r, n);
    else
        resample_as(r.log2_up, r.log2_down, sum, row, r, n);
}

LFV_INLINE void combine_as(int nb_sources, uint32_t *restrict levels, LFVConvertChannel channel,
                           const uint32_t *restrict sources, ptrdiff_t pitch, int fraction_bits,
                           int max_value, int n)
{
    for (int x = 0; x < n; x++) {
        int64_t sum = channel.bias;

        for (int s = 0; s < nb_sources; s++)
            sum += (int64_t)channel.gain[s] * (int32_t)sources[s * pitch + x];
        levels[x] = lfv_convert_level(sum, fraction_bits, max_value);
    }
}

/* Sources that a plane lacks have no gain, whatever their rows hold. */
LFV_ROW_FUNCTION(void, combine,
                 (uint32_t * levels, const LFVConvertPlane *terms, int channel,
                  const uint32_t *sources, ptrdiff_t pitch, int max_value, int n),
                 (levels, terms, channel, sources, pitch, max_value, n))
{
    int used = 4;

    while (used > 1 && !terms->channel[channel].gain[used - 1])
        used--;
    FOR_CHANNELS(used, combine_as, levels, terms->channel[channel], sources, pitch,
                 terms->fraction_bits, max_value, n);
}

LFV_INLINE void interleave_as(int channels, uint32_t *restrict levels,
                              const uint32_t *restrict rows, ptrdiff_t pitch, int n)
{
    for (ptrdiff_t x = 0; x < n; x++)
        for (int i = 0; i < channels; i++)
            levels[x * channels + i] = rows[i * pitch + x];
}

LFV_ROW_FUNCTION(void, interleave,
                 (uint32_t * levels, const uint32_t *rows, ptrdiff_t pitch, int channels, int n),
                 (levels, rows, pitch, channels, n))
{
    FOR_CHANNELS(channels, interleave_as, levels, rows, pitch, n);
}

static void convert_row(const LFVTask *task, const LFVJob *job, uint32_t *rows, int plane, int y)
{
    const LFVConvertPlane *terms = &((const LFVConvertPlan *)task->plan)->plane[plane];
    const LFVFormat *fmt = &task->out->fmt;
    const LFVExtent e = lfv_extent(fmt, plane, task->out->w, task->out->h);
    const int channels = fmt->plane[plane].channels;
    const ptrdiff_t pitch = row_pitch(task);
    uint32_t *levels = rows + ROW_LEVELS * pitch, *vertical = rows + ROW_VERTICAL * pitch;
    uint32_t *sources = rows + ROW_SOURCES * pitch;

    for (int s = 0; s < terms->nb_sources; s++) {
        resample_down_columns(vertical, levels, &task->in->fmt, job->src, &terms->source[s], y);
        resample_along_row(sources + s * pitch, vertical, &terms->source[s], e.w);
    }
    for (int i = 0; i < channels; i++)
        combine(rows + (ROW_CHANNELS + i) * pitch, terms, i, sources, pitch, lfv_max_value(fmt),
                e.w);
    interleave(levels, rows + ROW_CHANNELS * pitch, pitch, channels, e.w);
    lfv_write_levels(fmt, lfv_row(job->dst, plane, y), levels, e.samples);
}

static void convert_slice(LFVTask *task, const void *arg, int index, int count)
{
    const LFVConvertPlan *plan = task->plan;
    const LFVSpec *out = task->out;
    const LFVJob *job = arg;
    uint32_t *rows = plan->rows + (size_t)index * NB_ROWS * row_pitch(task) + MARGIN;

    for (int p = 0; p < out->fmt.nb_planes; p++) {
        const LFVExtent e = lfv_extent(&out->fmt, p, out->w, out->h);
        const int end = lfv_slice_start(e.h, index + 1, count);

        for (int y = lfv_slice_start(e.h, index, count); y < end; y++) {
            if (plan->copied >> p & 1)
                memcpy(lfv_row(job->dst, p, y), lfv_row(job->src, p, y), e.bytes);
            else if (plan->is_yuv420_to_rgb && task->in->fmt.depth == 8)
                lfv_yuv420_to_rgb_row(task, job, (uint16_t *)rows, 2 * row_pitch(task), y);
            else
                convert_row(task, job, rows, p, y);
        }
    }
}

static void run_convert(LFVTask *task, const LFVJob *job)
{
    if (task->in->fmt.mosaic)
        lfv_demosaic_run(task, job);
    else
        lfv_task_slices(task, convert_slice, job);
}

static int choose_depth(const void *params)
{
    const LFVFormat *format = ((const LFVConvertParams *)params)->format;

    return format && !lfv_is_float(format) ? format->depth : 16;
}

static int fit_scale(LFVTask *task, LFVFit *fit, const LFVValueRange *range)
{
    const struct LFVFloatOptions *options = &((const LFVConvertPlan *)task->plan)->floats;
    const int max_value = lfv_max_value(&task->in->fmt);
    const LFVScale scale = { options->scale, options->offset, 0, max_value, .infinite = max_value };
    const double first = floor(lfv_unrounded_level(&scale, range->lowest)),
                 last = floor(lfv_unrounded_level(&scale, range->highest));

    fit->scale = scale;
    if (options->clip)
        return 0;
    if (range->has_missing)
        return lfv_fail(&task->error, ERANGE,
                        "The picture holds NaN or infinity, which cannot be converted to an "
                        "integer. With clip=1, NaN becomes 0");
    if (fmin(first, last) < 0 || fmax(first, last) > max_value)
        return lfv_fail(&task->error, ERANGE,
                        "The values from %g to %g would become levels from %g to %g, which do not "
                        "fit in 0 to %d. Set scale and offset, or clip=1",
                        range->lowest, range->highest, first, last, max_value);
    return 0;
}

#define OFFSET(field) offsetof(LFVConvertParams, field)
const LFVOp lfv_op_convert = {
    .name = "convert",
    .options = LFV_OPTION_TABLE(LFV_CONVERT_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVConvertParams),
    .plan_size = sizeof(LFVConvertPlan),
    .takes_mosaic = 1,
    .converts_color = 1,
    .for_floats = LFV_FOR_FLOATS(convert, .fit_scale = fit_scale, .choose_depth = choose_depth,
                                 .writes_levels = 1),
    .plan = lfv_convert_plan,
    .prepare = prepare_convert,
    .run = run_convert,
};
