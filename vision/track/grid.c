/*
 * A cell is a little more than twice the reach wide, so all that is within reach of a place lies in
 * two by two cells. Cells are hashed into buckets, so the memory goes by the points and not by the
 * picture. Neighbours in a row get neighbouring buckets, whose points are one range.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "grid.h"

#define BUCKETS_A_POINT 4
#define MIN_ROW         4
/* With more points in a bucket, the tree is quicker. */
#define CROWD 12
/*
 * Farther than any point, and near enough that adding it rounds away less than the margin of the
 * cells.
 */
#define FAR 0x1p40

static uint64_t cell_of(const LFVPointGrid *grid, double coordinate)
{
    const double near = coordinate > -FAR ? LFV_MIN(coordinate, FAR) : -FAR;

    return (uint64_t)(int64_t)((near + FAR) * grid->cells_a_pixel);
}

static unsigned bucket_of(const LFVPointGrid *grid, double x, double y)
{
    return (unsigned)(cell_of(grid, x) + cell_of(grid, y) * grid->row) & grid->mask;
}

/* Leaves the end of each bucket in its start, and returns the most points that one has. */
static int count_points(const LFVPointGrid *grid, const LFVIndexedPoint *points, int count)
{
    int most = 0;

    for (int i = 0; i < count; i++) {
        const int sharing = ++grid->starts[bucket_of(grid, points[i].at.x, points[i].at.y)];

        most = LFV_MAX(most, sharing);
    }
    for (unsigned bucket = 0; bucket <= grid->mask; bucket++)
        grid->starts[bucket + 1] += grid->starts[bucket];
    return most;
}

int lfv_point_grid_build(LFVPointGrid *grid, const LFVIndexedPoint *points, int count, double reach)
{
    unsigned side = MIN_ROW;

    while (side * side < BUCKETS_A_POINT * (unsigned)count)
        side *= 2;
    /* An odd row keeps the cells of one column apart. */
    *grid = (LFVPointGrid){ .starts = calloc(side * side + 1, sizeof(*grid->starts)),
                            .mask = side * side - 1,
                            .row = side + 1,
                            .reach = reach,
                            .cells_a_pixel = 1 / (2 * reach + 1) };
    if (!grid->starts)
        return -ENOMEM;
    if (count_points(grid, points, count) > CROWD)
        return 0;
    if (!(grid->points = malloc((count + 1) * sizeof(*points))))
        return -ENOMEM;
    for (int i = 0; i < count; i++)
        grid->points[--grid->starts[bucket_of(grid, points[i].at.x, points[i].at.y)]] = points[i];
    return 0;
}

static inline void search_buckets(LFVSearch *search, const LFVPointGrid *grid, unsigned first,
                                  unsigned end)
{
    for (int i = grid->starts[first]; i < grid->starts[end]; i++)
        lfv_search_consider(search, &grid->points[i]);
}

void lfv_point_grid_search(LFVSearch *search, const LFVPointGrid *grid)
{
    const double margin = grid->reach + 0.25;
    const unsigned corner = bucket_of(grid, search->place.x - margin, search->place.y - margin);

    assert(grid->points);
    for (unsigned down = 0; down < 2; down++) {
        const unsigned first = (corner + down * grid->row) & grid->mask;

        search_buckets(search, grid, first, LFV_MIN(first + 2, grid->mask + 1));
        if (first == grid->mask)
            search_buckets(search, grid, 0, 1);
    }
}

void lfv_point_grid_free(LFVPointGrid *grid)
{
    free(grid->points);
    free(grid->starts);
    *grid = (LFVPointGrid){ 0 };
}
