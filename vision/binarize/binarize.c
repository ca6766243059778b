/*
 * Thresholding into a black and white picture.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "binarize.h"
#include "vision/base/border.h"
#include "vision/base/gray.h"
#include "vision/base/parse.h"

typedef struct Pass {
    const LFVJob *job;
    LFVThreshold threshold;
} Pass;

static void set_margin(LFVTask *task, double offset)
{
    LFVBinarizePlan *plan = task->plan;
    const double levels = lfv_max_value(&task->in->fmt) + 1;

    /* An offset beyond the largest difference changes nothing more. */
    plan->margin =
        (int64_t)floor(LFV_CLIP(offset, -levels, levels) * (plan->window * plan->window));
}

static int plan_binarize(LFVTask *task, const void *arg)
{
    const LFVBinarizeParams *par = arg;
    LFVBinarizePlan *plan = task->plan;
    LFVSelectionParams whole = { .threshold = par->window ? NULL : par->threshold,
                                 .invert = par->invert,
                                 .snr = par->snr };
    int ret;

    if (par->component != LFV_COMPARE_GRAY || lfv_binarize_has_hsv(par)) {
        if (task->in->fmt.stands_for_float)
            return lfv_fail(&task->error, EINVAL,
                            "The options component, hue, saturation and value need colours, but a "
                            "float picture is gray");
        plan->color = lfv_task_alloc(task, 1, sizeof(*plan->color));
        return plan->color ? lfv_color_plan(task, plan->color, par) : -ENOMEM;
    }
    if (par->window && !(par->window & 1))
        return lfv_fail(&task->error, EINVAL, "window: %d is not an odd number up to %d",
                        par->window, LFV_MAX_WINDOW);
    plan->given_upper = NAN;
    if (par->upper && !lfv_is_word(par->upper, "none") &&
        (ret = lfv_parse_level(task, "upper", par->upper, &plan->given_upper)) < 0)
        return ret;
    plan->upper = (int)floor(fmax(fmin(plan->given_upper, lfv_max_value(&task->in->fmt)), -1));
    plan->window = par->window;
    set_margin(task, plan->given_offset = par->offset);
    return lfv_selection_plan(task, &plan->sel, &whole);
}

static int fit_scale(LFVTask *task, LFVFit *fit, const LFVValueRange *range)
{
    LFVBinarizePlan *plan = task->plan;
    const double lower = plan->sel.given, upper = plan->given_upper;
    /* Only a band's own values need levels, however narrow it is beside the picture's range. */
    const LFVValueRange band = { fmin(lower, upper), fmax(lower, upper) };
    int ret;

    if (plan->window) {
        fit->scale = lfv_scale_between(range->lowest, range->highest);
        set_margin(task, plan->given_offset * fit->scale.gain);
        ret = lfv_check_is_complete(task, range, "a window");
    } else {
        ret = lfv_selection_fit_scale(task, fit, isnan(lower + upper) ? range : &band);
    }
    if (ret >= 0 && !isnan(upper))
        plan->upper = lfv_scale_cut(&fit->scale, upper);
    return ret;
}

static int prepare_binarize(LFVTask *task)
{
    LFVBinarizePlan *plan = task->plan;

    if (plan->color) {
        lfv_color_prepare(task, plan->color);
        return 0;
    }
    lfv_selection_prepare(task, &plan->sel);
    plan->column_sums =
        lfv_task_alloc(task, task->threads.count, (task->in->w + plan->window) * sizeof(uint32_t));
    plan->totals =
        lfv_task_alloc(task, task->threads.count, (task->in->w + plan->window) * sizeof(uint64_t));
    plan->targets = lfv_task_alloc(task, task->threads.count, task->in->w * sizeof(uint16_t));
    return 0;
}

/* The levels from low to low + span pass. In the sample's own width, lower ones wrap round to
 * above. */
LFV_INLINE void select_band_as(int bytes, void *restrict out, const void *restrict gray, int n,
                               int low, int span, int white)
{
    for (int x = 0; x < n; x++) {
        const uint32_t above = lfv_sample(bytes, gray, x) - low;
        const int passes =
            bytes == 1 ? (uint8_t)above <= (uint8_t)span : (uint16_t)above <= (uint16_t)span;

        lfv_set_sample(bytes, out, x, -passes & white);
    }
}

LFV_ROW_FUNCTION(void, select_band,
                 (int bytes, void *out, const void *gray, int n, int low, int span, int white),
                 (bytes, out, gray, n, low, span, white))
{
    LFV_FOR_BYTES(bytes, select_band_as, out, gray, n, low, span, white);
}

static void *target_of(const LFVTask *task, const LFVJob *job, int y, int slice)
{
    return lfv_gray_target(&task->in->fmt,
                           ((const LFVBinarizePlan *)task->plan)->targets + slice * task->in->w,
                           job->dst, y);
}

static void threshold_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVBinarizePlan *plan = task->plan;
    const Pass *pass = arg;
    const LFVFormat *fmt = &task->in->fmt;
    const int max_value = lfv_max_value(fmt), lowest = pass->threshold.lowest;
    const int low = plan->sel.invert ? 0 : lowest,
              high = LFV_MIN(plan->sel.invert ? max_value - lowest : max_value, plan->upper);
    const int end = lfv_slice_start(task->in->h, index + 1, count);

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        void *out = target_of(task, pass->job, y, index);

        select_band(fmt->bytes, out,
                    lfv_selection_samples(task, &plan->sel, pass->job->src, y, index), task->in->w,
                    low, high - low, low <= high ? max_value : 0);
        lfv_write_gray(fmt, pass->job->dst, pass->job->src, y, out);
    }
}

