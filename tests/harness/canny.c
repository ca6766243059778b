/*
 * Canny, against its definition in float64, with a hysteresis that sweeps until nothing changes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/canny/canny.h"
#include "harness.h"

typedef struct Pixel {
    double dx, dy, magnitude;
    int is_candidate;
} Pixel;

static void choose(Case *c)
{
    LFVCannyParams *par = c->params;
    const int max_value = lfv_max_value(&c->fmt);

    par->low = one_in(c, 8) ? 0 : pick(c, 0, 4 * max_value) / 2.0;
    par->high = pick(c, 0, 10 * max_value) / 2.0;
    par->l2 = one_in(c, 2);
}

static Pixel gradient_of(const Case *c, const LFVImage *src, int x, int y)
{
    Pixel p = { 0 };

    for (int v = -1; v <= 1; v++) {
        for (int u = -1; u <= 1; u++) {
            const int gray = gray_at(c, src, walk_inside(x + u, c->w, LFV_BORDER_REPLICATE),
                                     walk_inside(y + v, c->h, LFV_BORDER_REPLICATE));

            p.dx += gray * u * (v ? 1 : 2);
            p.dy += gray * v * (u ? 1 : 2);
        }
    }
    p.magnitude = ((const LFVCannyParams *)c->params)->l2 ? sqrt(p.dx * p.dx + p.dy * p.dy)
                                                          : fabs(p.dx) + fabs(p.dy);
    return p;
}

static int is_inside(const Case *c, int x, int y)
{
    return x >= 0 && x < c->w && y >= 0 && y < c->h;
}

static double magnitude_at(const Case *c, const Pixel *pixels, int x, int y)
{
    return is_inside(c, x, y) ? pixels[y * c->w + x].magnitude : 0;
}

/* Along an axis, a tie goes to the earlier pixel. Along a diagonal, it goes to neither. */
static int is_maximum(const Case *c, const Pixel *pixels, int x, int y)
{
    const Pixel *p = &pixels[y * c->w + x];
    const double slope = fabs(p->dy / p->dx), shallow = 13573 / 32768.0;
    const int v = slope >= shallow, u = slope > shallow + 2 ? 0 : v && p->dx * p->dy < 0 ? -1 : 1;
    const double after = magnitude_at(c, pixels, x + u, y + v);

    return p->magnitude > magnitude_at(c, pixels, x - u, y - v) &&
           (u && v ? p->magnitude > after : p->magnitude >= after);
}

static int sweep(const Case *c, const Pixel *pixels, double *edges, int backwards)
{
    int changed = 0;

    for (int n = 0; n < c->w * c->h; n++) {
        const int i = backwards ? c->w * c->h - 1 - n : n;

        for (int k = 0; k < 9 && pixels[i].is_candidate && edges[i] == 0; k++) {
            const int x = i % c->w + k % 3 - 1, y = i / c->w + k / 3 - 1;

            edges[i] = is_inside(c, x, y) ? edges[y * c->w + x] : 0;
            changed |= edges[i] > 0;
        }
    }
    return changed;
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVCannyParams *par = c->params;
    const int count = c->w * c->h;
    Pixel *pixels = must(calloc(count, sizeof(*pixels)));
    double *edges = must(calloc(count, sizeof(*edges)));
    int failed;

    for (int i = 0; i < count; i++)
        pixels[i] = gradient_of(c, job->src, i % c->w, i / c->w);
    for (int i = 0; i < count; i++) {
        pixels[i].is_candidate = pixels[i].magnitude > fmin(par->low, par->high) &&
                                 is_maximum(c, pixels, i % c->w, i / c->w);
        if (pixels[i].is_candidate && pixels[i].magnitude > fmax(par->low, par->high))
            edges[i] = lfv_max_value(&c->fmt);
    }
    for (int backwards = 0; sweep(c, pixels, edges, backwards);)
        backwards = !backwards;
    failed = verify_channels(c, job->dst, job->src, LFV_COLOR_PLANES, 0, expect_gray, edges);
    free(pixels);
    free(edges);
    return failed;
}

const Suite suite_canny = {
    .choose = choose,
    .verify = verify,
    .examples = { "canny%" },
};
