/*
 * A grid of the points that are taken, and a binary heap.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <math.h>

#include "choice.h"

/* Smaller cells would take memory, and spare little. */
#define MIN_CELL 8

typedef struct LFVSpacedPoint {
    double x, y;
    int cell;
    int before_in_cell; ///< counts from 1
} LFVSpacedPoint;

void lfv_spacing_plan(LFVTask *task, LFVSpacing *s, int most)
{
    s->cell_w = LFV_MAX((int)ceil(s->reach_x), MIN_CELL);
    s->cell_h = LFV_MAX((int)ceil(s->reach_y), MIN_CELL);
    s->across = LFV_DIV_UP(task->in->w, s->cell_w);
    s->down = LFV_DIV_UP(task->in->h, s->cell_h);
    s->last_in_cell = lfv_task_alloc(task, (size_t)s->across * s->down, sizeof(*s->last_in_cell));
    s->points = lfv_task_alloc(task, most, sizeof(*s->points));
}

void lfv_spacing_clear(LFVSpacing *s)
{
    while (s->count)
        s->last_in_cell[s->points[--s->count].cell] = 0;
}

static int cell_has_near_point(const LFVSpacing *s, int cell, double x, double y)
{
    for (int i = s->last_in_cell[cell]; i; i = s->points[i - 1].before_in_cell) {
        const double dx = s->points[i - 1].x - x, dy = s->points[i - 1].y - y;

        if (s->is_round ? dx * dx + dy * dy < s->reach_x * s->reach_x
                        : fabs(dx) < s->reach_x && fabs(dy) < s->reach_y)
            return 1;
    }
    return 0;
}

void lfv_spacing_take(LFVSpacing *s, double x, double y)
{
    const int column = (int)x / s->cell_w, row = (int)y / s->cell_h,
              cell = row * s->across + column;

    assert(x > -1 && y > -1 && column < s->across && row < s->down);
    s->points[s->count] = (LFVSpacedPoint){ x, y, cell, s->last_in_cell[cell] };
    s->last_in_cell[cell] = ++s->count;
}

int lfv_spacing_try(LFVSpacing *s, double x, double y)
{
    const int column = (int)x / s->cell_w, row = (int)y / s->cell_h;

    for (int j = LFV_MAX(row - 1, 0); j <= LFV_MIN(row + 1, s->down - 1); j++)
        for (int i = LFV_MAX(column - 1, 0); i <= LFV_MIN(column + 1, s->across - 1); i++)
            if (cell_has_near_point(s, j * s->across + i, x, y))
                return 0;
    lfv_spacing_take(s, x, y);
    return 1;
}

static void sift_down(const LFVRanking *r, int at)
{
    const LFVRanked item = r->items[at];

    for (int child; (child = 2 * at + 1) < r->count; at = child) {
        child += child + 1 < r->count && r->items[child + 1].rank > r->items[child].rank;
        if (r->items[child].rank <= item.rank)
            break;
        r->items[at] = r->items[child];
    }
    r->items[at] = item;
}

void lfv_ranking_start(LFVRanking *r)
{
    for (int at = r->count / 2 - 1; at >= 0; at--)
        sift_down(r, at);
}

LFVRanked lfv_ranking_take(LFVRanking *r)
{
    const LFVRanked best = r->items[0];

    assert(r->count > 0);
    r->items[0] = r->items[--r->count];
    sift_down(r, 0);
    return best;
}
