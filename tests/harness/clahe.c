/*
 * clahe against a table for each tile of the mirrored picture, in float64.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/clahe/clahe.h"
#include "harness.h"

static void choose(Case *c)
{
    LFVClaheParams *par = c->params;
    const int most = c->fmt.depth > 12 ? 2 : one_in(c, 4) ? 9 : 3;

    shrink(c, 200);
    for (int axis = 0; axis < 2; axis++)
        c->grid[axis] = pick(c, 1, most);
    if (one_in(c, 3) && c->w >= c->grid[0] && c->h >= c->grid[1]) {
        c->w -= c->w % c->grid[0];
        c->h -= c->h % c->grid[1];
    }
    snprintf(c->grid_text, sizeof(c->grid_text), "%dx%d", c->grid[0], c->grid[1]);
    par->tiles = c->grid_text;
    par->clip = one_in(c, 4) ? 0 : pick(c, 1, one_in(c, 2) ? 40 : 4000) / 4.0;
    c->nb_frames = 2;
}

static void make_table(const Case *c, double *table, const double *gray, const int *side, int tile)
{
    const double clip = ((const LFVClaheParams *)c->params)->clip;
    const int levels = 1 << c->fmt.depth, area = side[0] * side[1];
    const double limit = clip > 0 ? fmax(floor(clip * area / levels), 1) : area;
    double sum = 0;
    int clipped = 0;

    for (int i = 0; i < area; i++) {
        const int x =
            walk_inside(tile % c->grid[0] * side[0] + i % side[0], c->w, LFV_BORDER_MIRROR);
        const int y =
            walk_inside(tile / c->grid[0] * side[1] + i / side[0], c->h, LFV_BORDER_MIRROR);
        double *bin = &table[(int)gray[y * c->w + x]];

        if (*bin < limit)
            (*bin)++;
        else
            clipped++;
    }
    for (int i = 0; i < clipped % levels; i++)
        table[i * (levels / (clipped % levels))]++;
    for (int level = 0; level < levels; level++) {
        sum += table[level] + floor((double)clipped / levels);
        table[level] = sum * (levels - 1) / area;
    }
}

/* arg has how much each pixel's gray value changes. */
static void expect_change(Case *c, const Channel *ch, double *out, const void *arg)
{
    for (int i = 0; i < ch->w * ch->h; i++)
        out[i] = fmin(fmax(ch->in[i] + ((const double *)arg)[i], 0), lfv_max_value(&c->fmt));
}

/* The tables are rounded, and then their blend. Its weights are floats. */
static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const int has_rest = c->w % c->grid[0] || c->h % c->grid[1], nb_tiles = c->grid[0] * c->grid[1];
    const int side[] = { c->w / c->grid[0] + has_rest, c->h / c->grid[1] + has_rest };
    double *gray = gray_values(c, job->src),
           *tables = must(calloc(nb_tiles << c->fmt.depth, sizeof(*tables)));
    int failed;

    for (int tile = 0; tile < nb_tiles; tile++)
        make_table(c, tables + (tile << c->fmt.depth), gray, side, tile);
    for (int i = 0; i < c->w * c->h; i++) {
        const int column = i % c->w, row = i / c->w;
        const double x = (double)column / side[0] - 0.5, y = (double)row / side[1] - 0.5;
        double blend = 0;

        for (int k = 0; k < 4; k++) {
            const int u = (int)floor(x) + k % 2, v = (int)floor(y) + k / 2;
            const int tile =
                LFV_CLIP(v, 0, c->grid[1] - 1) * c->grid[0] + LFV_CLIP(u, 0, c->grid[0] - 1);

            blend += (1 - fabs(x - u)) * (1 - fabs(y - v)) *
                     tables[(tile << c->fmt.depth) + (int)gray[i]];
        }
        gray[i] = blend - gray[i];
    }
    failed = verify_channels(c, job->dst, job->src, c->fmt.rgb ? 7 : 1,
                             1 + 1e-6 * lfv_max_value(&c->fmt), expect_change, gray);
    free(gray);
    free(tables);
    return failed;
}

const Suite suite_clahe = {
    .choose = choose,
    .verify = verify,
    .examples = { "clahe%=tiles=2x2" },
    .thinning = 1,
};
