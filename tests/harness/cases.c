/*
 * The suites, and what all their cases share: the format, the size and the content.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "harness.h"
#include "tools/formats.h"

#define SUBJECT(name, family) { #name, &lfv_op_##name, &suite_##name },
const Subject subjects[] = { LFV_OPS(SUBJECT){ 0 } };

static int random_side(Case *c, int largest)
{
    return one_in(c, 6) ? pick(c, 1, 4) : pick(c, 1, one_in(c, 2) ? 70 : largest);
}

/* Formats go round in turn, so that a short run still meets them all. */
void choose_case(const Subject *subject, Case *c, int seed)
{
    int nb_formats = 1;

    while (lfv_formats[nb_formats].name)
        nb_formats++;
    memset(c, 0, sizeof(*c));
    c->seed = seed;
    c->fmt = seed % 4 ? lfv_formats[(seed - seed / 4) % nb_formats]
                      : *lfv_format_find(seed % 8 ? "nv12" : "gray");
    /* One format has all the float kernels to itself. */
    if (seed % 16 == 0)
        c->fmt = *lfv_format_find("grayf32");
    if (!subject->op->takes_float && lfv_is_float(&c->fmt))
        c->fmt = *lfv_format_find("gray");
    if (subject->suite->only_format)
        c->fmt = *lfv_format_find(subject->suite->only_format);
    c->w = random_side(c, 700);
    c->h = random_side(c, 200);
    if (one_in(c, 50)) {
        int tall = one_in(c, 2);

        c->w = tall ? pick(c, 1, 5) : LFV_MAX_SIDE;
        c->h = tall ? LFV_MAX_SIDE : pick(c, 1, 5);
    }
    c->content = one_in(c, 3) ? CONTENT_NOISE : pick(c, 0, NB_CONTENTS - 1);
    c->nb_frames = 1;
    c->params = must(calloc(1, subject->op->params_size));
    lfv_options_default(subject->op->options, c->params);
    subject->suite->choose(c);
}

void free_case(Case *c)
{
    free(c->params);
    free(c->state);
}

LFVSetup setup_of(const Case *c)
{
    LFVSetup setup = { 0 };

    for (int i = 0; i < LFV_MAX_INPUTS; i++)
        setup.in[i] =
            (LFVSpec){ i && c->second_fmt ? *c->second_fmt : c->fmt, c->w, c->h, c->color };
    return setup;
}
