/*
 * range, quantize and dequantize against their definitions.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/base/result.h"
#include "vision/floats/quantize.h"
#include "harness.h"

static double value_at(const LFVSpec *spec, const LFVImage *image, int i)
{
    return level_at(&spec->fmt, image, 0, 0, i % spec->w, i / spec->w);
}

static void choose_values(Case *c)
{
    c->has_any_floats = lfv_is_float(&c->fmt);
    /* The second frame shows what the first left behind. */
    c->nb_frames = 2;
}

static int verify_range(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVValueRange *got = &task->result->range;
    double lowest = NAN, highest = NAN;
    int has_missing = 0;

    for (int i = 0; i < c->w * c->h; i++) {
        const double value = value_at(task->in, job->src, i);

        has_missing |= !isfinite(value);
        lowest = fmin(lowest, isfinite(value) ? value : NAN);
        highest = fmax(highest, isfinite(value) ? value : NAN);
    }
    EXPECT(got->lowest == (isnan(lowest) ? 0 : lowest) &&
               got->highest == (isnan(highest) ? 0 : highest) && got->has_missing == has_missing,
           "%g to %g, not %g to %g", got->lowest, got->highest, lowest, highest);
    return 0;
}

static void choose_quantize(Case *c)
{
    const int depth = ((LFVQuantizeParams *)c->params)->depth = one_in(c, 3) ? 8 : pick(c, 9, 16);
    const int most = (1 << depth) - 1;
    LFVScale *scale = c->state = must(calloc(1, sizeof(*scale)));

    choose_values(c);
    scale->gain = (lfv_random_real(&c->seed) - 0.2) * most / 500;
    scale->zero = lfv_random_real(&c->seed) * most;
    scale->lowest = pick(c, 0, 1);
    scale->highest = most - pick(c, 0, 1);
    scale->missing = pick(c, 0, most);
    scale->infinite = pick(c, 0, most);
    scale->nb_cuts = pick(c, 0, LFV_MAX_CUTS);
    for (int i = 0; i < scale->nb_cuts; i++) {
        scale->cut_value[i] = i ? pick(c, 1, 300) : 0;
        scale->cut_level[i] = pick(c, i * most / 2, (i + 1) * most / 2 - 1);
    }
    c->data = scale;
}

static int verify_quantize(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVScale *scale = c->data;

    for (int i = 0; i < c->w * c->h; i++) {
        const double value = value_at(task->in, job->src, i),
                     got = value_at(task->out, job->dst, i);
        double want = floor(value * scale->gain + scale->zero + 0.5);

        want = fmin(fmax(want, scale->lowest), scale->highest);
        for (int k = 0; k < scale->nb_cuts; k++) {
            if (value > scale->cut_value[k])
                want = fmax(want, scale->cut_level[k] + 1);
            else
                want = fmin(want, scale->cut_level[k]);
        }
        if (!isfinite(value))
            want = value > 0 ? scale->infinite : scale->missing;
        EXPECT(got == want, "%g has the level %g, not %g", value, got, want);
    }
    return 0;
}

static int verify_dequantize(Case *c, const LFVTask *task, const LFVJob *job)
{
    for (int i = 0; i < c->w * c->h; i++) {
        const double level = value_at(task->in, job->src, i);

        EXPECT(value_at(task->out, job->dst, i) == (float)(level / 65535), "wrong for %g", level);
    }
    return 0;
}

const Suite suite_range = { choose_values, verify_range, .only_format = "grayf32" };
const Suite suite_quantize = { choose_quantize, verify_quantize, .only_format = "grayf32" };
const Suite suite_dequantize = { choose_values, verify_dequantize, .only_format = "gray16" };
