/*
 * A masked merge, against the weighted mean in float64.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/maskedmerge/maskedmerge.h"
#include "harness.h"

static void choose(Case *c)
{
    ((LFVMaskedMergeParams *)c->params)->planes = choose_planes(c);
}

static void expect(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVImage *src = arg;
    const double max = lfv_max_value(&c->fmt);

    for (int i = 0; i < ch->w * ch->h; i++) {
        const double overlay =
            level_at(&c->fmt, &src[1], ch->plane, ch->channel, i % ch->w, i / ch->w);
        const double mask =
            level_at(&c->fmt, &src[2], ch->plane, ch->channel, i % ch->w, i / ch->w);

        out[i] = round(ch->in[i] + (overlay - ch->in[i]) * mask / max);
    }
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    return verify_channels(c, job->dst, job->src, ((const LFVMaskedMergeParams *)c->params)->planes,
                           0, expect, job->src);
}

const Suite suite_maskedmerge = {
    .choose = choose,
    .verify = verify,
    .examples = { "split=3[a][b][c];[a][b][c]maskedmerge%" },
};
