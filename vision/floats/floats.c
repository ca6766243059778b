/*
 * Runs an operation on levels for float pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <float.h>
#include <math.h>

#include "floats.h"
#include "quantize.h"

/* The steps between the lowest value and the highest, which leaves room for rounding and a cut. */
#define MAX_STEPS (UINT16_MAX - 4)

LFVScale lfv_scale_between(double low, double high)
{
    /* A flat picture needs no finer steps than a float has. */
    const double finest = fmax(fabs(low), fabs(high)) * FLT_EPSILON / 2;
    LFVScale scale = { .lowest = 1, .highest = UINT16_MAX - 1 };
    int exponent;

    frexp(fmax((high - low) / MAX_STEPS, fmax(finest, FLT_TRUE_MIN)), &exponent);
    scale.gain = ldexp(1, -exponent);
    scale.zero = scale.lowest - floor(low * scale.gain);
    return scale;
}

int lfv_scale_cut(LFVScale *scale, double threshold)
{
    const double level = floor(threshold * scale->gain) + scale->zero;

    assert(scale->nb_cuts < LFV_MAX_CUTS);
    scale->cut_value[scale->nb_cuts] = threshold;
    return scale->cut_level[scale->nb_cuts++] =
               (int)LFV_CLIP(level, scale->lowest - 1, scale->highest);
}

int lfv_check_is_complete(LFVTask *task, const LFVValueRange *range, const char *user)
{
    if (!range->has_missing)
        return 0;
    return lfv_fail(&task->error, EINVAL,
                    "The picture holds NaN or infinity, which %s cannot average. Crop those "
                    "pixels off, or put convert=gray16:clip=1 with a scale before this filter",
                    user);
}

static const LFVFloats *floats_of(const LFVTask *task)
{
    return (const LFVFloats *)task->op;
}

int lfv_floats_plan(LFVTask *task, const void *params)
{
    const LFVFloats *floats = floats_of(task);
    const LFVQuantizeParams levels = { floats->choose_depth ? floats->choose_depth(params) : 16 };
    LFVFloatsPlan *plan = task->plan;
    LFVSpec specs[LFV_MAX_INPUTS];
    int ret;

    for (int i = 0; i < task->nb_inputs; i++) {
        struct LFVFloatInput *in = &plan->in[i];

        specs[i] = task->in[i];
        if (!lfv_is_float(&specs[i].fmt))
            continue;
        if ((ret = lfv_task_add_child(task, &in->range, &lfv_op_range, NULL, &specs[i])) < 0 ||
            (ret = lfv_task_add_child(task, &in->quantize, &lfv_op_quantize, &levels, &specs[i])) <
                0)
            return ret;
        specs[i] = *in->quantize->out;
    }
    if ((ret = lfv_task_add_child(task, &plan->operation, floats->on_levels, params, specs)) < 0)
        return ret;
    task->depth = 1;
    task->nb_outputs = plan->operation->nb_outputs;
    task->writes_numbers = plan->operation->writes_numbers;
    task->reads_color = plan->operation->reads_color;
    if ((task->result = plan->operation->result)) {
        task->result->depth = task->in->fmt.depth;
        task->result->has_real_intensity = !!plan->in[1].range;
    }
    if (task->nb_outputs && plan->in->range && !task->writes_numbers && !floats->writes_levels)
        return lfv_task_add_child(task, &plan->dequantize, &lfv_op_dequantize, NULL, specs);
    *task->out = *plan->operation->out;
    return 0;
}

int lfv_floats_prepare(LFVTask *task)
{
    LFVFloatsPlan *plan = task->plan;

    for (struct LFVFloatInput *in = plan->in; in < plan->in + task->nb_inputs; in++)
        if (in->quantize)
            task->backend->alloc_image(task, &in->levels, in->quantize->out);
    if (plan->dequantize)
        task->backend->alloc_image(task, &plan->output, plan->dequantize->in);
    return 0;
}

static int pass_on(const LFVTask *child, int ret)
{
    if (ret < 0)
        child->parent->error = child->error;
    return ret;
}

static int run_step(LFVTask *child, const LFVJob *job)
{
    return pass_on(child, lfv_task_run(child, job));
}

/* Replaces the picture by its levels. Only the first input is compared with a threshold. */
static int quantize_input(LFVTask *task, int input, LFVImage *picture, LFVFit *fit)
{
    const LFVFloatsPlan *plan = task->plan;
    const struct LFVFloatInput *in = &plan->in[input];
    const LFVJob job = { .src = { *picture }, .dst = { in->levels }, .data = &fit->scale };
    const LFVValueRange *range = &in->range->result->range;
    int ret = run_step(in->range, &job);

    if (ret < 0)
        return ret;
    if (input)
        fit->scale = lfv_scale_between(range->lowest, range->highest);
    else
        ret = pass_on(plan->operation, floats_of(task)->fit_scale(plan->operation, fit, range));
    *picture = in->levels;
    return ret < 0 ? ret : run_step(in->quantize, &job);
}

static int restore_threshold(LFVTask *task, const LFVFit *fit)
{
    const LFVFloatsPlan *plan = task->plan;
    LFVResult *result = task->result;

    result->mass_unit = fit->mass_unit;
    result->threshold = isnan(fit->threshold)
                            ? (result->threshold - fit->threshold_zero) / fit->scale.gain
                            : fit->threshold;
    if (fit->weighs_values && result->threshold < 0 && plan->in->range->result->range.lowest < 0)
        return lfv_fail(&task->error, EINVAL,
                        "weight: the threshold is %g, so negative values would pass, and they "
                        "cannot be weights. Use weight=excess",
                        result->threshold);
    return 0;
}

/* A blob with a pixel that is missing has no known intensity. */
static void restore_intensities(const LFVResult *result, const LFVScale *scale)
{
    for (int i = 0; i < result->nb_objects; i++) {
        LFVFeatures *features = (LFVFeatures *)result->objects[i].features;
        const double step = features->min == (uint32_t)scale->missing ? NAN : 1 / scale->gain;

        features->real_min = (features->min - scale->zero) * step;
        features->mean = (features->mean - scale->zero) * step;
        features->real_max = (features->max - scale->zero) * step;
    }
}

int lfv_floats_conduct(LFVTask *task, const LFVJob *job)
{
    const LFVFloatsPlan *plan = task->plan;
    LFVFit fits[LFV_MAX_INPUTS] = { 0 };
    LFVJob levels = *job;
    int ret;

    for (int i = 0; i < task->nb_inputs; i++)
        if (plan->in[i].range && (ret = quantize_input(task, i, &levels.src[i], &fits[i])) < 0)
            return ret;
    if (plan->dequantize)
        levels.dst[0] = plan->output;
    if ((ret = run_step(plan->operation, &levels)) < 0 ||
        (task->result && plan->in->range && (ret = restore_threshold(task, fits)) < 0))
        return ret;
    if (task->result && task->result->has_real_intensity)
        restore_intensities(task->result, &fits[1].scale);
    if (!plan->dequantize)
        return 0;
    return run_step(plan->dequantize, &(LFVJob){ .src = { plan->output }, .dst = { *job->dst } });
}
