/*
 * Turns the options of gaussian, scalespace and separable into taps.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>

#include "convolve.h"
#include "vision/base/parse.h"

static int gaussian_radius(const char *option, double sigma, double size, LFVError *err)
{
    if (size == 0)
        return (int)ceil(3 * sigma);
    if (size < 0 || size > LFV_MAX_TAPS || fmod(size, 2) != 1)
        return lfv_fail(err, EINVAL, "%s: %g is not an odd number up to %d, or 0 for automatic",
                        option, size, LFV_MAX_TAPS);
    return (int)size / 2;
}

static int check_sigma(const char *option, double sigma, LFVError *err)
{
    if (!(sigma >= 0 && sigma <= LFV_MAX_SIGMA))
        return lfv_fail(err, EINVAL, "%s: %g is not from 0 to %d", option, sigma, LFV_MAX_SIGMA);
    return 0;
}

static int add_gaussian(LFVTask *task, double sigma_x, int radius_x, double sigma_y, int radius_y)
{
    LFVConvolvePlan *plan = task->plan;
    LFVSeparableTaps *taps = plan->taps[plan->nb_scales++];
    int ret = 0;

    for (int p = 0; p < task->in->fmt.nb_planes && ret >= 0; p++) {
        int log2_w = task->in->fmt.plane[p].log2_w, log2_h = task->in->fmt.plane[p].log2_h;
        LFVRealTaps row, column;

        lfv_gaussian_taps(&row, ldexp(sigma_x, -log2_w), LFV_SHIFT_UP(radius_x, log2_w));
        lfv_gaussian_taps(&column, ldexp(sigma_y, -log2_h), LFV_SHIFT_UP(radius_y, log2_h));
        ret = lfv_quantise_taps(task, &taps[p], &row, &column, 0);
    }
    return ret;
}

static int plan_gaussian(LFVTask *task, const void *arg)
{
    const LFVGaussianParams *par = arg;
    LFVConvolvePlan *plan = task->plan;
    LFVError *err = &task->error;
    double sigma_v = par->sigma_v == -1 ? par->sigma : par->sigma_v;
    int size_v = par->size_v < 0 ? par->size : par->size_v;
    int radius_x, radius_y;

    if (check_sigma("sigma", par->sigma, err) < 0 || check_sigma("sigmaV", sigma_v, err) < 0 ||
        (radius_x = gaussian_radius("size", par->sigma, par->size, err)) < 0 ||
        (radius_y = gaussian_radius("sizeV", sigma_v, size_v, err)) < 0)
        return -EINVAL;
    plan->border = par->border;
    plan->planes = par->planes;
    return add_gaussian(task, par->sigma, radius_x, sigma_v, radius_y);
}

int lfv_scalespace_outputs(const LFVScalespaceParams *par, LFVError *err)
{
    double sigmas[LFV_MAX_OUTPUTS];
    int count = lfv_parse_list("sigmas", par->sigmas, sigmas, LFV_MAX_OUTPUTS, err);

    if (count < 0 || par->mode != LFV_SCALE_DOG)
        return count;
    return count > 1 ? count - 1
                     : lfv_fail(err, EINVAL,
                                "sigmas: mode=dog needs at least 2, because it subtracts one blur "
                                "from another");
}

static int plan_scalespace(LFVTask *task, const void *arg)
{
    const LFVScalespaceParams *par = arg;
    LFVConvolvePlan *plan = task->plan;
    LFVError *err = &task->error;
    double sigmas[LFV_MAX_OUTPUTS], sizes[LFV_MAX_OUTPUTS] = { 0 };
    int count, ret;

    if ((task->nb_outputs = lfv_scalespace_outputs(par, err)) < 0)
        return task->nb_outputs;
    if ((count = lfv_parse_list("sigmas", par->sigmas, sigmas, LFV_MAX_OUTPUTS, err)) < 0)
        return count;
    if (par->sizes) {
        if ((ret = lfv_parse_list("sizes", par->sizes, sizes, LFV_MAX_OUTPUTS, err)) < 0)
            return ret;
        if (ret != count)
            return lfv_fail(err, EINVAL, "sizes: %d given; it needs one for each of the %d sigmas",
                            ret, count);
    }
    if (par->mode == LFV_SCALE_DOG &&
        (ret = lfv_subtract_add_child(task, &plan->dog, 1 << (task->in->fmt.depth - 1),
                                      par->planes)) < 0)
        return ret;
    plan->border = par->border;
    plan->planes = par->planes;
    for (int i = 0; i < count; i++) {
        if ((ret = check_sigma("sigmas", sigmas[i], err)) < 0 ||
            (ret = gaussian_radius("sizes", sigmas[i], sizes[i], err)) < 0 ||
            (ret = add_gaussian(task, sigmas[i], ret, sigmas[i], ret)) < 0)
            return ret;
        plan->rising[i] = i + 1 < count && sigmas[i] <= sigmas[i + 1];
    }
    return 0;
}

static int parse_taps(LFVRealTaps *taps, const char *option, const char *text,
                      const char *anchor_option, int anchor, LFVError *err)
{
    taps->count = lfv_parse_list(option, text, taps->tap, LFV_MAX_SEPARABLE_TAPS, err);
    if (taps->count < 0)
        return taps->count;
    for (int i = 0; i < taps->count; i++)
        if (fabs(taps->tap[i]) > 1e15)
            return lfv_fail(err, EINVAL, "%s: the tap %g is not from -1e15 to 1e15", option,
                            taps->tap[i]);
    taps->anchor = anchor < 0 ? taps->count / 2 : anchor;
    if (taps->anchor >= taps->count)
        return lfv_fail(err, EINVAL, "%s: %d is outside the taps; it must be from 0 to %d",
                        anchor_option, anchor, taps->count - 1);
    return 0;
}

static int is_whole(const LFVRealTaps *taps)
{
    for (int i = 0; i < taps->count; i++)
        if (taps->tap[i] != floor(taps->tap[i]))
            return 0;
    return 1;
}

static void scale_taps(LFVRealTaps *taps, double factor)
{
    for (int i = 0; i < taps->count; i++)
        taps->tap[i] *= factor;
}

static int plan_separable(LFVTask *task, const void *arg)
{
    const LFVSeparableParams *par = arg;
    LFVConvolvePlan *plan = task->plan;
    LFVError *err = &task->error;
    int depth = lfv_is_float(&task->in->fmt) ? 8 : task->in->fmt.depth;
    LFVRealTaps row, column;
    double row_gain, gain, limit;
    int whole, ret;

    if ((ret = parse_taps(&row, "row", par->row, "anchor_x", par->anchor_x, err)) < 0 ||
        (ret = parse_taps(&column, "column", par->column, "anchor_y", par->anchor_y, err)) < 0)
        return ret;
    scale_taps(&column, par->scale);

    /* Each tap of 30 bits is off by up to gain * 2^(depth - 30) levels. Whole taps are exact. */
    whole = is_whole(&row) && is_whole(&column);
    row_gain = lfv_taps_gain(&row);
    gain = row_gain * lfv_taps_gain(&column);
    limit = ldexp(1, 28 - depth) / (whole ? 1 : row.count + column.count);
    if (gain > limit)
        return lfv_fail(err, EINVAL,
                        "row, column, scale: their gain is %g; with these taps in this format, at "
                        "most %g is allowed",
                        gain, limit);

    /* 1 2 1 twice, with a scale of 1/16, is an average, and so takes the Gaussian's arithmetic. */
    if (!whole && fabs(gain - 1) < 1e-9 && row_gain > 1e-30) {
        scale_taps(&row, 1 / row_gain);
        scale_taps(&column, row_gain);
    }
    plan->nb_scales = 1;
    plan->border = par->border;
    plan->planes = par->planes;
    ret = lfv_quantise_taps(task, &plan->taps[0][0], &row, &column, par->bias);
    for (int p = 1; p < task->in->fmt.nb_planes; p++)
        plan->taps[0][p] = plan->taps[0][0];
    return ret;
}

#define CONVOLVE_OP(op, Params, OPTIONS, floats)          \
    const LFVOp lfv_op_##op = {                           \
        .name = #op,                                      \
        .options = LFV_OPTION_TABLE(OPTIONS(LFV_OPTION)), \
        .params_size = sizeof(Params),                    \
        .plan_size = sizeof(LFVConvolvePlan),             \
        .takes_float = (floats),                          \
        .plan = plan_##op,                                \
        .prepare = lfv_convolve_prepare,                  \
        .run = lfv_convolve_run,                          \
    }

#define OFFSET(field) offsetof(LFVGaussianParams, field)
CONVOLVE_OP(gaussian, LFVGaussianParams, LFV_GAUSSIAN_OPTIONS, 1);
#undef OFFSET

#define OFFSET(field) offsetof(LFVScalespaceParams, field)
CONVOLVE_OP(scalespace, LFVScalespaceParams, LFV_SCALESPACE_OPTIONS, 0);
#undef OFFSET

#define OFFSET(field) offsetof(LFVSeparableParams, field)
CONVOLVE_OP(separable, LFVSeparableParams, LFV_SEPARABLE_OPTIONS, 1);
