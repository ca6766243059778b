/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random regions of interest, and a test of each pixel against their definition. */

#include <math.h>

#include "harness.h"

#define CORNERS(c) ((c)->numbers[1])

/* The first corner is a pixel of the rectangle, so that something is left to count. */
static void choose_polygon(Case *c, LFVRoiParams *par)
{
    char *text = c->text[1];

    c->counts[1] = 2 * pick(c, 3, 9);
    for (int i = 0; i < c->counts[1]; i++) {
        const int side = i % 2 ? c->h : c->w;

        if (i < 2)
            CORNERS(c)[i] = LFV_MAX(i ? par->y : par->x, 0);
        else if (one_in(c, 5))
            CORNERS(c)[i] = CORNERS(c)[i - 2];
        else
            CORNERS(c)[i] = pick(c, -9, side + 9) + (one_in(c, 3) ? pick(c, 0, 7) / 8.0 : 0);
        text += sprintf(text, "%.3f%c", CORNERS(c)[i], i % 2 ? '|' : ' ');
    }
    par->points = c->text[1];
}

static int width_of(const Case *c, const LFVRoiParams *par)
{
    return par->w ? par->w : c->w - par->x;
}

static int height_of(const Case *c, const LFVRoiParams *par)
{
    return par->h ? par->h : c->h - par->y;
}

static void choose_grid(Case *c, LFVRoiParams *par, int most)
{
    c->grid[0] = pick(c, 1, LFV_MIN(most, width_of(c, par)));
    c->grid[1] = pick(c, 1, LFV_MIN(most, height_of(c, par)));
    snprintf(c->grid_text, sizeof(c->grid_text), "%dx%d", c->grid[0], c->grid[1]);
    par->grid = c->grid_text;
}

/* Patches, of which several have the same number. */
static void choose_labels(Case *c, LFVRoiParams *par, int most)
{
    uint16_t *labels = c->state = must(calloc(c->w * c->h, sizeof(*labels)));
    const int patch = pick(c, 1, 40), count = pick(c, 1, most);

    for (int i = 0; i < c->w * c->h; i++) {
        uint64_t place = (uint64_t)(i % c->w / patch) * 7919 + i / c->w / patch;

        labels[i] = lfv_random_in(&place, 0, count) * (UINT16_MAX / count);
    }
    labels[LFV_MAX(par->y, 0) * c->w + LFV_MAX(par->x, 0)] = 7;
    par->labels = labels;
}

void choose_roi(Case *c, LFVRoiParams *par)
{
    par->shape = one_in(c, 3);
    if (one_in(c, 2)) {
        par->x = pick(c, -5, c->w - 1);
        par->y = pick(c, -5, c->h - 1);
        par->w = one_in(c, 4) ? 0 : pick(c, 6, c->w + 6);
        par->h = one_in(c, 4) ? 0 : pick(c, 6, c->h + 6);
    }
    if (!par->shape && one_in(c, 3))
        choose_polygon(c, par);
    if (one_in(c, 3))
        choose_grid(c, par, one_in(c, 4) ? 55 : 5);
    else if (!par->shape && one_in(c, 3))
        choose_labels(c, par, 30);
}

void choose_arenas(Case *c, LFVRoiParams *par)
{
    free(c->state);
    c->state = NULL;
    par->labels = NULL;
    par->grid = NULL;
    if (par->shape || one_in(c, 2))
        choose_grid(c, par, c->fmt.depth < 16 ? 9 : 3);
    else
        choose_labels(c, par, 7);
}

/* By a ray to the right. Eighths of a pixel are exact in double. */
static int is_in_polygon(const Case *c, int x, int y)
{
    int inside = 0;

    for (int i = 0; i < c->counts[1]; i += 2) {
        const double *a = CORNERS(c) + i, *b = CORNERS(c) + (i + 2) % c->counts[1];
        const double cross = (a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y);

        if (cross == 0 && (a[0] - x) * (b[0] - x) + (a[1] - y) * (b[1] - y) <= 0)
            return 1;
        inside ^= (a[1] > y) != (b[1] > y) && (cross > 0) == (b[1] > a[1]);
    }
    return inside;
}

static int is_in_shape(int shape, double x, double y, double w, double h)
{
    const double u = 2 * (x + 0.5) / w - 1, v = 2 * (y + 0.5) / h - 1;

    return shape ? u * u + v * v < 1 + 1e-14 : fabs(u) < 1 && fabs(v) < 1;
}

/* Returns the cell that holds *at, and makes *at and *side those of the cell. */
static int enter_cell(int *at, int *side, int cells)
{
    int cell = 0;

    while ((cell + 1) * *side / cells <= *at)
        cell++;
    *at -= cell * *side / cells;
    *side = (cell + 1) * *side / cells - cell * *side / cells;
    return cell;
}

int region_of(const Case *c, const LFVRoiParams *par, int x, int y)
{
    int u = x - par->x, v = y - par->y, w = width_of(c, par), h = height_of(c, par), number = 1;

    if (x < 0 || y < 0 || x >= c->w || y >= c->h || !is_in_shape(LFV_REGION_RECT, u, v, w, h) ||
        (par->points && !is_in_polygon(c, x, y)))
        return 0;
    if (par->grid)
        number += enter_cell(&u, &w, c->grid[0]) + c->grid[0] * enter_cell(&v, &h, c->grid[1]);
    if (par->labels)
        number = par->labels[y * c->w + x];
    return is_in_shape(par->shape, u, v, w, h) ? number : 0;
}
