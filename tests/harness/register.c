/*
 * register against a texture that is moved by a known transform, and now and then is blank.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "vision/register/register.h"
#include "harness.h"

#define MAX_SIDE 320
#define LAST(c)  ((c)->numbers[0]) /* the transform of the frame before */

static uint16_t levels[MAX_SIDE * MAX_SIDE];

static double around(Case *c, double reach)
{
    return (2 * lfv_random_real(&c->seed) - 1) * reach;
}

static void move_scene(Case *c)
{
    const LFVRegisterParams *par = c->params;
    const int is_squat = c->w < 2 * c->h && c->h < 2 * c->w; /* else a turn leaves little in view */
    const double angle =
        par->model == LFV_MODEL_TRANSLATION ? 0 : around(c, is_squat && one_in(c, 2) ? 0.5 : 0.05);
    const double reach = par->max_shift ? par->max_shift : LFV_MIN(c->w, c->h) / 8.0;
    const double turn[2][2] = { { cos(angle), -sin(angle) }, { sin(angle), cos(angle) } };
    const double centre[] = { (c->w - 1) / 2.0, (c->h - 1) / 2.0 };

    for (int axis = 0; axis < 2; axis++) {
        double *row = c->moved[axis];

        for (int k = 0; k < 2; k++)
            row[k] = turn[axis][k] + (par->model == LFV_MODEL_AFFINE ? around(c, 0.02) : 0);
        row[2] = centre[axis] - row[0] * centre[0] - row[1] * centre[1] + around(c, reach);
    }
    c->is_blank = one_in(c, 5);
}

static void choose(Case *c)
{
    LFVRegisterParams *par = c->params;
    const int largest = one_in(c, 12) ? MAX_SIDE : 100, least = one_in(c, 4) ? 1 : 48;

    c->w = pick(c, least, largest);
    c->h = pick(c, least, largest);
    c->nb_frames = 2;
    c->move = move_scene;
    par->model = pick(c, 0, LFV_MODEL_AFFINE);
    par->max_shift = one_in(c, 2) ? 0 : pick(c, 1, 1 + LFV_MIN(c->w, c->h) / 6);
    par->interp = pick(c, 0, LFV_INTERP_LANCZOS);
    par->border = pick(c, 0, LFV_BORDER_ZERO);
    par->fraction_bits = pick(c, 0, 16 - c->fmt.depth);
    if (one_in(c, 4))
        choose_roi(c, &par->selection.roi);
    par->reference = (LFVGrayPlane){ levels, c->w, c->h };
    for (int y = 0; y < c->h; y++)
        for (int x = 0; x < c->w; x++)
            lfv_plane_row(&par->reference, y)[x] =
                lrint(scene_at(x, y) * (lfv_max_value(&c->fmt) << par->fraction_bits));
    LAST(c)[0] = LAST(c)[4] = 1;
}

/* The output is the frame under a warp of the same kind, whose own suite holds it to its formulas.
 */
static int verify_picture(Case *c, const LFVJob *job, const double *m)
{
    const LFVRegisterParams *par = c->params;
    const double determinant = m[0] * m[4] - m[1] * m[3];
    const LFVSetup setup = setup_of(c);
    char matrix[200];
    LFVTask *warp;
    LFVError err;
    Picture want;
    int nb_wrong = 0, nb_samples = 0;

    snprintf(matrix, sizeof(matrix), "%.17g %.17g %.17g %.17g %.17g %.17g", m[4] / determinant,
             -m[1] / determinant, (m[1] * m[5] - m[4] * m[2]) / determinant, -m[3] / determinant,
             m[0] / determinant, (m[3] * m[2] - m[0] * m[5]) / determinant);
    EXPECT(lfv_task_create(&warp, &lfv_op_warp,
                           &(LFVWarpParams){ matrix, .interp = par->interp, .border = par->border },
                           &setup, &err) >= 0,
           "%s", err.text);
    picture_alloc(c, &want, setup.in, 0, 0);
    lfv_task_run(warp, &(LFVJob){ { *job->src }, { want.image } });
    for (int p = 0; p < c->fmt.nb_planes; p++) {
        const LFVExtent e = lfv_extent(&c->fmt, p, c->w, c->h);

        for (int i = 0; i < e.w * e.h; i++, nb_samples++)
            nb_wrong += level_at(&c->fmt, job->dst, p, 0, i % e.w, i / e.w) !=
                        level_at(&c->fmt, &want.image, p, 0, i % e.w, i / e.w);
    }
    lfv_task_free(&warp);
    free(want.memory);
    /* Inverting the matrix twice may move a place across the limit of a rounding. */
    EXPECT(1000 * nb_wrong <= nb_samples, "%d samples are not those of warp", nb_wrong);
    return 0;
}

static int verify(Case *c, const LFVTask *task, const LFVJob *job)
{
    const LFVRoiParams *roi = &((const LFVRegisterParams *)c->params)->selection.roi;
    const LFVObject *o = task->result->objects;
    const double got[] = { o->moved.m11, o->moved.m12, o->moved.dx,
                           o->moved.m21, o->moved.m22, o->moved.dy };
    const int is_easy = LFV_MIN(c->w, c->h) >= 48 && !roi->x && !roi->y && !roi->w && !roi->h &&
                        !roi->points && !roi->labels && !roi->grid;

    EXPECT(c->is_blank ? !o->is_valid && o->score == 0
                       : !is_easy || (o->is_valid && o->score > 0.97),
           "found is %d, with the score %g", o->is_valid, o->score);
    for (int k = 0; is_easy && o->is_valid && k < 8; k++) {
        const double x = k & 2 ? c->w : 0, y = k & 4 ? c->h : 0, *want = c->moved[k % 2],
                     *row = got + k % 2 * 3;
        const double error = (row[0] - want[0]) * x + (row[1] - want[1]) * y + row[2] - want[2];

        EXPECT(fabs(error) < 0.1, "a corner is off by %g", error);
    }
    for (int k = 0; k < 6; k++) {
        EXPECT(o->is_valid || got[k] == LAST(c)[k], "the last transform is not kept");
        LAST(c)[k] = got[k];
    }
    return verify_picture(c, job, got);
}

const Suite suite_register = {
    .choose = choose,
    .verify = verify,
    .examples = { "register%", "register%=model=affine:interp=linear" },
    .thinning = 2,
    .stateful = 1,
};
