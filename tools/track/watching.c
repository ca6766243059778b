/*
 * Notes, frame by frame, what may be a reason for doubt.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/track/nearest.h"
#include "judging.h"

/* Outlines, by their mass over that of the objects in them, or of one. */
#define UNTRACKED_MASS 0.5
#define HAND_MASS      1.5
#define INTRUDER_MASS  4.0
#define MASS_MEMORY    1000 /* sightings */

#define SIZE_RANGE 3.0 /* the factor by which an object may differ from the usual area */
/* A jump is longer than so many bodies, and than so many of the step before it. */
#define JUMP_LENGTHS 2.0
#define JUMP_STEPS   4.0
/* For so many frames, an object's course carries it across another. After that, either may come out
 * as the other. */
#define LONG_OVERLAP 8

static Life *life_of(Judge *j, const Row *row)
{
    return by_id(&j->lives, row->id, sizeof(Life));
}

static void note(Judge *j, enum DoubtKind kind, const Sighting *s, LFVPoint at)
{
    doubt_note(&j->doubts[kind], &s->moment, at);
}

static int touches_border(const Judge *j, Rectangle box)
{
    const Rectangle roi = j->scene->roi;

    return box.x == roi.x || box.y == roi.y || box.x + box.w == roi.x + roi.w ||
           box.y + box.h == roi.y + roi.h;
}

static int is_too_large(const Judge *j, const Outline *o)
{
    const int is_hand = !o->nb_objects && touches_border(j, o->box);

    return j->nb_masses &&
           o->mass >
               (is_hand ? HAND_MASS : INTRUDER_MASS * FFMAX(o->nb_objects, 1)) * j->usual_mass;
}

static void watch_outlines(Judge *j, const Sighting *s)
{
    for (const Outline *o = s->outlines; o < s->outlines + s->nb_outlines; o++) {
        const int is_intruder = is_too_large(j, o);

        if (is_intruder)
            note(j, DOUBT_INTRUDER, s, o->at);
        else if (j->nb_masses && !o->nb_objects && o->mass > UNTRACKED_MASS * j->usual_mass)
            note(j, DOUBT_UNTRACKED, s, o->at);
        if (o->nb_objects == 1 && (!is_intruder || j->nb_masses < MASS_MEMORY / 100))
            j->usual_mass +=
                (o->mass - j->usual_mass) / (double)FFMIN(j->nb_masses + 1, MASS_MEMORY);
        j->nb_masses += o->nb_objects == 1;
    }
}

static int is_near_border(const Judge *j, LFVPoint at)
{
    const double reach = j->scene->settings.length + j->scene->settings.max_step / 2;
    const Rectangle roi = j->scene->roi;

    return at.x < roi.x + reach || at.y < roi.y + reach || at.x > roi.x + roi.w - reach ||
           at.y > roi.y + roi.h - reach;
}

static int lies_on_another(const Sighting *s, const Row *row, double width)
{
    for (const Row *other = s->rows; row->merged && other < s->rows + s->moment.nb_rows; other++)
        if (other != row && other->merged &&
            lfv_squared_distance(other->at, row->at) < width * width)
            return 1;
    return 0;
}

static void watch_animal(Judge *j, const Sighting *s, const Row *row, Life *life)
{
    const Settings *settings = &j->scene->settings;
    const double step = row->gap ? step_of(row) / row->gap : 0;

    if (life->nb_rows > 1 && step > JUMP_LENGTHS * settings->length &&
        step > JUMP_STEPS * life->last_step)
        note(j, DOUBT_JUMP, s, row->at);
    life->last_step = step;
    if (!row->merged && (row->area > SIZE_RANGE * settings->area ||
                         (row->area < settings->area / SIZE_RANGE && !is_near_border(j, row->at))))
        note(j, DOUBT_SIZE, s, row->at);
    if (!settings->count && !row->gap && row->frame && !is_near_border(j, row->at))
        note(j, DOUBT_FRAGMENTS, s, row->at);
    if (row->merged && row->area < 0.7 * settings->area)
        note(j, DOUBT_SHARED, s, row->at);
    life->overlapping = lies_on_another(s, row, 0.75 * settings->area / settings->length)
                            ? life->overlapping + 1
                            : 0;
    if (life->overlapping >= LONG_OVERLAP)
        note(j, DOUBT_OVERLAP, s, row->at);
}

static void live_on(Life *life, const Row *row)
{
    if (!life->nb_rows++) {
        life->first_frame = row->frame;
        life->least = life->most = row->at;
    }
    life->last_frame = row->frame;
    life->at = row->at;
    life->least = (LFVPoint){ fmin(life->least.x, row->at.x), fmin(life->least.y, row->at.y) };
    life->most = (LFVPoint){ fmax(life->most.x, row->at.x), fmax(life->most.y, row->at.y) };
}

static void watch_count(Judge *j, const Sighting *s)
{
    const Life *lives = j->lives.list;
    LFVPoint at = { NAN, NAN };

    if (s->moment.nb_rows >= judge_expected(j))
        return;
    for (int64_t id = 0; id < j->lives.count; id++)
        if (lives[id].nb_rows && lives[id].last_frame != s->moment.frame)
            at = lives[id].at;
    note(j, DOUBT_MISSING, s, at);
}

static void watch_pairs(Judge *j, const Sighting *s)
{
    const Row *end = s->rows + s->moment.nb_rows;

    for (const Row *a = s->rows; judge_expected(j) <= FEW_OBJECTS && a < end; a++) {
        for (const Row *b = s->rows; a->id < FEW_OBJECTS && b < end; b++) {
            const double step = fmin(step_of(a), step_of(b));
            const double squared = lfv_squared_distance(a->at, b->at);

            if (b->id >= a->id || step < 1)
                continue;
            j->pairs[a->id][b->id].travel += step;
            j->pairs[a->id][b->id].distance += step * sqrt(squared);
            j->pairs[a->id][b->id].squared_distance += step * squared;
        }
    }
}

void judge_watch(Judge *j, const Sighting *s)
{
    const int has_animals = !j->scene->settings.has_particles;

    if (!j->nb_frames++) {
        j->first = s->moment;
        j->first.picture = must(av_frame_clone(s->moment.picture));
    }
    if (s->is_unsteadied)
        note(j, DOUBT_UNSTEADIED, s, (LFVPoint){ NAN, NAN });
    j->nb_rows += s->moment.nb_rows;
    for (const Row *row = s->rows; row < s->rows + s->moment.nb_rows; row++) {
        Life *life = life_of(j, row);

        if (has_animals)
            watch_animal(j, s, row, life);
        live_on(life, row);
    }
    if (!has_animals)
        return;
    watch_outlines(j, s);
    watch_count(j, s);
    watch_pairs(j, s);
}
