/*
 * Thresholding by colour.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>

#include "color.h"
#include "vision/base/gray.h"
#include "vision/base/parse.h"
#include "vision/convert/convert.h"

typedef struct Pass {
    const LFVColorPlan *plan;
    const LFVJob *job;
} Pass;

/* Gives the bounds in units of LFV_HSV_UNIT. Without text they are 0 and most. */
static int parse_bounds(LFVTask *task, const char *option, const char *text, int least, int most,
                        int32_t *bounds)
{
    double values[2] = { 0, most };
    const int count = text ? lfv_parse_list(option, text, values, 2, &task->error) : 2;

    if (count < 0)
        return count;
    if (count != 2 || fmin(values[0], values[1]) < least || fmax(values[0], values[1]) > most)
        return lfv_fail(&task->error, EINVAL, "%s: '%s' is not LOW|HIGH, each from %d to %d",
                        option, text, least, most);
    if (!least && values[0] > values[1])
        return lfv_fail(&task->error, EINVAL,
                        "%s: in '%s', LOW is above HIGH. Write the lower limit first", option,
                        text);
    for (int i = 0; i < 2; i++)
        bounds[i] = (int32_t)lround(values[i] * LFV_HSV_UNIT);
    return 0;
}

static int plan_hsv(LFVTask *task, LFVColorPlan *plan, const LFVBinarizeParams *par)
{
    const LFVFormat rgb = lfv_planar_format(task->in->fmt.depth, 1, 3);
    const int64_t max_value = lfv_max_value(&rgb);
    LFVHsvBounds *bounds = &plan->bounds;
    int32_t hue[2] = { 0 }, value[2] = { 0 };
    int ret;

    if ((ret = parse_bounds(task, "hue", par->hue, -360, 360, hue)) < 0 ||
        (ret = parse_bounds(task, "saturation", par->saturation, 0, 1, bounds->saturation)) < 0 ||
        (ret = parse_bounds(task, "value", par->value, 0, 1, value)) < 0)
        return ret;
    bounds->first_hue = (hue[0] + LFV_HSV_TURN) % LFV_HSV_TURN;
    for (bounds->hue_span = LFV_MIN(hue[1] - hue[0], LFV_HSV_TURN); bounds->hue_span < 0;)
        bounds->hue_span += LFV_HSV_TURN;
    bounds->value[0] = (int32_t)LFV_DIV_UP(value[0] * max_value, LFV_HSV_UNIT);
    bounds->value[1] = (int32_t)(value[1] * max_value / LFV_HSV_UNIT);
    return lfv_task_add_child(task, &plan->rgb.task, &lfv_op_convert,
                              &(LFVConvertParams){ &rgb, LFV_MATRIX_UNSPECIFIED }, task->in);
}

static int plan_component(LFVTask *task, LFVColorPlan *plan, int compared)
{
    static const int components[] = { LFV_Y, LFV_Y, LFV_U, LFV_V, LFV_R, LFV_G, LFV_B, LFV_A };
    const LFVFormat *in = &task->in->fmt;
    LFVFormat plane =
        lfv_planar_format(in->depth, compared >= LFV_COMPARE_R && compared <= LFV_COMPARE_B, 1);

    if (compared == LFV_COMPARE_A && !lfv_channels(in, in->nb_planes - 1, 1 << LFV_A))
        return lfv_fail(&task->error, EINVAL, "component: %s has no alpha", in->name);
    plane.plane->component[0] = components[compared];
    return lfv_task_add_child(task, &plan->component.task, &lfv_op_convert,
                              &(LFVConvertParams){ &plane, LFV_MATRIX_UNSPECIFIED }, task->in);
}

