/*
 * The Hungarian method, in its form of shortest augmenting paths (Jonker and Volgenant, Computing
 * 38, 1987). Pairs come from a grid and are never stored, and a search ends at the first free
 * point, so the work follows the local crowding.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "vision/base/common.h"
#include "hungarian.h"

/* Whole units of 2^-20 square pixels: sums are exact, and no order of adding can matter. */
__extension__ typedef __int128 Cost;
#define COST_UNITS 1048576.0

/* Staying unmatched costs more than all matches together. */
#define UNMATCHED ((Cost)1 << 90)

#define MAX_GRID 256

/* One for each point of b; then one for each point of a, which stands for leaving it unmatched. */
typedef struct Target {
    Cost price, distance;
    int owner; ///< the point of a that has it, or -1
    int from;  ///< the point of a that the search came by
    int visit; ///< the last search that reached it, from 1
    int place; ///< in the heap; -1 once its distance is final
    int next;  ///< in its cell of the grid
} Target;

typedef struct Matcher {
    const LFVPoint *a, *b;
    int nb_b;
    double reach;
    Target *targets;
    int *match, *heap, *settled;
    int heap_size, visit;

    int *cells;
    int side;
    LFVPoint origin;
    double cell_size;
} Matcher;

static int cell_of(const Matcher *m, double offset)
{
    return (int)LFV_CLIP(floor(offset / m->cell_size), 0, m->side - 1);
}

static void fill_grid(Matcher *m)
{
    LFVPoint end = { -INFINITY, -INFINITY };

    m->origin = (LFVPoint){ INFINITY, INFINITY };
    for (int j = 0; j < m->nb_b; j++) {
        m->origin = (LFVPoint){ fmin(m->origin.x, m->b[j].x), fmin(m->origin.y, m->b[j].y) };
        end = (LFVPoint){ fmax(end.x, m->b[j].x), fmax(end.y, m->b[j].y) };
    }
    m->cell_size = fmax(fmax(end.x - m->origin.x, end.y - m->origin.y) / m->side, m->reach / 2 + 1);
    for (int i = 0; i < m->side * m->side; i++)
        m->cells[i] = -1;
    for (int j = m->nb_b - 1; j >= 0; j--) {
        int *cell = &m->cells[cell_of(m, m->b[j].y - m->origin.y) * m->side +
                              cell_of(m, m->b[j].x - m->origin.x)];

        m->targets[j].next = *cell;
        *cell = j;
    }
}

/* Of two equally near targets, a free one ends the search sooner. */
static int nearer(const Matcher *m, int i, int j)
{
    const Target *p = &m->targets[i], *q = &m->targets[j];

    return p->distance < q->distance || (p->distance == q->distance && p->owner < q->owner);
}

static void put(Matcher *m, int place, int j)
{
    m->heap[place] = j;
    m->targets[j].place = place;
}

static void offer(Matcher *m, int j, int from, Cost distance)
{
    Target *t = &m->targets[j];
    int place;

    distance += t->price;
    if (t->visit == m->visit && (t->place < 0 || distance >= t->distance))
        return;
    place = t->visit == m->visit ? t->place : m->heap_size++;
    t->visit = m->visit;
    t->distance = distance;
    t->from = from;
    for (; place && nearer(m, j, m->heap[(place - 1) / 2]); place = (place - 1) / 2)
        put(m, place, m->heap[(place - 1) / 2]);
    put(m, place, j);
}

static int take_nearest(Matcher *m)
{
    int nearest = m->heap[0], j = m->heap[--m->heap_size], place = 0;

    for (int child = 1; child < m->heap_size; child = 2 * place + 1) {
        child += child + 1 < m->heap_size && nearer(m, m->heap[child + 1], m->heap[child]);
        if (!nearer(m, m->heap[child], j))
            break;
        put(m, place, m->heap[child]);
        place = child;
    }
    put(m, place, j);
    m->targets[nearest].place = -1;
    return nearest;
}

static double squared_distance(const Matcher *m, int i, int j)
{
    double dx = m->a[i].x - m->b[j].x, dy = m->a[i].y - m->b[j].y;

    return dx * dx + dy * dy;
}

static Cost to_cost(double squared)
{
    return (int64_t)(squared * COST_UNITS);
}

static void offer_neighbours(Matcher *m, int i, Cost base)
{
    double x = m->a[i].x - m->origin.x, y = m->a[i].y - m->origin.y;
    int left = cell_of(m, x - m->reach), right = cell_of(m, x + m->reach);
    int bottom = cell_of(m, y + m->reach);

    for (int row = cell_of(m, y - m->reach); row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            for (int j = m->cells[row * m->side + column]; j >= 0; j = m->targets[j].next) {
                double squared = squared_distance(m, i, j);

                if (squared <= m->reach * m->reach)
                    offer(m, j, i, base + to_cost(squared));
            }
        }
    }
    offer(m, m->nb_b + i, i, base + UNMATCHED);
}

/* Dijkstra's search from a new point. The prices keep every step's cost from being negative. */
static void add_point(Matcher *m, int start)
{
    int nb_settled = 0, j;

    m->visit = start + 1;
    m->heap_size = 0;
    offer_neighbours(m, start, 0);
    while (m->targets[j = take_nearest(m)].owner >= 0) {
        const Target *t = &m->targets[j];

        m->settled[nb_settled++] = j;
        offer_neighbours(m, t->owner,
                         t->distance - t->price - to_cost(squared_distance(m, t->owner, j)));
    }
    for (int k = 0; k < nb_settled; k++) {
        Target *t = &m->targets[m->settled[k]];

        t->price += m->targets[j].distance - t->distance;
    }
    while (j >= 0) {
        int i = m->targets[j].from, released = m->match[i];

        m->targets[j].owner = i;
        m->match[i] = j;
        j = released;
    }
}

int lfv_match(int *match, const LFVPoint *a, int nb_a, const LFVPoint *b, int nb_b, double reach)
{
    Matcher m = { .a = a, .b = b, .nb_b = nb_b, .reach = reach, .match = match };
    int total = nb_a + nb_b, ret = -ENOMEM;

    for (int i = 0; i < nb_a; i++)
        match[i] = -1;
    if (nb_a < 1 || nb_b < 1)
        return 0;
    m.side = LFV_MIN((int)sqrt(nb_b) + 1, MAX_GRID);
    m.targets = calloc(total, sizeof(*m.targets));
    m.heap = calloc(2 * total + m.side * m.side, sizeof(*m.heap));
    if (m.targets && m.heap) {
        m.settled = m.heap + total;
        m.cells = m.settled + total;
        for (int j = 0; j < total; j++)
            m.targets[j].owner = -1;
        fill_grid(&m);
        for (int i = 0; i < nb_a; i++)
            add_point(&m, i);
        for (int i = 0; i < nb_a; i++)
            if (match[i] >= nb_b)
                match[i] = -1;
        ret = 0;
    }
    free(m.targets);
    free(m.heap);
    return ret;
}
