/*
 * Blending, against its formulas in float64.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/blend/blend.h"
#include "harness.h"

static int random_mode(Case *c)
{
#define NUMBER(name, number) number,
    static const int modes[] = { LFV_BLEND_MODES(NUMBER) };

    return modes[pick(c, 0, LFV_COUNT(modes) - 1)];
}

static double random_opacity(Case *c)
{
    return one_in(c, 2) ? 1 : one_in(c, 3) ? pick(c, 0, 4) / 4.0 : lfv_random_real(&c->seed);
}

static void choose(Case *c)
{
    LFVBlendParams *par = c->params;

    for (int i = 0; i < 4; i++) {
        par->mode[i] = random_mode(c);
        par->opacity[i] = random_opacity(c);
    }
    par->all_mode = one_in(c, 2) ? random_mode(c) : -1;
    par->all_opacity = random_opacity(c);
}

static double formula(int mode, double a, double b, double max)
{
    const double of[] = {
        [LFV_BLEND_NORMAL] = a,
        [LFV_BLEND_ADDITION] = a + b,
        [LFV_BLEND_AND] = (int)a & (int)b,
        [LFV_BLEND_AVERAGE] = floor((a + b) / 2),
        [LFV_BLEND_DARKEN] = fmin(a, b),
        [LFV_BLEND_DIFFERENCE] = fabs(a - b),
        [LFV_BLEND_GRAINEXTRACT] = a - b + (max + 1) / 2,
        [LFV_BLEND_DIVIDE] = b ? floor(max * a / b) : max,
        [LFV_BLEND_LIGHTEN] = fmax(a, b),
        [LFV_BLEND_MULTIPLY] = floor(a * b / max),
        [LFV_BLEND_OR] = (int)a | (int)b,
        [LFV_BLEND_SCREEN] = max - floor((max - a) * (max - b) / max),
        [LFV_BLEND_SUBTRACT] = a - b,
        [LFV_BLEND_XOR] = (int)a ^ (int)b,
    };

    return fmin(fmax(of[mode], 0), max);
}

static void expect(Case *c, const Channel *ch, double *out, const void *bottom)
{
    const LFVBlendParams *par = c->params;
    const int mode = par->all_mode < 0 ? par->mode[ch->component] : par->all_mode;
    const float opacity =
        (float)(par->all_opacity == 1 ? par->opacity[ch->component] : par->all_opacity);

    for (int i = 0; i < ch->w * ch->h; i++) {
        const float a = (float)ch->in[i];
        const float b =
            (float)level_at(&c->fmt, bottom, ch->plane, ch->channel, i % ch->w, i / ch->w);
        const float blended = (float)formula(mode, a, b, lfv_max_value(&c->fmt));

        out[i] = floorf(mode == LFV_BLEND_NORMAL ? a * opacity + b * (1 - opacity)
                                                 : a + (blended - a) * opacity);
    }
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    return verify_channels(c, job->dst, job->src, 15, 0, expect, &job->src[1]);
}

const Suite suite_blend = {
    .choose = choose,
    .verify = verify,
    .examples = { "split[a][b];[a][b]blend%=all_mode=difference" },
};
