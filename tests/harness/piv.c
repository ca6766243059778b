/*
 * piv against a texture that is moved by a known shift. A single pass is also held to a score for
 * each place, in float64, on any content.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/piv/piv.h"
#include "harness.h"

#define MAX_PIXELS 30000

/* The frame before, and the step from that. */
static double earlier[MAX_PIXELS];
#define STEP(c)  ((c)->numbers[0])
#define FRAME(c) ((c)->counts[0])

static void shift_scene(Case *c)
{
    const int reach = ((const LFVPivParams *)c->params)->max_shift;

    c->moved[0][0] = c->moved[1][1] = 1;
    for (int axis = 0; axis < 2; axis++)
        c->moved[axis][2] += STEP(c)[axis] =
            (2 * lfv_random_real(&c->seed) - 1) * LFV_MIN(reach, 4);
}

static void choose(Case *c)
{
    LFVPivParams *par = c->params;

    par->window = one_in(c, 10) ? pick(c, 8, LFV_MAX_WINDOW) : pick(c, 8, 24);
    par->overlap = one_in(c, 2) ? 0.5 : 0.7 * lfv_random_real(&c->seed);
    par->passes = one_in(c, 3) ? 1 : pick(c, 2, one_in(c, 5) ? LFV_MAX_PASSES : 3);
    par->max_shift = pick(c, 1, one_in(c, 8) ? 20 : 6);
    par->pairs = one_in(c, 4);
    c->w = par->window + pick(c, -2, par->window > 24 ? 30 : 60);
    c->h = par->window + pick(c, -2, 30);
    c->nb_frames = pick(c, 2, 3) + par->pairs;
    if (one_in(c, 2))
        choose_roi(c, &par->selection.roi);
    if (par->passes > 1 || one_in(c, 2))
        c->move = shift_scene;
}

static int verify_scores(const Case *c, const double *later, const LFVObject *o, int left, int top)
{
    const LFVPivParams *par = c->params;
    const int reach = par->max_shift + 1, side = par->window;
    double best = 0, nearest = -1;

    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            const double score = score_at(c, later, left + dx, top + dy,
                                          earlier + top * c->w + left, c->w, side, side);

            best = fmax(best, score);
            if (fabs(dx - o->moved.dx) <= 0.5 && fabs(dy - o->moved.dy) <= 0.5)
                nearest = fmax(nearest, score);
        }
    }
    EXPECT(fabs(o->score - best) < 1e-6 &&
               (o->score > 0 ? nearest > best - 1e-6 : isnan(o->moved.dx) && !o->is_valid),
           "the window at (%d, %d) has the score %g, not %g", left, top, o->score, best);
    return 0;
}

static int verify_vectors(const Case *c, const LFVTask *task, const double *later)
{
    const LFVPivParams *par = c->params;
    const LFVRoi *box = task->result->roi;
    const int side = par->window, step = LFV_MAX((int)lrint(side * (1 - par->overlap)), 1);
    const LFVObject *o = task->result->objects;
    int inner = 0, right = 0;

    for (int top = box->y; top + side <= box->y + box->h; top += step) {
        for (int left = box->x; left + side <= box->x + box->w; left += step) {
            const int region = region_of(c, &par->selection.roi, left + side / 2, top + side / 2);
            const int stays =
                left >= 7 && top >= 7 && left + side + 7 <= c->w && top + side + 7 <= c->h;

            if (!region)
                continue;
            EXPECT(o < task->result->objects + task->result->nb_objects &&
                       o->x == left + (side - 1) / 2.0 && o->y == top + (side - 1) / 2.0 &&
                       o->region == (task->result->has_regions ? region : 0),
                   "the window at (%d, %d) is missing", left, top);
            if (par->passes == 1 && verify_scores(c, later, o, left, top))
                return 1;
            inner += stays;
            right += stays && o->is_valid &&
                     hypot(o->moved.dx - STEP(c)[0], o->moved.dy - STEP(c)[1]) <
                         (par->passes > 1 ? 0.15 : 0.4);
            o++;
        }
    }
    EXPECT(o == task->result->objects + task->result->nb_objects, "there are too many vectors");
    EXPECT(!c->move || side < 12 || 10 * right >= 9 * inner - 9, "only %d of %d vectors are right",
           right, inner);
    return 0;
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const int frame = FRAME(c)++,
              is_later = ((const LFVPivParams *)c->params)->pairs ? frame % 2 : frame > 0;
    double *later;
    int failed;

    EXPECT(c->w * c->h <= MAX_PIXELS && (is_later || !task->result->nb_objects),
           "frame %d has vectors", frame);
    later = gray_values(c, job->src);
    failed = is_later && verify_vectors(c, task, later);
    memcpy(earlier, later, sizeof(*later) * c->w * c->h);
    free(later);
    return failed;
}

const Suite suite_piv = {
    .choose = choose,
    .verify = verify,
    .examples = { "piv%=8:passes=2:max_shift=2" },
    .stateful = 1,
    .extra_frames = 13,
};
