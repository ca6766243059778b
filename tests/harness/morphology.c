/*
 * Morphology against a visit to every offset of the mask.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/morphology/morphology.h"
#include "harness.h"

static int in_shape(int shape, int x, int y, int w, int h)
{
    double u = w > 1 ? (2.0 * x - (w - 1)) / (w - 1) : 0,
           v = h > 1 ? (2.0 * y - (h - 1)) / (h - 1) : 0;

    if (shape == LFV_SHAPE_CROSS)
        return u == 0 || v == 0;
    if (shape == LFV_SHAPE_DIAMOND)
        return fabs(u) + fabs(v) < 1 + 1e-12;
    return shape == LFV_SHAPE_RECT || u * u + v * v < 1 + 1e-12;
}

static int random_side(Case *c)
{
    static const int limits[] = { 3, 3, 7, 9, 20, 40, 100, 255 };

    return pick(c, 1, limits[pick(c, 0, LFV_COUNT(limits) - 1)]);
}

static void choose(Case *c)
{
    LFVMorphParams *par = c->params;
    LFVMask *mask = c->state = must(calloc(1, sizeof(*mask)));
    int free_form = one_in(c, 4), density = pick(c, 1, 9),
        plain = !free_form && one_in(c, lfv_is_float(&c->fmt) ? 2 : 4);
    char *text = c->text[0];
    /* Such a mask is a shape with one more pixel, which may end its symmetry. */
    const int nearly = free_form && one_in(c, 3), is_centred = one_in(c, 2);

    par->shape = nearly                      ? pick(c, 1, 3)
                 : free_form || one_in(c, 2) ? LFV_SHAPE_RECT
                 : plain                     ? LFV_SHAPE_CROSS
                                             : pick(c, 1, 3);
    mask->w = plain ? 3 : random_side(c) | !!par->shape;
    mask->h = plain || one_in(c, 3) ? mask->w : random_side(c) | !!par->shape;
    for (int y = 0; y < mask->h; y++)
        for (int x = 0; x < mask->w; x++)
            mask->set[y][x] = free_form && !nearly ? pick(c, 0, 9) < density
                                                   : in_shape(par->shape, x, y, mask->w, mask->h);
    if (free_form) {
        int x = pick(c, 0, mask->w - 1);

        mask->set[pick(c, 0, mask->h - 1)][x] = 1;
        for (int i = 0; i < mask->h * (mask->w + 1); i++)
            *text++ = (char)(i % (mask->w + 1) == mask->w
                                 ? '|'
                                 : '0' + mask->set[i / (mask->w + 1)][i % (mask->w + 1)]);
        *text = 0;
        par->mask = c->text[0];
        par->shape = LFV_SHAPE_RECT;
    } else {
        snprintf(text, 40, "%dx%d", mask->w, mask->h);
        par->size = text;
    }
    par->mode = pick(c, 0, one_in(c, 2) ? 1 : LFV_MORPH_BLACKHAT);
    par->anchor_x = plain || is_centred ? -1 : pick(c, 0, mask->w - 1);
    par->anchor_y = plain || is_centred ? -1 : pick(c, 0, mask->h - 1);
    par->iterations = one_in(c, 4) ? pick(c, 2, 3) : 1;
    par->border = one_in(c, 3) ? LFV_BORDER_IGNORE : pick(c, 0, LFV_BORDER_IGNORE);
    par->planes = one_in(c, 4) ? pick(c, 0, 15) : 7;
    shrink(c, 0.3 * mask->w * mask->h * par->iterations * (par->mode > 1 ? 2 : 1));
}

static double extreme_at(const Case *c, const Channel *ch, const double *in, int x, int y,
                         int dilate)
{
    const LFVMorphParams *par = c->params;
    const LFVMask *mask = c->state;
    int ax = par->anchor_x < 0 ? mask->w / 2 : par->anchor_x,
        ay = par->anchor_y < 0 ? mask->h / 2 : par->anchor_y;
    int sign = dilate ? -1 : 1, columns[LFV_MAX_MASK];
    double best = lfv_is_float(&c->fmt) ? sign * (double)INFINITY
                                        : (double)(dilate ? 0 : lfv_max_value(&c->fmt));

    for (int i = 0; i < mask->w; i++)
        columns[i] = walk_inside(x + sign * (i - ax), ch->w, par->border);
    for (int j = 0; j < mask->h; j++) {
        int row = walk_inside(y + sign * (j - ay), ch->h, par->border);

        for (int i = 0; i < mask->w; i++) {
            int outside = row < 0 || columns[i] < 0;
            double v = outside ? ch->black : in[row * ch->w + columns[i]];

            if (mask->set[j][i] && !(outside && par->border == LFV_BORDER_IGNORE) &&
                (dilate ? v > best : v < best))
                best = v;
        }
    }
    return best;
}

static void repeat(const Case *c, const Channel *ch, double *values, int dilate)
{
    const LFVMorphParams *par = c->params;
    size_t size = sizeof(*values) * ch->w * ch->h;
    double *in = must(malloc(size));

    for (int n = 0; n < par->iterations; n++) {
        memcpy(in, values, size);
        for (int i = 0; i < ch->w * ch->h; i++)
            values[i] = extreme_at(c, ch, in, i % ch->w, i / ch->w, dilate);
    }
    free(in);
}

static void expect(Case *c, const Channel *ch, double *out, const void *arg)
{
    const LFVMorphParams *par = c->params;
    int mode = par->mode;
    int erodes_first =
        mode == LFV_MORPH_ERODE || mode == LFV_MORPH_OPEN || mode == LFV_MORPH_TOPHAT;
    size_t size = sizeof(*out) * ch->w * ch->h;
    double *other = memcpy(must(malloc(size)), ch->in, size);

    memcpy(out, ch->in, size);
    repeat(c, ch, out, !erodes_first);
    if (mode > LFV_MORPH_DILATE)
        repeat(c, ch, mode == LFV_MORPH_GRADIENT ? other : out, erodes_first);
    for (int i = 0; mode >= LFV_MORPH_GRADIENT && i < ch->w * ch->h; i++) {
        out[i] = mode == LFV_MORPH_TOPHAT ? other[i] - out[i] : out[i] - other[i];
        out[i] = lfv_is_float(&c->fmt) ? (float)out[i] : fmax(out[i], 0);
    }
    free(other);
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVMorphParams *par = c->params;

    return verify_channels(c, job->dst, job->src, par->planes, 0, expect, NULL);
}

const Suite suite_morphology = {
    .choose = choose,
    .verify = verify,
    .examples = { "morphology%=open:size=5:shape=disk", "dilate%", "erode%=4" },
    .hungriest = &(LFVMorphParams){ LFV_MORPH_GRADIENT, "255", .iterations = 3, .planes = 15 },
};
