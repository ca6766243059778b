/*
 * The threshold and the region.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "vision/base/gray.h"
#include "histogram.h"
#include "noise.h"
#include "otsu.h"
#include "vision/base/parse.h"
#include "selection.h"

int lfv_threshold_method(const char *text)
{
    if (text && lfv_is_word(text, "otsu"))
        return LFV_THRESHOLD_OTSU;
    return text && lfv_is_word(text, "noise") ? LFV_THRESHOLD_NOISE : LFV_THRESHOLD_FIXED;
}

int lfv_parse_level(LFVTask *task, const char *option, const char *text, double *level)
{
    int max_value = lfv_max_value(&task->in->fmt),
        ret = lfv_parse_list(option, text, level, 1, &task->error);

    if (ret >= 0 && !task->in->fmt.stands_for_float && (*level < -1 || *level >= max_value + 1))
        return lfv_fail(&task->error, EINVAL,
                        "%s: %g is not a level of this %d-bit format; it must be from -1 to %d",
                        option, *level, task->in->fmt.depth, max_value);
    return ret;
}

int lfv_selection_plan(LFVTask *task, LFVSelection *sel, const LFVSelectionParams *par)
{
    int ret;

    sel->invert = par->invert;
    sel->weight = par->weight;
    sel->method = lfv_threshold_method(par->threshold);
    sel->snr = par->snr;
    sel->given = NAN;
    if (par->threshold && sel->method == LFV_THRESHOLD_FIXED &&
        (ret = lfv_parse_level(task, "threshold", par->threshold, &sel->given)) < 0)
        return ret;
    sel->threshold = isnan(sel->given) ? lfv_max_value(&task->in->fmt) >> 1 : sel->given;
    return lfv_roi_plan(task, &sel->roi, &par->roi);
}

/* Half of the range is a threshold only for floats that run from 0 to 1, give or take a filter. */
static int default_for_floats(LFVTask *task, double *threshold, const LFVValueRange *range)
{
    *threshold = 0.5;
    if (range->lowest >= -1 && range->highest <= 2)
        return 0;
    return lfv_fail(&task->error, EINVAL,
                    "threshold: the default is for floats from 0 to 1, but these run from %g to "
                    "%g. Give a number in their units, otsu or noise",
                    range->lowest, range->highest);
}

int lfv_selection_fit_scale(LFVTask *task, LFVFit *fit, const LFVValueRange *range)
{
    LFVSelection *sel = task->plan;
    const int is_fixed = sel->method == LFV_THRESHOLD_FIXED;
    double low = range->lowest, high = range->highest;
    int ret;

    fit->threshold = sel->given;
    if (is_fixed && isnan(sel->given) &&
        (ret = default_for_floats(task, &fit->threshold, range)) < 0)
        return ret;
    /* The value from which weights count must be on the scale too. */
    fit->weighs_values = sel->weight == LFV_WEIGHT_INTENSITY && !sel->invert;
    if (fit->weighs_values)
        low = fmin(low, 0);
    else if (is_fixed && sel->weight == LFV_WEIGHT_EXCESS && sel->invert)
        high = fmax(high, fit->threshold);
    else if (is_fixed && sel->weight == LFV_WEIGHT_EXCESS)
        low = fmin(low, fit->threshold);
    fit->scale = lfv_scale_between(low, high);
    fit->scale.missing = fit->scale.infinite = lfv_missing_level(sel);
    fit->threshold_zero = fit->scale.zero;
    fit->mass_unit = sel->weight == LFV_WEIGHT_BINARY ? 1 : 1 / fit->scale.gain;
    /* Under invert, intensity counts down from the highest value. */
    sel->zero = fit->weighs_values ? (int)fmin(fit->scale.zero, UINT16_MAX)
                                   : UINT16_MAX - (int)lfv_unrounded_level(&fit->scale, high);
    if (is_fixed)
        sel->threshold = lfv_scale_cut(&fit->scale, fmin(fit->threshold, high));
    return 0;
}

