/*
 * The parts of the tracker, each against trying everything.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/base/exact.h"
#include "vision/track/hungarian.h"
#include "vision/track/grid.h"
#include "tests.h"
#include "tools/random.h"

#define MOST   7
#define POINTS 300

/* best[s] is the greatest gain of the sources so far, using no more than the set s of targets. */
static double exhaustive(float gains[MOST][MOST], int nb_sources, int nb_targets)
{
    double best[1 << MOST] = { 0 };

    for (int i = 0; i < nb_sources; i++)
        for (int set = (1 << nb_targets) - 1; set; set--)
            for (int j = 0; j < nb_targets; j++)
                if (set >> j & 1)
                    best[set] = fmax(best[set], best[set ^ 1 << j] + gains[i][j]);
    return best[(1 << nb_targets) - 1];
}

int test_matching(void)
{
    uint64_t seed = 1;

    for (int n = 0; n < 5000; n++) {
        float gains[MOST][MOST] = { 0 };
        int match[MOST], used = 0, count = 0;
        LFVLinks links = { .end = (int[MOST]){ 0 }, .links = (LFVLink[MOST * MOST]){ { 0 } } };
        double gain = 0;

        links.nb_sources = lfv_random_in(&seed, 0, MOST);
        links.nb_targets = lfv_random_in(&seed, 0, MOST);
        for (int i = 0; i < links.nb_sources; links.end[i++] = count) {
            for (int j = 0; j < links.nb_targets; j++) {
                if (lfv_random_in(&seed, 0, n % 4))
                    continue;
                gains[i][j] = (float)lfv_random_in(&seed, 1, n % 3 ? 400 : 3) / 4;
                links.links[count++] = (LFVLink){ j, gains[i][j] };
            }
        }
        EXPECT(lfv_match(match, &links) >= 0, "no memory");
        for (int i = 0; i < links.nb_sources; i++) {
            if (match[i] < 0)
                continue;
            EXPECT(!(used >> match[i] & 1) && gains[i][match[i]] > 0, "case %d is no matching", n);
            used |= 1 << match[i];
            gain += gains[i][match[i]];
        }
        EXPECT(gain == exhaustive(gains, links.nb_sources, links.nb_targets),
               "case %d is not the best", n);
    }
    return 0;
}

static int ascending(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const double *)a, *(const double *)b);
}

/* Small sides make many points coincide. */
int test_nearest(void)
{
    uint64_t seed = 1;
    int nb_grids = 0;

    for (int n = 0; n < 3000; n++) {
        const int count = lfv_random_in(&seed, 0, POINTS), side = lfv_random_in(&seed, 0, 60);
        const int wanted = lfv_random_in(&seed, 1, LFV_MAX_NEIGHBOURS);
        const double reach = lfv_random_in(&seed, 0, 30);
        LFVPoint points[POINTS + 1];
        LFVIndexedPoint tree[POINTS + 1];
        double squared[POINTS];
        LFVNeighbours near;
        LFVSearch in_grid;
        LFVPointGrid grid;
        int within = 0;

        for (int i = 0; i <= count; i++) {
            points[i].x = lfv_random_in(&seed, 0, side);
            points[i].y = lfv_random_in(&seed, 0, side);
            tree[i] = (LFVIndexedPoint){ points[i], i };
        }
        for (int i = 0; i < count; i++) {
            squared[i] =
                pow(points[i].x - points[count].x, 2) + pow(points[i].y - points[count].y, 2);
            within += squared[i] <= reach * reach;
        }
        qsort(squared, count, sizeof(*squared), ascending);
        lfv_kd_build(tree, count);
        near = lfv_kd_nearest(tree, count, points[count], reach, wanted);
        EXPECT(near.count == FFMIN(within, wanted), "case %d has %d neighbours", n, near.count);
        for (int k = 0; k < near.count; k++)
            EXPECT(lfv_squared_distance(points[near.index[k]], points[count]) == squared[k],
                   "case %d: neighbour %d is not the nearest", n, k);
        EXPECT(lfv_point_grid_build(&grid, tree, count, reach) >= 0, "out of memory");
        lfv_search_begin(&in_grid, points[count], reach, wanted);
        if (grid.points)
            lfv_point_grid_search(&in_grid, &grid);
        else
            in_grid.found = near;
        nb_grids += grid.points && near.count;
        lfv_point_grid_free(&grid);
        EXPECT(in_grid.found.count == near.count &&
                   !memcmp(in_grid.found.index, near.index, near.count * sizeof(*near.index)),
               "case %d: the grid gives other neighbours", n);
    }
    EXPECT(nb_grids > 100, "only %d grids had neighbours to find", nb_grids);
    return 0;
}

int test_logarithm(void)
{
    for (int i = -3000; i < 3000; i++)
        EXPECT(fabs(lfv_log(exp(i / 100.0)) - i / 100.0) < 1e-9, "at e^%g", i / 100.0);
    return 0;
}
