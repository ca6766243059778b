/*
 * crop against a look at each sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/crop/crop.h"
#include "harness.h"

static void choose(Case *c)
{
    LFVCropParams *par = c->params;
    LFVCropOrigin *origin = c->state = must(malloc(sizeof(*origin)));

    c->data = origin;
    par->w = pick(c, 0, c->w);
    par->h = pick(c, 0, c->h);
    origin->x = par->w ? pick(c, 0, c->w - par->w) : 0;
    origin->y = par->h ? pick(c, 0, c->h - par->h) : 0;
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVCropParams *par = c->params;
    const LFVCropOrigin *origin = c->data;
    const int w = par->w ? par->w : c->w, h = par->h ? par->h : c->h;

    EXPECT(task->out->w == w && task->out->h == h, "the output is %dx%d", task->out->w,
           task->out->h);
    for (int p = 0; p < c->fmt.nb_planes; p++) {
        const LFVLayout *layout = &c->fmt.plane[p];
        const LFVExtent e = lfv_extent(&c->fmt, p, w, h);
        const int left = origin->x >> layout->log2_w, top = origin->y >> layout->log2_h;

        for (int i = 0; i < e.samples * e.h; i++) {
            int channel = i % layout->channels, x = i % e.samples / layout->channels,
                y = i / e.samples;

            EXPECT(word_at(&c->fmt, job->dst, p, channel, x, y) ==
                       word_at(&c->fmt, job->src, p, channel, left + x, top + y),
                   "plane %d differs at (%d, %d)", p, x, y);
        }
    }
    return 0;
}

const Suite suite_crop = {
    .choose = choose,
    .verify = verify,
    .examples = { "centroid%,follow%", "crop%=iw/2:ih/2:n:3" },
    .stateful = 1,
};
