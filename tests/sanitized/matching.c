/*
 * The tracker's assignment, against trying every one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/track/hungarian.h"
#include "vision/track/tracker.h"
#include "tests.h"
#include "tools/random.h"

#define MOST   7
#define REWARD 1e6 /* for a match: more than all distances together */
#define CROWD  10000

static double squared(LFVPoint a, LFVPoint b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* least[s] is the best cost of the points of a so far, using no more than the set s of b. */
static double exhaustive(const LFVPoint *a, int nb_a, const LFVPoint *b, int nb_b, double reach)
{
    double least[1 << MOST] = { 0 };

    for (int i = 0; i < nb_a; i++)
        for (int set = (1 << nb_b) - 1; set; set--)
            for (int j = 0; j < nb_b; j++)
                if (set >> j & 1 && squared(a[i], b[j]) <= reach * reach)
                    least[set] =
                        fmin(least[set], least[set ^ 1 << j] + squared(a[i], b[j]) - REWARD);
    return least[(1 << nb_b) - 1];
}

int test_matching(void)
{
    uint64_t seed = 1;

    for (int n = 0; n < 5000; n++) {
        int nb_a = lfv_random_in(&seed, 0, MOST), nb_b = lfv_random_in(&seed, 0, MOST), match[MOST],
            used = 0;
        double reach = lfv_random_in(&seed, 0, 30), cost = 0;
        LFVPoint points[2 * MOST], *a = points, *b = points + MOST;

        for (int i = 0; i < 2 * MOST; i++) {
            points[i].x = lfv_random_in(&seed, -80, 80) / 4.0;
            points[i].y = n % 2 ? lfv_random_in(&seed, -20, 20) : 0;
        }
        EXPECT(lfv_match(match, a, nb_a, b, nb_b, reach) >= 0, "no memory");
        for (int i = 0; i < nb_a; i++) {
            if (match[i] < 0)
                continue;
            EXPECT(!(used >> match[i] & 1) && squared(a[i], b[match[i]]) <= reach * reach,
                   "case %d is no matching", n);
            used |= 1 << match[i];
            cost += squared(a[i], b[match[i]]) - REWARD;
        }
        EXPECT(cost == exhaustive(a, nb_a, b, nb_b, reach), "case %d is not the best", n);
    }
    return 0;
}

/* A lattice in which each object has some twenty others within reach. */
int test_crowd(void)
{
    static LFVObject objects[CROWD];
    LFVResult result = { .w = 4000, .h = 4000, .objects = objects, .nb_objects = CROWD };
    LFVTracker tracker = { 0 };
    int kept = 1;

    for (int frame = 0; frame < 4; frame++) {
        for (int i = 0; i < CROWD; i++) {
            int row = i / 100;

            objects[i] =
                (LFVObject){ .x = i % 100 * 20 + frame * (i % 7 - 3), .y = row * 20 + frame };
        }
        kept &= lfv_tracker_update(&tracker, &(LFVTrackParams){ 50, 10 }, &result, frame) >= 0;
        for (int i = 0; i < CROWD; i++)
            kept &= objects[i].id == i;
    }
    lfv_tracker_reset(&tracker);
    EXPECT(kept, "an identity has changed");
    return 0;
}
