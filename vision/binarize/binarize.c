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

static int plan_binarize(LFVTask *task, const void *arg)
{
    const LFVBinarizeParams *par = arg;
    LFVBinarizePlan *plan = task->plan;
    LFVSelectionParams whole = { .threshold = par->window ? NULL : par->threshold,
                                 .invert = par->invert,
                                 .snr = par->snr };
    double upper = lfv_max_value(&task->in->fmt);
    int ret;

    if (par->component != LFV_COMPARE_GRAY || lfv_binarize_has_hsv(par)) {
        plan->color = lfv_task_alloc(task, 1, sizeof(*plan->color));
        return plan->color ? lfv_color_plan(task, plan->color, par) : -ENOMEM;
    }
    if (par->window && !(par->window & 1))
        return lfv_fail(&task->error, EINVAL, "window: %d is not an odd number up to %d",
                        par->window, LFV_MAX_WINDOW);
    if (par->upper && !lfv_is_word(par->upper, "none") &&
        (ret = lfv_parse_level(task, "upper", par->upper, &upper)) < 0)
        return ret;
    plan->upper = (int)floor(upper);
    plan->window = par->window;
    plan->margin = (int64_t)floor(par->offset * (par->window * par->window));
    return lfv_selection_plan(task, &plan->sel, &whole);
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
    return 0;
}

static void threshold_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVBinarizePlan *plan = task->plan;
    const Pass pass = *(const Pass *)arg;
    const int max_value = lfv_max_value(&task->in->fmt), upper = plan->upper, w = task->in->w;
    int end = lfv_slice_start(task->in->h, index + 1, count);

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        uint32_t *gray = lfv_selection_row(task, &plan->sel, pass.job->src, y, index);

        for (int x = 0; x < w; x++) {
            int v = (int)gray[x];

            gray[x] =
                -(((v ^ pass.threshold.flip) >= pass.threshold.lowest) & (v <= upper)) & max_value;
        }
        lfv_write_gray(&task->in->fmt, &pass.job->dst[0], pass.job->src, y, gray);
    }
}

static void add_row(LFVTask *task, uint32_t *sums, const LFVImage *src, int y, int sign, int slice)
{
    const LFVBinarizePlan *plan = task->plan;
    const uint32_t *gray = lfv_selection_row(
        task, &plan->sel, src, lfv_border_index(y, task->in->h, LFV_BORDER_MIRROR), slice);
    const int w = task->in->w;

    for (int x = 0; x < w; x++)
        sums[x] += gray[x] * sign;
}

static void local_mean_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVBinarizePlan *plan = task->plan;
    const LFVJob *job = ((const Pass *)arg)->job;
    const int r = plan->window / 2, area = plan->window * plan->window,
              max_value = lfv_max_value(&task->in->fmt);
    int first = lfv_slice_start(task->in->h, index, count);
    uint32_t *sums = plan->column_sums + index * (task->in->w + plan->window) + r;

    memset(sums, 0, task->in->w * sizeof(*sums));
    for (int y = first - r; y < first + r; y++)
        add_row(task, sums, job->src, y, 1, index);
    for (int y = first; y < lfv_slice_start(task->in->h, index + 1, count); y++) {
        uint32_t *gray;
        int64_t sum = 0;

        add_row(task, sums, job->src, y + r, 1, index);
        lfv_extend_row((uint8_t *)sums, task->in->w, sizeof(*sums), r, r, LFV_BORDER_MIRROR, NULL);
        gray = lfv_selection_row(task, &plan->sel, job->src, y, index);
        for (int x = -r; x < r; x++)
            sum += sums[x];
        for (int x = 0; x < task->in->w; x++) {
            int above;

            sum += sums[x + r];
            above = (int64_t)gray[x] * area - sum > plan->margin;
            gray[x] = -((above != plan->sel.invert) & ((int)gray[x] <= plan->upper)) & max_value;
            sum -= sums[x - r];
        }
        lfv_write_gray(&task->in->fmt, &job->dst[0], job->src, y, gray);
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
    .options =
        LFV_OPTION_TABLE(LFV_BINARIZE_OPTIONS(LFV_OPTION) LFV_FURTHER_BINARIZE_OPTIONS(LFV_OPTION)),
    .params_size = sizeof(LFVBinarizeParams),
    .plan_size = sizeof(LFVBinarizePlan),
    .plan = plan_binarize,
    .prepare = prepare_binarize,
    .run = run_binarize,
};
