/*
 * Changes of light in the sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "vision/background/gain.h"
#include "light.h"

#define UNIT_GAIN (1 << LFV_GAIN_BITS)
#define TOLERANCE (UNIT_GAIN / 32)
/* Below this level, a single level is more than that tolerance. */
#define BRIGHT_ENOUGH 32

static uint32_t estimate_at(const Picture *background, int index)
{
    return (uint32_t)picture_level(background, index) << (32 - background->spec.fmt.depth);
}

static uint32_t gain_of(const Picture *picture, const Picture *background)
{
    const LFVSpec *spec = &picture->spec;
    double ratios[LFV_GAIN_SAMPLES];
    int count = 0;

    for (int i = 0; i < LFV_GAIN_SAMPLES; i++) {
        const int at = lfv_gain_place(i, 1, spec->h) * spec->w + lfv_gain_place(i, 0, spec->w);

        ratios[count] = lfv_gain_ratio(estimate_at(background, at), picture_level(picture, at),
                                       spec->fmt.depth);
        count += ratios[count] != LFV_NO_RATIO;
    }
    return count ? (uint32_t)quantile(ratios, count, 0.5) : UNIT_GAIN;
}

typedef struct Scaling {
    const Sample *sample;
    const Picture *background;
    uint32_t gains[MAX_SAMPLE_SIZE];
} Scaling;

static void scale_pictures(LFVTask *unused, const void *scaling, int index, int count)
{
    const Scaling *s = scaling;
    const Picture background = *s->background;
    const int depth = background.spec.fmt.depth;

    for (int i = index; i < s->sample->count; i += count) {
        Picture p = *s->sample->pictures[i];

        for (int at = 0; at < picture_area(&p); at++)
            picture_set(&p, at,
                        (int)(lfv_gain_apply(s->gains[i], picture_level(&p, at),
                                             estimate_at(&background, at), depth) >>
                              (32 - depth)));
    }
}

int even_out_light(Sample *sample, const Picture *background)
{
    const int level = picture_quantile(background, 0.5);
    Scaling scaling = { sample, background };
    int changes = 0;

    for (int i = 0; i < sample->count; i++) {
        const int64_t change = llabs(
            (int64_t)(scaling.gains[i] = gain_of(sample->pictures[i], background)) - UNIT_GAIN);

        /* In the dark, what looks like a large ratio may be a level or two of noise. */
        changes |= change > TOLERANCE && change * level > 3 * UNIT_GAIN;
    }
    if (changes)
        in_parallel(scale_pictures, &scaling);
    return changes;
}

int shows_light(const Picture *background)
{
    return picture_quantile(background, 0.25) >= BRIGHT_ENOUGH;
}
