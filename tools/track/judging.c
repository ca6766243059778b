/*
 * Decides which doubts are warranted, and says why and what would help.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "judging.h"
#include "text.h"

#define RAISE(j, kind, ...) ((j)->doubts[kind].why = text_of(__VA_ARGS__), (j)->nb_doubts++)

#define BRIEF 5 /* rows of a particle that may be noise */

static double percent(int64_t part, int64_t all)
{
    return 100.0 * (double)part / (double)FFMAX(all, 1);
}

static double range_of(const Life *life)
{
    return fmax(life->most.x - life->least.x, life->most.y - life->least.y);
}

static void point_at(Judge *j, enum DoubtKind kind, LFVPoint at)
{
    doubt_note(&j->doubts[kind], &j->first, at);
}

static void judge_scene(Judge *j)
{
    const Scene *scene = j->scene;

    if (scene->camera_moves)
        RAISE(j, DOUBT_CAMERA,
              "The camera or the stage moves. Its movement is in every position, and edges that "
              "shift may pass for objects. Use --start and --duration to take a part in which it "
              "is still, or try --drift on.");
    if (j->doubts[DOUBT_UNSTEADIED].nb_frames > 2)
        RAISE(j, DOUBT_UNSTEADIED,
              "The camera drifts, and in %" PRId64
              " frames that could not be corrected. Their positions may be off. "
              "Leave them out with --start and --duration.",
              j->doubts[DOUBT_UNSTEADIED].nb_frames);
    if (scene->lacks_wells)
        RAISE(j, DOUBT_WELLS,
              "It shows %d wells, unlike the other videos. Give them with --arenas.",
              scene->settings.nb_arenas);
    if (scene->is_near_noise)
        RAISE(j, DOUBT_NOISE,
              "The objects hardly stand out from the noise, so some may be missed and others may "
              "be noise. If the marked video is wrong, try --threshold.");
    if (scene->larger_length)
        RAISE(j, DOUBT_KINDS,
              "Two kinds of things move, and the smaller, which stands out more, is tracked. If "
              "that is right, leave the other out with --roi. If not, give --size %.0f.",
              scene->larger_length);
    else if (scene->smaller_length)
        RAISE(j, DOUBT_KINDS,
              "Smaller things move too, about %.0f pixels long, and are not tracked. If they are "
              "not wanted, give --count. If they are, give --size %.0f, and --count for all.",
              scene->smaller_length, scene->smaller_length);
    if (scene->nb_lookalikes) {
        point_at(j, DOUBT_LOOKALIKE, scene->lookalikes[0]);
        RAISE(j, DOUBT_LOOKALIKE,
              "Something at (%.0f, %.0f) looks like the objects but never moves, and is not "
              "tracked%s. If it is no animal, give --count. If it is, give --background with a "
              "picture of the empty scene, or none.",
              scene->lookalikes[0].x, scene->lookalikes[0].y,
              scene->nb_lookalikes > 1 ? "; nor are others like it" : "");
    }
}

/* An animal may be put in after the start, and taken out before the end. */
static void judge_absences(Judge *j)
{
    const int64_t expected = judge_expected(j) * j->nb_frames;
    const Life *lives = j->lives.list;
    int64_t in_gaps = 0, often_seen = 0;

    for (int64_t id = 0; id < j->lives.count; id++) {
        in_gaps += lives[id].nb_rows
                       ? lives[id].last_frame - lives[id].first_frame + 1 - lives[id].nb_rows
                       : 0;
        often_seen += percent(lives[id].nb_rows, j->nb_frames) >= 75;
    }
    if (percent(in_gaps, expected) > 3 || often_seen < judge_expected(j))
        RAISE(j, DOUBT_MISSING,
              "The count is unsteady: %.0f%% of the rows of %d %s are missing. If animals hide, or "
              "wells are empty, that is as it should be. Otherwise lower --threshold, or correct "
              "--count.",
              percent(expected - j->nb_rows, expected), judge_expected(j),
              judge_expected(j) > 1 ? "objects" : "object");
}

static void judge_surroundings(Judge *j)
{
    const Doubt *intruder = &j->doubts[DOUBT_INTRUDER], *untracked = &j->doubts[DOUBT_UNTRACKED];

    if (intruder->nb_frames > 2)
        RAISE(j, DOUBT_INTRUDER,
              "Something far larger than an object, such as a hand or a change of light, is in "
              "%" PRId64 " frames. Leave it out with --start, --duration or --roi.",
              intruder->nb_frames);
    if (percent(untracked->nb_frames, j->nb_frames) > 10)
        RAISE(
            j, DOUBT_UNTRACKED,
            "In %.0f%% of the frames, something as plain as an object is not tracked. If it is an "
            "animal, raise --count. If it is a reflection or a ghost, try --roi or --background.",
            percent(untracked->nb_frames, j->nb_frames));
}