void lfv_selection_prepare(LFVTask *task, LFVSelection *sel)
{
    sel->lines = lfv_task_alloc(task, task->threads.count, task->in->w * sizeof(uint32_t));
    if (sel->method != LFV_THRESHOLD_FIXED)
        sel->histograms =
            lfv_task_alloc(task, task->threads.count, sizeof(uint32_t) << task->in->fmt.depth);
}

uint32_t *lfv_selection_row(const LFVTask *task, const LFVSelection *sel, const LFVImage *src,
                            int y, int slice)
{
    const LFVRoi *roi = &sel->roi;
    uint32_t *line = sel->lines + slice * task->in->w;
    LFVSpan span = roi->spans[y];

    lfv_read_gray(&task->in->fmt, line + span.x0, src, span.x0, y, span.x1 - span.x0);
    for (int i = roi->first_run[y] + 1; roi->has_gaps && i < roi->first_run[y + 1]; i++)
        for (int x = roi->runs[i - 1].x1; x < roi->runs[i].x0; x++)
            line[x] = LFV_OUTSIDE;
    return line;
}

const void *lfv_selection_samples(const LFVTask *task, const LFVSelection *sel, const LFVImage *src,
                                  int y, int slice)
{
    return lfv_gray_samples(&task->in->fmt, sel->lines + slice * task->in->w, src,
                            sel->roi.spans[y].x0, sel->roi.spans[y].x1, y);
}

typedef struct HistogramPass {
    const LFVSelection *sel;
    const LFVImage *src;
} HistogramPass;

static void count_levels(LFVTask *task, const void *arg, int index, int count)
{
    const HistogramPass *pass = arg;
    const LFVSelection *sel = pass->sel;
    uint32_t *bins = sel->histograms + (index << task->in->fmt.depth);
    const LFVRoi *roi = &sel->roi;
    const int first = roi->first_run[roi->y + lfv_slice_start(roi->h, index, count)];
    const int end = roi->first_run[roi->y + lfv_slice_start(roi->h, index + 1, count)];

    lfv_count_levels(&task->in->fmt, bins, pass->src, roi->runs + first, end - first);
}

static uint32_t otsu_level(const uint32_t *bins, int levels)
{
    LFVSplit all = { 0 }, running = { 0 }, best = { .score = -1 };

    for (int i = 0; i < levels; i++) {
        all.count += bins[i];
        all.sum += (uint64_t)bins[i] * i;
    }
    lfv_otsu_scan(&best, &running, bins, 0, levels, &all);
    return best.level;
}

double lfv_threshold_of_histogram(const LFVTask *task, const LFVSelection *sel, uint32_t *bins)
{
    const int levels = 1 << task->in->fmt.depth;

    if (task->in->fmt.stands_for_float)
        bins[lfv_missing_level(sel)] = 0;
    if (sel->method == LFV_THRESHOLD_OTSU)
        return otsu_level(bins, levels);
    for (int i = 1; i < levels; i++)
        bins[i] += bins[i - 1];
    return lfv_noise_threshold(bins, levels - 1, sel->snr, sel->invert);
}

LFVThreshold lfv_selection_comparison(const LFVTask *task, const LFVSelection *sel,
                                      double threshold)
{
    return lfv_threshold((int)floor(threshold), lfv_max_value(&task->in->fmt), sel->invert,
                         sel->weight, sel->zero);
}

LFVThreshold lfv_selection_threshold(LFVTask *task, LFVSelection *sel, const LFVImage *src)
{
    const int levels = 1 << task->in->fmt.depth;

    if (sel->method != LFV_THRESHOLD_FIXED) {
        lfv_task_slices(task, count_levels, &(HistogramPass){ sel, src });
        for (int i = levels; i < levels * task->threads.count; i++)
            sel->histograms[i & (levels - 1)] += sel->histograms[i];
        sel->threshold = lfv_threshold_of_histogram(task, sel, sel->histograms);
    }
    return lfv_selection_comparison(task, sel, sel->threshold);
}