LFV_INLINE void add_row_as(int bytes, uint32_t *restrict sums, const void *restrict gray, int n,
                           int sign)
{
    for (int x = 0; x < n; x++)
        sums[x] += sign < 0 ? -lfv_sample(bytes, gray, x) : lfv_sample(bytes, gray, x);
}

LFV_ROW_FUNCTION(void, add_row,
                 (const LFVTask *task, uint32_t *sums, const LFVImage *src, int y, int sign,
                  int slice),
                 (task, sums, src, y, sign, slice))
{
    const void *gray =
        lfv_selection_samples(task, &((const LFVBinarizePlan *)task->plan)->sel, src,
                              lfv_border_index(y, task->in->h, LFV_BORDER_MIRROR), slice);

    LFV_FOR_BYTES(task->in->fmt.bytes, add_row_as, sums, gray, task->in->w, sign);
}

/* Each total but the first few comes from the one 16 before it, so that a vector has no chain. */
LFV_INLINE void add_up_in_strides(uint32_t *restrict totals, uint32_t *restrict fours,
                                  const uint32_t *restrict columns, int n)
{
    totals[0] = 0;
    for (int x = 1; x < LFV_MIN(n, 16); x++)
        totals[x] = totals[x - 1] + columns[x - 1];
    for (int x = 0; x + 4 < n; x++)
        fours[x] = columns[x] + columns[x + 1] + columns[x + 2] + columns[x + 3];
    for (int x = 0; x + 16 < n; x++)
        totals[x + 16] = totals[x] + fours[x] + fours[x + 4] + fours[x + 8] + fours[x + 12];
}

/*
 * A window's sum is the difference of two running totals of the columns.
 * For bytes, the difference fits in 32 bits, so the totals may wrap around.
 */
LFV_INLINE void compare_with_means_as(int bytes, const LFVBinarizePlan *plan, void *restrict out,
                                      const void *restrict gray, const uint32_t *restrict columns,
                                      void *restrict scratch, int n, int white)
{
    const int window = plan->window, area = window * window, upper = plan->upper,
              invert = plan->sel.invert;
    const int64_t margin = plan->margin;
    uint64_t total = 0, *totals = scratch;
    uint32_t *narrow_totals = scratch;

    columns -= window / 2;
    if (bytes == 1) {
        add_up_in_strides(narrow_totals, narrow_totals + n + window, columns, n + window);
    } else {
#pragma GCC unroll 8
        for (int x = 0; x < n + window; total += columns[x++])
            totals[x] = total;
    }
    for (int x = 0; x < n; x++) {
        const int level = (int)lfv_sample(bytes, gray, x);
        const int above =
            bytes == 1 ? level * area - (int32_t)(narrow_totals[x + window] - narrow_totals[x]) >
                             (int32_t)margin
                       : (int64_t)level * area - (int64_t)(totals[x + window] - totals[x]) > margin;

        lfv_set_sample(bytes, out, x, -((above != invert) & (level <= upper)) & white);
    }
}

LFV_ROW_FUNCTION(void, compare_with_means,
                 (const LFVTask *task, void *out, const void *gray, const uint32_t *columns,
                  int slice),
                 (task, out, gray, columns, slice))
{
    const LFVBinarizePlan *plan = task->plan;

    LFV_FOR_BYTES(task->in->fmt.bytes, compare_with_means_as, plan, out, gray, columns,
                  plan->totals + slice * (task->in->w + plan->window), task->in->w,
                  lfv_max_value(&task->in->fmt));
}

static void local_mean_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVBinarizePlan *plan = task->plan;
    const LFVJob *job = ((const Pass *)arg)->job;
    const int r = plan->window / 2, first = lfv_slice_start(task->in->h, index, count);
    uint32_t *sums = plan->column_sums + index * (task->in->w + plan->window) + r;

    memset(sums, 0, task->in->w * sizeof(*sums));
    for (int y = first - r; y < first + r; y++)
        add_row(task, sums, job->src, y, 1, index);
    for (int y = first; y < lfv_slice_start(task->in->h, index + 1, count); y++) {
        void *out = target_of(task, job, y, index);

        add_row(task, sums, job->src, y + r, 1, index);
        lfv_extend_row((uint8_t *)sums, task->in->w, sizeof(*sums), r, r, LFV_BORDER_MIRROR, NULL);
        compare_with_means(task, out, lfv_selection_samples(task, &plan->sel, job->src, y, index),
                           sums, index);
        lfv_write_gray(&task->in->fmt, job->dst, job->src, y, out);
        add_row(task, sums, job->src, y - r, -1, index);
    }
}

static void run_binarize(LFVTask *task, const LFVJob *job)
{
    LFVBinarizePlan *plan = task->plan;

    if (plan->color)
        lfv_color_run(task, plan->color, job);
    else
        lfv_task_slices(task, plan->window ? local_mean_rows : threshold_rows,
                        &(Pass){ job, lfv_selection_threshold(task, &plan->sel, job->src) });
}

#define OFFSET(field) offsetof(LFVBinarizeParams, field)
const LFVOp lfv_op_binarize = {
    .name = "binarize",
    .options = LFV_OPTION_TABLE(LFV_BINARIZE_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVBinarizeParams),
    .plan_size = sizeof(LFVBinarizePlan),
    .for_floats = LFV_FOR_FLOATS(binarize, .fit_scale = fit_scale),
    .plan = plan_binarize,
    .prepare = prepare_binarize,
    .run = run_binarize,
};
