/*
 * Plans a conversion: the resampling of each source, and the colour map in fixed point.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <math.h>

#include "colorspace.h"
#include "convert.h"

/* The samples of one axis. Sample i lies at (i << log2_step) + siting * (step - 1) / 2 pixels. */
typedef struct Axis {
    int log2_step;
    int siting; ///< see lfv_chroma_siting()
} Axis;

static Axis axis_of(const LFVSpec *spec, int plane, int vertical)
{
    const LFVLayout *layout = &spec->fmt.plane[plane];

    return (Axis){ vertical ? layout->log2_h : layout->log2_w,
                   lfv_chroma_siting(&spec->color, vertical) };
}

/* In half pixels. */
static int position(Axis axis, int i)
{
    const int step = 1 << axis.log2_step;

    return 2 * i * step + axis.siting * (step - 1);
}

/*
 * The share of input sample j in output sample i: how much of j's cell lies under a box around i,
 * as wide as the coarser step. Upwards that is linear interpolation, and downwards an area mean.
 */
static int weight_of(Axis in, int j, Axis out, int i)
{
    const int cell = 1 << in.log2_step, box = 1 << LFV_MAX(in.log2_step, out.log2_step);
    const int left = LFV_MAX(position(in, j) - cell, position(out, i) - box);
    const int right = LFV_MIN(position(in, j) + cell, position(out, i) + box);

    return LFV_MAX(right - left, 0) * LFV_RESAMPLE_UNIT / (2 * box);
}

static LFVResampling plan_axis(Axis in, Axis out)
{
    LFVResampling r = { .log2_up = LFV_MAX(in.log2_step - out.log2_step, 0),
                        .log2_down = LFV_MAX(out.log2_step - in.log2_step, 0),
                        .first = -2 };
    const int phases = 1 << r.log2_up;

    assert(in.log2_step <= 2 && out.log2_step <= 2);
    while (!weight_of(in, r.first, out, 0))
        r.first++;
    for (; weight_of(in, r.first + r.taps, out, 0) ||
           weight_of(in, r.first + r.taps, out, phases - 1);
         r.taps++) {
        assert(r.taps < LFV_RESAMPLE_TAPS);
        for (int phase = 0; phase < phases; phase++)
            r.weight[phase][r.taps] = weight_of(in, r.first + r.taps, out, phase);
    }
    return r;
}

/* Adds a channel of the input to an output plane, unless none of that plane's channels needs it. */
static void add_source(const LFVTask *task, int plane, const LFVAffine *map, int from, int channel)
{
    LFVConvertPlane *terms = &((LFVConvertPlan *)task->plan)->plane[plane];
    const LFVLayout *layout = &task->out->fmt.plane[plane];
    const int component = task->in->fmt.plane[from].component[channel];
    const int black = lfv_black(&task->in->fmt, component), index = terms->nb_sources;
    const LFVExtent e = lfv_task_extent(task, from);
    int needed = 0;

    for (int i = 0; i < layout->channels; i++) {
        const double exact =
            ldexp(map[layout->component[i]].gain[component], terms->fraction_bits) /
            LFV_SOURCE_UNIT;
        const int32_t gain = (int32_t)llround(exact);

        /* The bias takes up the gain's rounding at neutral chroma, so that gray stays gray. */
        terms->channel[i].gain[index] = gain;
        terms->channel[i].bias += llround((exact - gain) * LFV_SOURCE_UNIT * black);
        needed |= gain;
    }
    if (needed)
        terms->source[terms->nb_sources++] = (LFVConvertSource){
            .plane = from,
            .channel = channel,
            .w = e.w,
            .h = e.h,
            .x = plan_axis(axis_of(task->in, from, 0), axis_of(task->out, plane, 0)),
            .y = plan_axis(axis_of(task->in, from, 1), axis_of(task->out, plane, 1)),
        };
}

static void plan_plane(const LFVTask *task, int plane, const LFVAffine *map)
{
    LFVConvertPlane *terms = &((LFVConvertPlan *)task->plan)->plane[plane];
    const LFVLayout *layout = &task->out->fmt.plane[plane];
    const LFVFormat *in = &task->in->fmt;

    terms->fraction_bits = LFV_CONVERT_FRACTION_BITS + in->depth;
    for (int i = 0; i < layout->channels; i++)
        terms->channel[i].bias =
            llround(ldexp(map[layout->component[i]].bias + 0.5, terms->fraction_bits));
    for (int from = 0; from < in->nb_planes; from++)
        for (int i = 0; i < in->plane[from].channels; i++)
            if (in->plane[from].component[i] != LFV_PAD)
                add_source(task, plane, map, from, i);
}