/* In a well of its own, an animal that never moves is a finding. */
static void judge_ghosts(Judge *j)
{
    const Settings *s = &j->scene->settings;
    const Life *lives = j->lives.list, *still = NULL;
    double widest = 0;

    for (const Life *life = lives; life < lives + j->lives.count; life++) {
        widest = fmax(widest, range_of(life));
        if (percent(life->nb_rows, j->nb_frames) > 25 && range_of(life) < fmax(s->length / 20, 1))
            still = life;
    }
    if (!still || s->nb_arenas || widest < 2 * s->length)
        return;
    point_at(j, DOUBT_GHOST, still->at);
    RAISE(j, DOUBT_GHOST,
          "Id %d never moves, while others do. It may be a ghost: something that is missing from "
          "the background, or has been moved. Lower --count, or give --background.",
          (int)(still - lives));
}

static void judge_pairs(Judge *j)
{
    const Settings *s = &j->scene->settings;

    for (int a = 0; !s->nb_arenas && a < FEW_OBJECTS; a++) {
        for (int b = 0; b < a; b++) {
            const Pair *p = &j->pairs[a][b];
            const double mean = p->distance / p->travel,
                         variance = p->squared_distance / p->travel - mean * mean;

            if (p->travel > 2 * s->length && mean < 3 * s->length &&
                variance < 0.01 * mean * mean && !j->doubts[DOUBT_PIECES].why)
                RAISE(
                    j, DOUBT_PIECES,
                    "Ids %d and %d move as one. They may be two parts of one animal, or an animal "
                    "and its shadow. Give the length of the whole with --size, or lower --count.",
                    b, a);
        }
    }
}

static void judge_shapes(Judge *j)
{
    const Settings *s = &j->scene->settings;
    const Doubt *shared = &j->doubts[DOUBT_SHARED], *size = &j->doubts[DOUBT_SIZE];

    if (percent(shared->nb_frames, j->nb_frames) > 60 &&
        percent(shared->nb_events, j->nb_rows) > 150.0 / FFMAX(judge_expected(j), 2) && s->count)
        RAISE(j, DOUBT_SHARED,
              "In %.0f%% of the frames, a blob is shared among more objects than it has room for. "
              "They huddle, or there are fewer than %d: check --count.",
              percent(shared->nb_frames, j->nb_frames), s->count);
    if (percent(size->nb_events, j->nb_rows) > 15)
        RAISE(j, DOUBT_SIZE,
              "%.0f%% of the rows are far from the usual size. Objects may fall into pieces, or "
              "other things may be tracked too. Give --size, or another --threshold.",
              percent(size->nb_events, j->nb_rows));
}

/* An object that is alone in its arena cannot be taken for another, so only many jumps count. */
static void judge_identities(Judge *j)
{
    const Doubt *jump = &j->doubts[DOUBT_JUMP], *overlap = &j->doubts[DOUBT_OVERLAP],
                *births = &j->doubts[DOUBT_FRAGMENTS];
    const int is_alone = j->scene->settings.count == 1;

    if (percent(jump->nb_events, j->nb_rows) > (is_alone ? 0.5 : 0))
        RAISE(j, DOUBT_JUMP,
              "An id jumps %" PRId64
              " %s. It may have gone to something else, or frames may be missing. %s",
              jump->nb_events, jump->nb_events > 1 ? "times" : "time",
              is_alone ? "Try --roi, or another --threshold."
                       : "Correct wrong ids with --swap, or check --count.");
    if (overlap->nb_events)
        RAISE(j, DOUBT_OVERLAP,
              "Objects lie on top of each other for long enough to exchange their ids. Watch the "
              "marked video there, and correct any with --swap.");
    if (j->lives.count > 1 && percent(births->nb_events, j->lives.count) > 5)
        RAISE(j, DOUBT_FRAGMENTS,
              "The tracks are in fragments: %" PRId64 " of %" PRId64
              " ids begin in the middle of the picture. If the number of objects is fixed, give "
              "--count. If they are fast, raise --max-step.",
              births->nb_events, j->lives.count);
}

static void judge_particles(Judge *j)
{
    const Life *lives = j->lives.list;
    int64_t brief = 0;

    for (int64_t id = 0; id < j->lives.count; id++)
        brief += lives[id].nb_rows < FFMIN(BRIEF, j->nb_frames) ? lives[id].nb_rows : 0;
    if (percent(brief, j->nb_rows) > 25)
        RAISE(j, DOUBT_FRAGMENTS,
              "The tracks are in fragments: %.0f%% of the rows are of ids that last less than %d "
              "frames. If those are noise, raise --threshold. If the particles are fast, raise "
              "--max-step.",
              percent(brief, j->nb_rows), BRIEF);
}

void judge_conclude(Judge *j)
{
    judge_scene(j);
    if (j->scene->settings.has_particles) {
        judge_particles(j);
        return;
    }
    if (judge_expected(j))
        judge_absences(j);
    judge_surroundings(j);
    judge_ghosts(j);
    judge_pairs(j);
    judge_shapes(j);
    judge_identities(j);
}

int64_t judge_nb_ids(const Judge *j)
{
    int64_t count = 0;

    for (int64_t id = 0; id < j->lives.count; id++)
        count += ((const Life *)j->lives.list)[id].nb_rows > 0;
    return count;
}

void judge_free(Judge *j)
{
    doubts_free(j->doubts);
    by_id_free(&j->lives);
    av_frame_free(&j->first.picture);
}
