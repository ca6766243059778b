/*
 * The tracker, on objects whose true paths are known.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/track/tracker.h"
#include "tests.h"
#include "tools/random.h"

#define CROWD   10000
#define WALKERS 150
#define SIDE    520
#define SCENES  50
/*
 * Those of trackpy 0.7, with link(search_range=8, memory=3), on the same points of all scenes. Both
 * are near the best that can be done, so a few scenes go either way.
 */
#define TRACKPY_SWITCHES 5171

/* A lattice in which each object has some twenty others within reach. */
int test_crowd(void)
{
    static LFVObject objects[CROWD];
    const LFVTrackParams par = { .max_distance = 50, .max_gap = 10 };
    LFVResult result = { .w = 4000, .h = 4000, .objects = objects, .nb_objects = CROWD };
    LFVTracker tracker = { 0 };
    int kept = 1;

    for (int frame = 0; frame < 4; frame++) {
        for (int i = 0; i < CROWD; i++) {
            int row = i / 100;

            objects[i] =
                (LFVObject){ .x = i % 100 * 20 + frame * (i % 7 - 3), .y = row * 20 + frame };
        }
        kept &= lfv_tracker_update(&tracker, &par, &result, frame, frame / 25.0) >= 0;
        for (int i = 0; i < CROWD; i++)
            kept &= objects[i].id == i;
    }
    lfv_tracker_reset(&tracker);
    EXPECT(kept, "an identity has changed");
    return 0;
}

/* A Gaussian step of sigma 2, as a sum of uniform ones, which bounces off the walls. */
static double diffuse(uint64_t *seed, double at)
{
    for (int i = 0; i < 12; i++)
        at += 2 * lfv_random_real(seed) - 1;
    return SIDE - fabs(SIDE - fabs(at));
}

static int count_switches(uint64_t seed)
{
    const LFVTrackParams par = { .max_distance = 8, .max_gap = 3 };
    LFVObject objects[WALKERS] = { 0 };
    LFVResult result = { .w = SIDE, .h = SIDE, .objects = objects, .nb_objects = WALKERS };
    LFVTracker tracker = { 0 };
    int64_t ids[WALKERS];
    int switches = 0;

    for (int frame = 0; frame < 100; frame++) {
        for (int i = 0; i < WALKERS; i++) {
            objects[i].x = frame ? diffuse(&seed, objects[i].x) : SIDE * lfv_random_real(&seed);
            objects[i].y = frame ? diffuse(&seed, objects[i].y) : SIDE * lfv_random_real(&seed);
            ids[i] = objects[i].id;
        }
        if (lfv_tracker_update(&tracker, &par, &result, frame, frame / 25.0) < 0)
            abort();
        for (int i = 0; frame && i < WALKERS; i++)
            switches += objects[i].id != ids[i];
    }
    lfv_tracker_reset(&tracker);
    return switches;
}

int test_diffusion(void)
{
    int switches = 0;

    for (int seed = 1; seed <= SCENES; seed++)
        switches += count_switches(seed);
    EXPECT(switches <= TRACKPY_SWITCHES, "%d switches", switches);
    return 0;
}
