/*
 * A k-d tree (Bentley, CACM 18(9), 1975) that is nothing but an order of the points: the median of
 * a range is its root, and the levels split on y and x in turn. Unlike a grid, it does not slow
 * down where the points crowd together.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "nearest.h"

#define LEAF 8 /* points that are quicker to scan than to split */

static double coordinate(LFVPoint p, int vertical)
{
    return vertical ? p.y : p.x;
}

/* Hoare's quickselect. */
static void place_median(LFVIndexedPoint *points, int count, int vertical)
{
    const int middle = count / 2;

    for (int low = 0, high = count - 1; low < high;) {
        const double pivot = coordinate(points[middle].at, vertical);
        int i = low, j = high;

        while (i <= j) {
            while (coordinate(points[i].at, vertical) < pivot)
                i++;
            while (coordinate(points[j].at, vertical) > pivot)
                j--;
            if (i <= j) {
                const LFVIndexedPoint kept = points[i];

                points[i++] = points[j];
                points[j--] = kept;
            }
        }
        low = j < middle ? i : low;
        high = i > middle ? j : high;
    }
}

static void build(LFVIndexedPoint *points, int count, int vertical)
{
    if (count <= LEAF)
        return;
    place_median(points, count, vertical);
    build(points, count / 2, !vertical);
    build(points + count / 2 + 1, (count - 1) / 2, !vertical);
}

void lfv_kd_build(LFVIndexedPoint *points, int count)
{
    build(points, count, 1);
}

static void search(LFVSearch *s, const LFVIndexedPoint *points, int count, int vertical)
{
    for (; count > LEAF; vertical = !vertical) {
        const LFVIndexedPoint *root = points + count / 2, *half[2] = { points, root + 1 };
        const double offset = coordinate(s->place, vertical) - coordinate(root->at, vertical);
        const int near = offset > 0;

        search(s, half[near], (count - near) / 2, !vertical);
        if (offset * offset > s->limit)
            return;
        lfv_search_consider(s, root);
        points = half[!near];
        count = (count - !near) / 2;
    }
    for (int i = 0; i < count; i++)
        lfv_search_consider(s, &points[i]);
}

void lfv_kd_search(LFVSearch *s, const LFVIndexedPoint *points, int count)
{
    search(s, points, count, 1);
}

LFVNeighbours lfv_kd_nearest(const LFVIndexedPoint *points, int count, LFVPoint place, double reach,
                             int wanted)
{
    LFVSearch s = { 0 };

    lfv_search_begin(&s, place, reach, wanted);
    lfv_kd_search(&s, points, count);
    return s.found;
}
