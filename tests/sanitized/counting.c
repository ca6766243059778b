/*
 * A known number of objects, from pictures to ids.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/blobs/blobs.h"
#include "vision/track/nearest.h"
#include "vision/track/tracker.h"
#include "tests.h"
#include "tools/formats.h"
#include "tools/random.h"

#define SIDE     256
#define SWIMMERS 10
#define FRAMES   400
#define SCENES   3
#define ALONG    12.0 /* semi-axes */
#define ACROSS   4.0

typedef struct Swimmer {
    LFVPoint at;
    double heading, speed;
    int64_t id; ///< that it had when it was last on its own, or -1
} Swimmer;

static uint8_t picture[SIDE][SIDE];

static LFVTask *create_blobs(int side)
{
    const LFVBlobsParams par = { .connectivity = 8, .max_blobs = 1024, .lists_runs = 1 };
    const LFVSetup setup = { .in = { { .fmt = *lfv_format_find("gray"), .w = side, .h = side } } };
    LFVTask *task = NULL;
    LFVError err;

    lfv_task_create(&task, &lfv_op_blobs, &par, &setup, &err);
    return must(task);
}

static LFVResult find_blobs(LFVTask *task)
{
    const LFVJob job = {
        .src = { { .data = { picture[0] }, .pitch = { SIDE }, .w = task->in->w, .h = task->in->h } }
    };

    lfv_task_run(task, &job);
    return *task->result;
}

/* It wanders, and turns gently away from the walls. */
static void swim(Swimmer *s, uint64_t *seed)
{
    const double dx = SIDE / 2.0 - s->at.x, dy = SIDE / 2.0 - s->at.y;

    s->heading += 0.3 * (lfv_random_real(seed) - 0.5);
    if (hypot(dx, dy) > 0.35 * SIDE)
        s->heading += copysign(0.15, remainder(atan2(dy, dx) - s->heading, 2 * M_PI));
    s->at.x += s->speed * cos(s->heading);
    s->at.y += s->speed * sin(s->heading);
}

static void draw(const Swimmer *s)
{
    const double cosine = cos(s->heading), sine = sin(s->heading);

    for (int y = (int)fmax(s->at.y - ALONG, 0); y < fmin(s->at.y + ALONG, SIDE); y++) {
        for (int x = (int)fmax(s->at.x - ALONG, 0); x < fmin(s->at.x + ALONG, SIDE); x++) {
            const double u = ((x - s->at.x) * cosine + (y - s->at.y) * sine) / ALONG;
            const double v = ((y - s->at.y) * cosine - (x - s->at.x) * sine) / ACROSS;

            picture[y][x] |= u * u + v * v <= 1 ? 255 : 0;
        }
    }
}

/* Returns whether it has another id, now that it is on its own. */
static int has_switched(Swimmer *s, const LFVResult *result, double *error)
{
    const LFVObject *nearest = result->objects;
    const int64_t before = s->id;
    double least = INFINITY;

    for (const LFVObject *o = nearest; o < result->objects + result->nb_objects; o++) {
        const double distance = hypot(o->x - s->at.x, o->y - s->at.y);

        nearest = distance < least ? o : nearest;
        least = fmin(distance, least);
    }
    *error += least / (SWIMMERS * FRAMES);
    if (!nearest->merged)
        s->id = nearest->id;
    return before >= 0 && s->id != before;
}

