/*
 * subtract against its definition. Its use in place is left to the suites of its parents.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/subtract/subtract.h"
#include "harness.h"

static void choose(Case *c)
{
    LFVSubtractParams *par = c->params;

    par->offset = lfv_is_float(&c->fmt) ? 0 : pick(c, 0, lfv_max_value(&c->fmt));
    /* Some channel of every plane, so that all are written. */
    if (c->fmt.rgb && c->fmt.nb_planes == 1)
        par->planes = pick(c, 0, 7) * 2 + 1;
}

static void expect(Case *c, const Channel *ch, double *out, const void *second)
{
    const LFVSubtractParams *par = c->params;

    for (int i = 0; i < ch->w * ch->h; i++) {
        out[i] =
            ch->in[i] - level_at(&c->fmt, second, ch->plane, ch->channel, i % ch->w, i / ch->w);
        out[i] = lfv_is_float(&c->fmt)
                     ? (float)out[i]
                     : fmin(fmax(out[i] + par->offset, 0), lfv_max_value(&c->fmt));
    }
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVSubtractParams *par = c->params;

    return verify_channels(c, job->dst, job->src, par->planes, 0, expect, &job->src[1]);
}

const Suite suite_subtract = {
    .choose = choose,
    .verify = verify,
    .examples = { "morphology%=tophat" },
};