static int plan_mask(LFVTask *task, LFVColorPlan *plan, const LFVBinarizeParams *par)
{
    LFVBinarizeParams gray = *par;
    LFVSpec in = *task->in;
    int ret;

    gray.component = LFV_COMPARE_GRAY;
    gray.hue = gray.saturation = gray.value = NULL;
    if (!lfv_binarize_has_threshold(par)) {
        gray.threshold = "-1";
        gray.invert = 0;
    }
    if (par->component != LFV_COMPARE_GRAY) {
        if ((ret = plan_component(task, plan, par->component)) < 0)
            return ret;
        in.fmt = lfv_planar_format(in.fmt.depth, 0, 1);
    }
    return lfv_task_add_child(task, &plan->mask.task, task->op, &gray, &in);
}

int lfv_color_plan(LFVTask *task, LFVColorPlan *plan, const LFVBinarizeParams *par)
{
    const int ret = lfv_binarize_has_hsv(par) ? plan_hsv(task, plan, par) : 0;

    task->reads_color = 1;
    return ret >= 0 && (lfv_binarize_has_threshold(par) || par->upper) ? plan_mask(task, plan, par)
                                                                       : ret;
}

void lfv_color_alloc_pictures(LFVTask *task, LFVColorPlan *plan, LFVAllocImage *alloc)
{
    LFVColorStep *const steps[] = { &plan->component, &plan->mask, &plan->rgb };

    for (int i = 0; i < LFV_COUNT(steps); i++)
        if (steps[i]->task)
            alloc(task, &steps[i]->picture, steps[i]->task->out);
}

static void run_step(const LFVColorStep *step, const LFVImage *src)
{
    if (step->task)
        lfv_task_run_child(step->task, &(LFVJob){ { *src }, { step->picture } });
}

void lfv_color_run_steps(const LFVColorPlan *plan, const LFVImage *src)
{
    run_step(&plan->rgb, src);
    run_step(&plan->component, src);
    run_step(&plan->mask, plan->component.task ? &plan->component.picture : src);
}

void lfv_color_prepare(LFVTask *task, LFVColorPlan *plan)
{
    lfv_color_alloc_pictures(task, plan, lfv_task_alloc_image);
    plan->rows = lfv_task_alloc(task, task->threads.count, sizeof(*plan->rows) * 5 * task->in->w);
}

static void join_rows(LFVTask *task, const void *arg, int index, int count)
{
    const LFVColorPlan *plan = ((const Pass *)arg)->plan;
    const LFVJob *job = ((const Pass *)arg)->job;
    const int w = task->in->w, max_value = lfv_max_value(&task->in->fmt);
    const int end = lfv_slice_start(task->in->h, index + 1, count);
    uint32_t *rgb = plan->rows + 5 * w * index, *mask = rgb + 3 * w;

    for (int y = lfv_slice_start(task->in->h, index, count); y < end; y++) {
        void *out = lfv_gray_target(&task->in->fmt, mask + w, job->dst, y);

        if (plan->mask.task)
            lfv_read_gray(&plan->mask.task->out->fmt, mask, &plan->mask.picture, 0, y, w);
        for (int p = 0; plan->rgb.task && p < 3; p++)
            lfv_read_levels(&plan->rgb.task->out->fmt, rgb + p * w,
                            lfv_row(&plan->rgb.picture, p, y), w);
        for (int x = 0; x < w; x++) {
            const int passes =
                (!plan->mask.task || mask[x]) &&
                (!plan->rgb.task ||
                 lfv_is_within_hsv(&plan->bounds, (int)rgb[LFV_R * w + x], (int)rgb[LFV_G * w + x],
                                   (int)rgb[LFV_B * w + x]));

            lfv_set_sample(task->in->fmt.bytes, out, x, passes * max_value);
        }
        lfv_write_gray(&task->in->fmt, job->dst, job->src, y, out);
    }
}

void lfv_color_run(LFVTask *task, const LFVColorPlan *plan, const LFVJob *job)
{
    lfv_color_run_steps(plan, job->src);
    lfv_task_slices(task, join_rows, &(Pass){ plan, job });
}
