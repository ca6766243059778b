/*
 * The painting of strokes against rounded points on each line, and of boxes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/draw/draw.h"
#include "harness.h"

#define MAX_STROKES 600

typedef struct State {
    LFVDrawing drawing;
    LFVStroke strokes[MAX_STROKES];
    LFVBox boxes[MAX_STROKES];
} State;

static void choose_draw(Case *c)
{
    LFVDrawParams *par = c->params;
    State *state = c->state = must(malloc(sizeof(*state)));

    c->data = &state->drawing;
    state->drawing.strokes = state->strokes;
    par->thickness = pick(c, 1, one_in(c, 4) ? 17 : 4);
    for (int i = 0; i < 4; i++)
        par->level[i] = pick(c, 0, lfv_max_value(&c->fmt));
    state->drawing.count = pick(c, 0, one_in(c, 5) ? MAX_STROKES : 8);
    for (int i = 0; i < state->drawing.count; i++) {
        LFVStroke *s = &state->strokes[i];

        s->x0 = (int16_t)pick(c, -20, c->w + 20);
        s->y0 = (int16_t)pick(c, -20, c->h + 20);
        s->x1 = (int16_t)(s->x0 + pick(c, -50, 50));
        s->y1 = (int16_t)(s->y0 + pick(c, -50, 50));
    }
    state->drawing.boxes = state->boxes;
    state->drawing.nb_boxes = pick(c, 0, one_in(c, 10) ? MAX_STROKES : 2);
    for (int i = 0; i < state->drawing.nb_boxes; i++) {
        const int x = pick(c, 0, c->w - 1), y = pick(c, 0, c->h - 1), side = i < 2 ? 200 : 5;

        state->boxes[i] =
            (LFVBox){ (int16_t)x, (int16_t)y, (int16_t)pick(c, x + 1, LFV_MIN(x + side, c->w)),
                      (int16_t)pick(c, y + 1, LFV_MIN(y + side, c->h)) };
    }
}

static void expect_strokes(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVDrawParams *par = c->params;
    const State *state = c->state;
    const LFVLayout *layout = &c->fmt.plane[ch->plane];
    int t = par->thickness, reach = (t - 1) / 2;

    memcpy(out, ch->in, sizeof(*out) * ch->w * ch->h);
    for (const LFVBox *box = state->boxes; box < state->boxes + state->drawing.nb_boxes; box++)
        for (int y = box->y0; y < box->y1; y++)
            for (int x = box->x0; x < box->x1; x++)
                out[(y >> layout->log2_h) * ch->w + (x >> layout->log2_w)] =
                    par->level[LFV_MIN(ch->component, 3)];
    for (const LFVStroke *s = state->strokes; s < state->strokes + state->drawing.count; s++) {
        int dx = s->x1 - s->x0, dy = s->y1 - s->y0, n = LFV_MAX(LFV_MAX(abs(dx), abs(dy)), 1);

        for (int i = 0; i < (n + 1) * t * t; i++) {
            int step = i / (t * t);
            int x = s->x0 + (int)round((double)dx * step / n) - reach + i % t;
            int y = s->y0 + (int)round((double)dy * step / n) - reach + i / t % t;

            if (x >= 0 && y >= 0 && x < c->w && y < c->h)
                out[(y >> layout->log2_h) * ch->w + (x >> layout->log2_w)] =
                    par->level[LFV_MIN(ch->component, 3)];
        }
    }
}

static int verify_draw(Case *c, const LFVTask *task, const LFVJob *job)
{
    /* What is not painted is a copy, so the bits beside its level stay as they were. */
    LFVDrawParams *par = c->params;
    int shift = c->fmt.shift, depth = c->fmt.depth, failed;

    c->fmt.shift = 0;
    c->fmt.depth = 8 * c->fmt.bytes;
    for (int i = 0; i < 4; i++)
        par->level[i] <<= shift;
    failed = verify_channels(c, job->dst, job->src, 31, 0, expect_strokes, NULL);
    for (int i = 0; i < 4; i++)
        par->level[i] >>= shift;
    c->fmt.shift = shift;
    c->fmt.depth = depth;
    return failed;
}

const Suite suite_draw = {
    .choose = choose_draw,
    .verify = verify_draw,
    .examples = { "blobs%,drawmarks%", "blobs%=outline=1,drawmarks%=outline+fill" },
    .stateful = 1,
};
