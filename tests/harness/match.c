/*
 * match against a score for each place, in float64.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/match/match.h"
#include "harness.h"

#define TOLERANCE 1e-6

static uint16_t levels[LFV_MAX_TEMPLATE * LFV_MAX_TEMPLATE];

static void choose(Case *c)
{
    LFVMatchParams *par = c->params;
    LFVGrayPlane *pattern = &par->pattern;
    const int is_large = one_in(c, 12), side = is_large ? LFV_MAX_TEMPLATE : one_in(c, 4) ? 40 : 9;
    const int highest = one_in(c, 4) ? 255 : lfv_max_value(&c->fmt), patch = pick(c, 1, 6);

    *pattern = (LFVGrayPlane){ levels, pick(c, 2, side), pick(c, 1, side) };
    if (is_large) {
        c->w = pick(c, 1, 20);
        c->h = pick(c, 1, 9);
    }
    shrink(c, 4.0 * pattern->w * pattern->h + 300);
    c->w = LFV_MIN(c->w + pattern->w - 1, LFV_MAX_SIDE);
    c->h = LFV_MIN(c->h + pattern->h - 1, LFV_MAX_SIDE);
    for (int y = 0; y < pattern->h; y++) {
        for (int x = 0; x < pattern->w; x++) {
            uint64_t place = c->seed + x / patch * 7919 + y / patch;

            lfv_plane_row(pattern, y)[x] = lfv_random_in(&place, 0, highest);
        }
    }
    levels[1] = levels[0] ^ 1;
    par->min_score = one_in(c, 2) ? 0 : lfv_random_real(&c->seed) / 2;
    par->max_matches = one_in(c, 3) ? 1 : pick(c, 1, one_in(c, 2) ? 9 : 3000);
    choose_roi(c, &par->selection.roi);
    /* The box must hold a place for the template's centre. */
    if (par->selection.roi.x || par->selection.roi.y) {
        const LFVRoiParams *roi = &par->selection.roi;

        if (roi->x >= c->w - pattern->w || roi->y >= c->h - pattern->h ||
            (roi->w && roi->x + roi->w < pattern->w) || (roi->h && roi->y + roi->h < pattern->h))
            par->selection.roi = (LFVRoiParams){ 0 };
    }
    if (par->selection.roi.w && par->selection.roi.w < pattern->w)
        par->selection.roi = (LFVRoiParams){ 0 };
    if (par->selection.roi.h && par->selection.roi.h < pattern->h)
        par->selection.roi = (LFVRoiParams){ 0 };
}

typedef struct Scores {
    double *at;
    int w, h;
} Scores;

/* The best score among the eight places around one. */
static double best_around(const Scores *s, int x, int y)
{
    double best = -1;

    for (int j = LFV_MAX(y - 1, 0); j <= LFV_MIN(y + 1, s->h - 1); j++)
        for (int i = LFV_MAX(x - 1, 0); i <= LFV_MIN(x + 1, s->w - 1); i++)
            best = i == x && j == y ? best : fmax(best, s->at[j * s->w + i]);
    return best;
}

static int are_near(const LFVGrayPlane *pattern, int dx, int dy, int more)
{
    return abs(dx) < fmax(pattern->w / 2.0, 4) + more && abs(dy) < fmax(pattern->h / 2.0, 4) + more;
}

static int verify_match(const Case *c, const Scores *s, const LFVResult *result, int index)
{
    const LFVMatchParams *par = c->params;
    const LFVObject *o = &result->objects[index];
    const int w = par->pattern.w, h = par->pattern.h,
              region = region_of(c, &par->selection.roi, o->x1 + w / 2, o->y1 + h / 2);

    EXPECT(o->x1 >= 0 && o->y1 >= 0 && o->x1 < s->w && o->y1 < s->h && o->x2 == o->x1 + w - 1 &&
               o->y2 == o->y1 + h - 1 && o->area == (uint64_t)w * h,
           "match %d has a wrong box", index);
    EXPECT(fabs(o->score - s->at[o->y1 * s->w + o->x1]) < TOLERANCE, "the score is %g, not %g",
           o->score, s->at[o->y1 * s->w + o->x1]);
    EXPECT(o->score + TOLERANCE > fmax(best_around(s, o->x1, o->y1), par->min_score),
           "match %d is no peak", index);
    EXPECT(fabs(o->x - (o->x1 + o->x2) / 2.0) <= 0.5 && fabs(o->y - (o->y1 + o->y2) / 2.0) <= 0.5,
           "match %d is off its peak", index);
    EXPECT(region && o->region == (result->has_regions ? region : 0), "match %d is in region %d",
           index, region);
    for (int i = 0; i < index; i++)
        EXPECT(result->objects[i].score >= o->score &&
                   !are_near(&par->pattern, result->objects[i].x1 - o->x1,
                             result->objects[i].y1 - o->y1, 0),
               "match %d should have given way to match %d", index, i);
    return 0;
}

/* A clear peak is a match, or has a better one near it or near its cell, or comes after a full
 * list. */
static int verify_place(const Case *c, const Scores *s, const LFVResult *result, int x, int y)
{
    const LFVMatchParams *par = c->params;
    const double score = s->at[y * s->w + x] - TOLERANCE;
    const int count = result->nb_objects;

    if (score <= fmax(best_around(s, x, y), par->min_score) ||
        !region_of(c, &par->selection.roi, x + par->pattern.w / 2, y + par->pattern.h / 2) ||
        (count == par->max_matches && result->objects[count - 1].score >= score))
        return 0;
    for (const LFVObject *o = result->objects; o < result->objects + count && o->score >= score;
         o++)
        if (are_near(&par->pattern, o->x1 - x, o->y1 - y, LFV_PEAK_CELL - 1))
            return 0;
    EXPECT(0, "the peak of %g at (%d, %d) is missing", score, x, y);
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVGrayPlane *pattern = &((const LFVMatchParams *)c->params)->pattern;
    double *picture = gray_values(c, job->src),
           *values = must(malloc(sizeof(*values) * pattern->w * pattern->h));
    Scores s = { must(calloc(c->w * c->h, sizeof(double))), c->w - pattern->w + 1,
                 c->h - pattern->h + 1 };
    int failed = 0;

    for (int y = 0; y < pattern->h; y++)
        for (int x = 0; x < pattern->w; x++)
            values[y * pattern->w + x] = lfv_plane_row(pattern, y)[x];
    for (int i = 0; i < s.w * s.h; i++)
        s.at[i] =
            score_at(c, picture, i % s.w, i / s.w, values, pattern->w, pattern->w, pattern->h);
    for (int i = 0; !failed && i < task->result->nb_objects; i++)
        failed = verify_match(c, &s, task->result, i);
    for (int i = 0; !failed && i < s.w * s.h; i++)
        failed = verify_place(c, &s, task->result, i % s.w, i / s.w);
    free(picture);
    free(values);
    free(s.at);
    return failed;
}

const Suite suite_match = {
    .choose = choose,
    .verify = verify,
    .examples = { "match%=x=1:y=1:w=5:h=4:max_matches=3:track=1" },
    .stateful = 1,
};