static int follow_scene(LFVTask *task, LFVTracker *tracker, uint64_t seed)
{
    const LFVTrackParams par = { .max_distance = 50, .max_gap = 10, .count = SWIMMERS };
    Swimmer swimmers[SWIMMERS];
    int switches = 0, merged = 0;
    double error = 0;

    for (Swimmer *s = swimmers; s < swimmers + SWIMMERS; s++) {
        s->at.x = SIDE * (0.2 + 0.6 * lfv_random_real(&seed));
        s->at.y = SIDE * (0.2 + 0.6 * lfv_random_real(&seed));
        s->heading = 2 * M_PI * lfv_random_real(&seed);
        s->speed = 1.5 + 1.5 * lfv_random_real(&seed);
        s->id = -1;
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        LFVResult result;

        memset(picture, 0, sizeof(picture));
        for (int i = 0; i < SWIMMERS; i++) {
            swim(&swimmers[i], &seed);
            draw(&swimmers[i]);
        }
        result = find_blobs(task);
        merged += SWIMMERS - result.nb_objects;
        EXPECT(lfv_tracker_update(tracker, &par, &result, frame, frame / 25.0) >= 0, "no memory");
        for (int i = 0; i < SWIMMERS; i++)
            switches += has_switched(&swimmers[i], &result, &error);
    }
    EXPECT(merged > FRAMES / 2, "the ellipses hardly meet");
    EXPECT(tracker->next_id == SWIMMERS && switches <= 4 && error < 0.3,
           "%d switches, and a mean error of %.2f px", switches, error);
    return 0;
}

int test_swimming_ellipses(void)
{
    LFVTask *task = create_blobs(SIDE);
    LFVTracker tracker = { 0 };
    int failed = 0;

    for (int seed = 1; seed <= SCENES; seed++) {
        failed |= follow_scene(task, &tracker, seed);
        lfv_tracker_reset(&tracker);
    }
    lfv_task_free(&task);
    return failed;
}

static int check_shares(const LFVResult *got, const LFVResult *twin, const LFVResult *blobs,
                        int count)
{
    uint64_t area = 0;

    EXPECT(got->nb_objects == twin->nb_objects && got->nb_objects <= count, "wrong number");
    for (int i = 0; i < got->nb_objects; i++) {
        const LFVObject *o = &got->objects[i], *same = &twin->objects[i];

        EXPECT(o->id == same->id && o->area == same->area && o->x == same->x && o->y == same->y,
               "the order of the runs matters");
        EXPECT(o->area && o->id < count && (!i || o->id > o[-1].id), "wrong id");
        EXPECT(o->x1 <= o->x && o->x <= o->x2 && o->y1 <= o->y && o->y <= o->y2, "wrong box");
        area += o->area;
    }
    for (int i = 0; i < blobs->nb_objects; i++)
        area -= blobs->objects[i].area;
    EXPECT((int64_t)area <= 0, "pixels were handed out twice");
    return 0;
}

/* Anything from an empty picture to a full one, which no body fits. */
int test_sharing_noise(void)
{
    enum {
        SMALL = 24
    };
    LFVTask *task = create_blobs(SMALL);
    LFVTracker trackers[2] = { 0 };
    LFVTrackParams par = { .max_distance = 9, .max_gap = 2 };
    uint64_t seed = 1;
    int failed = 0;

    for (int frame = 0; frame < 600 && !failed; frame++) {
        const int density = lfv_random_in(&seed, 0, 10);
        LFVResult blobs, forwards, backwards;
        LFVRun reversed[SMALL * SMALL];

        if (frame % 20 == 0) {
            par.count = lfv_random_in(&seed, 1, frame % 100 ? 40 : LFV_MAX_COUNT);
            lfv_tracker_reset(&trackers[0]);
            lfv_tracker_reset(&trackers[1]);
        }
        for (int i = 0; i < SMALL * SMALL; i++)
            picture[i / SMALL][i % SMALL] = lfv_random_in(&seed, 0, 9) < density ? 255 : 0;
        blobs = forwards = backwards = find_blobs(task);
        for (int i = 0; i < blobs.nb_runs; i++)
            reversed[i] = blobs.runs[blobs.nb_runs - 1 - i];
        backwards.runs = reversed;
        failed = lfv_tracker_update(&trackers[0], &par, &forwards, frame, NAN) < 0 ||
                 lfv_tracker_update(&trackers[1], &par, &backwards, frame, NAN) < 0 ||
                 check_shares(&forwards, &backwards, &blobs, par.count);
    }
    lfv_tracker_reset(&trackers[0]);
    lfv_tracker_reset(&trackers[1]);
    lfv_task_free(&task);
    return failed;
}