static int keeps_levels(const LFVTask *task, int component, const LFVAffine *map)
{
    int same = task->in->fmt.depth == task->out->fmt.depth && fabs(map[component].bias) < 1e-6;

    for (int c = 0; c < 4; c++)
        same &= fabs(map[component].gain[c] - (c == component)) < 1e-9;
    return same;
}

/* Whether a plane lies in memory as the input's does, and keeps its levels. */
static int is_copy(const LFVTask *task, int plane, const LFVAffine *map)
{
    const LFVFormat *in = &task->in->fmt, *out = &task->out->fmt;
    const LFVLayout *from = &in->plane[plane], *to = &out->plane[plane];
    int same = plane < in->nb_planes && in->shift == out->shift && in->swapped == out->swapped &&
               from->channels == to->channels && from->log2_w == to->log2_w &&
               from->log2_h == to->log2_h;

    for (int i = 0; same && i < to->channels; i++)
        same = from->component[i] == to->component[i] && keeps_levels(task, to->component[i], map);
    return same;
}

/* Whether a plane is one channel of the input, sample for sample. */
static int is_repacked(const LFVTask *task, int plane, const LFVAffine *map)
{
    const LFVConvertPlane *terms = &((const LFVConvertPlan *)task->plan)->plane[plane];
    const LFVLayout *from = &task->in->fmt.plane[terms->source->plane];
    const LFVLayout *to = &task->out->fmt.plane[plane];

    return terms->nb_sources == 1 && to->channels == 1 && from->log2_w == to->log2_w &&
           from->log2_h == to->log2_h && terms->source->x.taps == 1 && terms->source->y.taps == 1 &&
           keeps_levels(task, to->component[0], map);
}

static int is_yuv420_to_rgb(const LFVTask *task)
{
    const LFVFormat *in = &task->in->fmt, *out = &task->out->fmt;
    const LFVConvertChannel *rgb = ((const LFVConvertPlan *)task->plan)->plane->channel;
    const int red = out->plane->component[0] == LFV_R ? 0 : 2;
    const int is_usual = rgb[0].gain[0] == rgb[1].gain[0] && rgb[0].gain[0] == rgb[2].gain[0] &&
                         !rgb[red].gain[1] && !rgb[2 - red].gain[2];

    return is_usual && in->depth <= 10 && out->depth == 8 && in->plane[1].log2_w == 1 &&
           in->plane[1].log2_h == 1 && out->rgb && out->plane->channels == 4 &&
           out->plane->component[3] >= LFV_A && in->plane[1].component[0] == LFV_U &&
           in->nb_planes < 4;
}

int lfv_convert_plan(LFVTask *task, const void *params)
{
    const LFVConvertParams *par = params;
    LFVConvertPlan *plan = task->plan;
    LFVSpec *out = task->out;
    LFVAffine map[LFV_PAD + 1];
    int ret;

    plan->floats = par->floats;
    if (par->format)
        out->fmt = *par->format;
    else if (task->in->fmt.stands_for_float)
        return lfv_fail(&task->error, EINVAL,
                        "format: the input is float, so name a format of integers, such as gray16");
    if (task->in->fmt.mosaic)
        return lfv_demosaic_plan(task, par);
    if (lfv_is_float(&out->fmt))
        return lfv_fail(&task->error, EINVAL, "format: %s is not an integer format", out->fmt.name);
    out->color = lfv_output_color(task->in, &out->fmt, par->matrix, par->range);
    if ((ret = lfv_color_map(map, task->in, out, &task->error)) < 0)
        return ret;
    plan->repacks = 1;
    for (int p = 0; p < out->fmt.nb_planes; p++) {
        plan_plane(task, p, map);
        plan->copied |= (unsigned)is_copy(task, p, map) << p;
        plan->repacks &= is_repacked(task, p, map);
    }
    plan->is_yuv420_to_rgb = is_yuv420_to_rgb(task);
    return 0;
}
