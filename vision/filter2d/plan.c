/*
 * Turns the options of each operation into taps, and what becomes of their sum.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <math.h>

#include "vision/base/parse.h"
#include "filter2d.h"

#define CENTRE LFV_MAX_MATRIX_RADIUS

uint32_t lfv_separable_tap(int finish, int radius, int offset)
{
    uint32_t tap = offset >= -radius && offset <= radius;

    for (int i = 0; finish == LFV_FINISH_SHARPEN && i < radius + offset; i++)
        tap = tap * (2 * radius - i) / (i + 1);
    return tap;
}

static LFVFilter2d separable_filter(int finish, int radius_x, int radius_y)
{
    LFVFilter2d filter = { radius_x, radius_y };

    for (int y = -CENTRE; y <= CENTRE && lfv_fits_matrix(&filter); y++)
        for (int x = -CENTRE; x <= CENTRE; x++)
            filter.matrix[0][CENTRE + y][CENTRE + x] =
                (int32_t)(lfv_separable_tap(finish, radius_x, x) *
                          lfv_separable_tap(finish, radius_y, y));
    return filter;
}

/* Gives a filter to the channels whose components are set in planes. */
static void assign(LFVTask *task, int planes, const LFVFilter2d *filter)
{
    LFVFilter2dPlan *plan = task->plan;
    LFVStencil *stencil = &plan->stencil;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVLayout *layout = &task->in->fmt.plane[p];

        for (int channel = 0; channel < layout->channels; channel++) {
            if (!(planes >> layout->component[channel] & 1))
                continue;
            plan->of[lfv_slot(p, channel)] = *filter;
            stencil->planes |= 1 << layout->component[channel];
            stencil->radius_x = LFV_MAX(stencil->radius_x, filter->radius_x);
            stencil->radius_y = LFV_MAX(stencil->radius_y, filter->radius_y);
        }
    }
}

static void begin(LFVTask *task, int finish, int border)
{
    LFVFilter2dPlan *plan = task->plan;

    plan->finish = finish;
    plan->stencil.border = border;
}

int lfv_avgblur_plan(LFVTask *task, const void *params)
{
    const LFVAvgBlurParams *par = params;
    const LFVExtent smallest = lfv_smallest_plane(task->in);
    const LFVFilter2d box =
        separable_filter(LFV_FINISH_MEAN, LFV_MIN(par->radius, smallest.w / 2),
                         LFV_MIN(par->radius_v ? par->radius_v : par->radius, smallest.h / 2));

    begin(task, LFV_FINISH_MEAN, LFV_BORDER_REPLICATE);
    assign(task, par->planes, &box);
    return 0;
}

/* Also sets the scale that normalises the taps. */
static int parse_matrix(LFVTask *task, LFVFilter2d *filter, int component, const char *text)
{
    const int max_value = lfv_max_value(&task->in->fmt);
    const char option[] = { (char)('0' + component), 'm', 0 };
    double taps[LFV_MAX_MATRIX * LFV_MAX_MATRIX], sum = 0, gain = 0;
    const int count = lfv_parse_list(option, text, taps, LFV_COUNT(taps), &task->error);
    const int side = count == 9 ? 3 : count == 25 ? 5 : 7, first = CENTRE - side / 2;
    int limit;

    assert(max_value > 0);
    limit = INT32_MAX / max_value;
    if (count < 0)
        return count;
    if (count != side * side)
        return lfv_fail(&task->error, EINVAL, "%s: a matrix has 9, 25 or 49 taps, not %d", option,
                        count);
    for (int i = 0; i < count; i++) {
        if (taps[i] != floor(taps[i]))
            return lfv_fail(
                &task->error, EINVAL,
                "%s: taps must be whole numbers; scale them up, and back down with %drdiv", option,
                component);
        if ((gain += fabs(taps[i])) > limit)
            return lfv_fail(
                &task->error, EINVAL,
                "%s: the taps are too large. At this depth, their absolute values may add up to %d",
                option, limit);
        filter->matrix[0][first + i / side][first + i % side] = (int32_t)taps[i];
        sum += taps[i];
    }
    filter->radius_x = filter->radius_y = side / 2;
    filter->terms.scale = sum ? 1 / (float)sum : 1;
    return 0;
}

