/*
 * corners against eigenvalues in float64, and against a texture that is moved by a known shift.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/corners/corners.h"
#include "harness.h"

#define MOST_TRACKED 12

/* What the frame before has shown. */
static struct {
    LFVObject corners[MOST_TRACKED];
    int count;
    int64_t next_id;
    double shift[2];
} before;

static void move_scene(Case *c)
{
    c->moved[0][0] = c->moved[1][1] = 1;
    for (int axis = 0; axis < 2; axis++)
        c->moved[axis][2] += before.shift[axis] = 3 * lfv_random_real(&c->seed) - 1.5;
    c->is_blank = one_in(c, 8);
}

static void choose(Case *c)
{
    LFVCornersParams *par = c->params;

    memset(&before, 0, sizeof(before));
    shrink(c, 800);
    par->max_corners = pick(c, 1, one_in(c, 2) ? 20 : 600);
    par->quality = one_in(c, 4) ? 0.001 : lfv_random_real(&c->seed) / 2;
    par->min_distance = pick(c, 0, 24) / 2.0;
    c->nb_frames = 2;
    if ((par->track = one_in(c, 2))) {
        c->w = pick(c, 1, 90);
        c->h = pick(c, 1, 70);
        c->nb_frames = 3;
        c->move = one_in(c, 4) ? NULL : move_scene;
        par->max_corners = pick(c, 1, c->move ? MOST_TRACKED : 3);
        par->window = one_in(c, 8) ? LFV_MAX_CORNER_WINDOW : pick(c, 5, 21);
        par->levels = pick(c, 0, 3);
    }
    if (one_in(c, 2))
        choose_roi(c, &par->selection.roi);
}

/* Adds the products of the gradients of the pixel that stands for a place. */
static void add_products(const Case *c, double *sums, const Channel *gray, int x, int y)
{
    double gx = 0, gy = 0;

    x = walk_inside(x, c->w, LFV_BORDER_MIRROR);
    y = walk_inside(y, c->h, LFV_BORDER_MIRROR);
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            const double level = channel_at(gray, x + i, y + j, LFV_BORDER_MIRROR);

            gx += level * i * (2 - abs(j)) / 8;
            gy += level * j * (2 - abs(i)) / 8;
        }
    }
    sums[0] += gx * gx / 9;
    sums[1] += gx * gy / 9;
    sums[2] += gy * gy / 9;
}

/* Returns the strength of each pixel, and sets how far floats may be off. */
static double *find_strengths(const Case *c, const LFVImage *src, double *slack)
{
    double *gray = gray_values(c, src), *strengths = must(calloc(c->w * c->h, sizeof(*strengths)));

    *slack = 0;
    for (int i = 0; i < c->w * c->h; i++) {
        double s[3] = { 0 };

        for (int k = 0; k < 9; k++)
            add_products(c, s, &(Channel){ .w = c->w, .h = c->h, .in = gray }, i % c->w + k % 3 - 1,
                         i / c->w + k / 3 - 1);
        strengths[i] = (s[0] + s[2] - hypot(s[0] - s[2], 2 * s[1])) / 2;
        *slack = fmax(*slack, 1e-5 * (s[0] + s[2]));
    }
    free(gray);
    return strengths;
}

/* By how much a pixel is stronger than all its neighbours, and than the least that counts. */
static double lead_of(const Case *c, const double *strengths, double least, int x, int y)
{
    if (x < 1 || y < 1 || x > c->w - 2 || y > c->h - 2 ||
        !region_of(c, &((const LFVSelectionParams *)c->params)->roi, x, y))
        return -INFINITY;
    for (int k = 0; k < 9; k++)
        least = k == 4 ? least : fmax(least, strengths[(y + k / 3 - 1) * c->w + x + k % 3 - 1]);
    return strengths[y * c->w + x] - least;
}

/* Each new corner is a peak. Each peak that is left out is too weak, or too near a corner that is
 * no weaker. */
static int verify_new(const Case *c, const LFVResult *got, int nb_old, const double *strengths,
                      double slack)
{
    const LFVCornersParams *par = c->params;
    const LFVObject *const first = got->objects + nb_old, *const end =
                                                              got->objects + got->nb_objects;
    double least = 0;

    for (int i = 0; i < c->w * c->h; i++)
        if (region_of(c, &par->selection.roi, i % c->w, i / c->w))
            least = fmax(least, par->quality * strengths[i]);
    for (const LFVObject *o = first; o < end; o++) {
        EXPECT(o->id == (par->track ? before.next_id++ : o - first) &&
                   (o == first || o->score <= o[-1].score),
               "wrong id or order");
        EXPECT(lead_of(c, strengths, least, (int)o->x, (int)o->y) >= -slack &&
                   fabs(o->score - strengths[(int)(o->y * c->w + o->x)]) <= slack,
               "there is no corner of strength %g at %g,%g", o->score, o->x, o->y);
        for (const LFVObject *other = got->objects; other < o; other++)
            EXPECT(hypot(o->x - other->x, o->y - other->y) >= par->min_distance,
                   "two corners are too near");
    }
    for (int i = 0; i < c->w * c->h; i++) {
        const int x = i % c->w, y = i / c->w;
        int is_explained = lead_of(c, strengths, least, x, y) <= slack ||
                           (got->nb_objects == par->max_corners &&
                            (end == first || end[-1].score >= strengths[i] - slack));

        for (const LFVObject *o = got->objects; !is_explained && o < end; o++)
            is_explained = hypot(o->x - x, o->y - y) < fmax(par->min_distance, 0.1) &&
                           (o < first || o->score >= strengths[i] - slack);
        EXPECT(is_explained, "the corner at %d,%d is missing", x, y);
    }
    return 0;
}

/* A corner whose window is well inside the picture must be followed, unless there is nothing to
 * see. */
static int verify_old(const Case *c, const LFVResult *got, int *nb_old)
{
    const LFVCornersParams *par = c->params;
    const double reach = par->window / 2.0 + 3;

    for (const LFVObject *old = before.corners; old < before.corners + before.count; old++) {
        const LFVObject *o = &got->objects[*nb_old];
        const double x = old->x + before.shift[0], y = old->y + before.shift[1];
        const int is_kept = *nb_old < got->nb_objects && o->id == old->id;
        int is_easy = c->move && !c->is_blank && par->window >= 11 && fmin(x, y) > reach &&
                      x < c->w - reach && y < c->h - reach;

        for (int k = 0; k < 4; k++)
            is_easy &= !!region_of(c, &par->selection.roi, (int)x + k % 2, (int)y + k / 2);
        EXPECT(!is_easy || (is_kept && hypot(o->x - x, o->y - y) < 0.15),
               "the corner at %g,%g was not followed", old->x, old->y);
        EXPECT(!is_kept || (!c->is_blank && o->score == old->score), "a corner is kept wrongly");
        *nb_old += is_kept;
    }
    return 0;
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVResult *got = task->result;
    double slack, *strengths = find_strengths(c, job->src, &slack);
    int nb_old = 0;
    const int failed = verify_old(c, got, &nb_old) || verify_new(c, got, nb_old, strengths, slack);

    before.count = got->tracked ? got->nb_objects : 0;
    memcpy(before.corners, got->objects, before.count * sizeof(*before.corners));
    free(strengths);
    return failed;
}

const Suite suite_corners = {
    .choose = choose,
    .verify = verify,
    .examples = { "corners%=3:track=1:window=7" },
    .thinning = 1,
    .stateful = 1,
    .extra_frames = 4,
};
