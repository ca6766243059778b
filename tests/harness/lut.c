/*
 * Lookup tables of random entries.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/lut/lut.h"
#include "harness.h"

static void choose(Case *c)
{
    const int size = lfv_max_value(&c->fmt) + 1;
    uint16_t *tables = c->state = must(calloc(4 * size, sizeof(*tables)));
    LFVLutParams *par = c->params;

    for (int i = 0; i < 4 * size; i++)
        tables[i] = pick(c, 0, size - 1);
    for (int i = 0; i < 4; i++)
        par->table[i] = one_in(c, 4) ? NULL : tables + i * size;
}

static void expect(Case *c, const Channel *ch, double *out, const void *arg)
{
    const uint16_t *table = ((const LFVLutParams *)c->params)->table[ch->component];

    for (int i = 0; i < ch->w * ch->h; i++)
        out[i] = table ? table[(int)ch->in[i]] : ch->in[i];
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    return verify_channels(c, job->dst, job->src, 15, 0, expect, NULL);
}

const Suite suite_lut = {
    .choose = choose,
    .verify = verify,
    .examples = { "lut%=negval" },
};