static int is_identity(const LFVFilter2d *filter)
{
    int same = filter->terms.scale == 1 && filter->terms.bias == 0;

    for (int y = 0; y < LFV_MAX_MATRIX; y++)
        for (int x = 0; x < LFV_MAX_MATRIX; x++)
            same &= filter->matrix[0][y][x] == (x == CENTRE && y == CENTRE);
    return same;
}

int lfv_convolution_plan(LFVTask *task, const void *params)
{
    const LFVConvolutionParams *par = params;

    begin(task, LFV_FINISH_SCALE, LFV_BORDER_MIRROR);
    for (int c = 0; c < 4; c++) {
        LFVFilter2d filter = { .terms.bias = (float)par->bias[c] };
        int ret;

        if (par->mode[c])
            return lfv_fail(
                &task->error, ENOSYS,
                "%dmode: only square is supported; for a row or a column, use separable_cuda", c);
        if ((ret = parse_matrix(task, &filter, c, par->matrix[c])) < 0)
            return ret;
        if ((float)par->scale[c] != 0)
            filter.terms.scale = (float)par->scale[c];
        if (!is_identity(&filter))
            assign(task, 1 << c, &filter);
    }
    return 0;
}

int lfv_gradient_plan(LFVTask *task, const void *params)
{
    /* The taps across the derivative. FFmpeg's Scharr operator is normalised, and the others not.
     */
    static const struct {
        int side, middle, divisor;
    } smoothing[] = {
        [LFV_GRADIENT_SOBEL] = { 1, 2, 1 },
        [LFV_GRADIENT_PREWITT] = { 1, 1, 1 },
        [LFV_GRADIENT_SCHARR] = { 47, 162, 256 },
    };
    const LFVGradientParams *par = params;
    LFVFilter2d filter = { 1, 1, .terms.bias = (float)par->delta };

    assert(par->taps >= 0 && par->taps < LFV_COUNT(smoothing));
    filter.terms.scale = (float)par->scale / (float)smoothing[par->taps].divisor;
    for (int across = -1; across <= 1; across++) {
        for (int along = -1; along <= 1; along++) {
            const int tap =
                along * (across ? smoothing[par->taps].side : smoothing[par->taps].middle);

            filter.matrix[0][CENTRE + across][CENTRE + along] = tap;
            filter.matrix[1][CENTRE + along][CENTRE + across] = tap;
        }
    }
    begin(task, LFV_FINISH_MAGNITUDE, LFV_BORDER_MIRROR);
    assign(task, par->planes, &filter);
    return 0;
}

int lfv_unsharp_plan(LFVTask *task, const void *params)
{
    static const char *const groups[] = { "luma", "chroma", "alpha" };
    const LFVUnsharpParams *par = params;
    const int chroma = task->in->fmt.rgb ? 0 : 1 << LFV_U | 1 << LFV_V;
    const int planes[] = { LFV_COLOR_PLANES & ~chroma, chroma, 1 << LFV_A };

    begin(task, LFV_FINISH_SHARPEN, LFV_BORDER_REPLICATE);
    for (int i = 0; i < LFV_COUNT(groups); i++) {
        LFVFilter2d filter = separable_filter(LFV_FINISH_SHARPEN, par->w[i] / 2, par->h[i] / 2);

        if (!(par->w[i] & par->h[i] & 1))
            return lfv_fail(&task->error, EINVAL,
                            "%s_msize_%c: the blur is %dx%d, but its sides must be odd", groups[i],
                            par->w[i] & 1 ? 'y' : 'x', par->w[i], par->h[i]);
        filter.terms.amount = (int32_t)((float)par->amount[i] * 65536);
        filter.terms.bits = par->w[i] + par->h[i] - 2;
        if (filter.terms.amount)
            assign(task, planes[i], &filter);
    }
    return 0;
}
