/*
 * Plans a warp. Each plane's map goes backwards through the steps:
 *
 *     output sample -> its pixel -> inverse of the matrix -> distortion -> source sample
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>

#include "vision/base/exact.h"
#include "vision/base/parse.h"
#include "warp.h"

typedef struct Matrix {
    double at[3][3];
} Matrix;

/* Along one axis, a becomes gain * a + offset. */
typedef struct Line {
    double gain, offset;
} Line;

static Matrix scaling(const Line *axes)
{
    return (Matrix){
        { { axes[0].gain, 0, axes[0].offset }, { 0, axes[1].gain, axes[1].offset }, { 0, 0, 1 } }
    };
}

static Matrix product(Matrix a, Matrix b)
{
    Matrix m = { 0 };

    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            m.at[i / 3][i % 3] += a.at[i / 3][k] * b.at[k][i % 3];
    return m;
}

/* By cofactors. It fails if the determinant is lost in their rounding. */
static int invert(Matrix *inverse, Matrix m)
{
    double determinant = 0, magnitude = 0;

    for (int i = 0; i < 9; i++) {
        const double *next = m.at[(i / 3 + 1) % 3], *last = m.at[(i / 3 + 2) % 3];
        const double plus = next[(i + 1) % 3] * last[(i + 2) % 3],
                     minus = next[(i + 2) % 3] * last[(i + 1) % 3];

        inverse->at[i % 3][i / 3] = plus - minus;
        if (i / 3 == 2) {
            determinant += m.at[2][i % 3] * (plus - minus);
            magnitude += fabs(m.at[2][i % 3]) * (fabs(plus) + fabs(minus));
        }
    }
    if (!(fabs(determinant) > 1e-14 * magnitude))
        return -1;
    for (int i = 0; i < 9; i++)
        inverse->at[i / 3][i % 3] /= determinant;
    return 0;
}

/* From a pixel of the output to one of the undistorted input. A resize keeps the outer edges. */
static int find_inverse(LFVTask *task, const char *text, Matrix *inverse)
{
    const double x = (double)task->in->w / task->out->w, y = (double)task->in->h / task->out->h;
    double numbers[9] = { [8] = 1 };
    Matrix given;
    int count;

    if (!lfv_warp_has(text)) {
        *inverse = scaling((Line[]){ { x, (x - 1) / 2 }, { y, (y - 1) / 2 } });
        return 0;
    }
    if ((count = lfv_parse_list("matrix", text, numbers, 9, &task->error)) < 0)
        return count;
    if (count != 6 && count != 9)
        return lfv_fail(&task->error, EINVAL, "matrix: give 6 or 9 numbers, row by row, not %d",
                        count);
    for (int i = 0; i < 9; i++)
        given.at[i / 3][i % 3] = numbers[i];
    if (invert(inverse, given) < 0)
        return lfv_fail(
            &task->error, EINVAL,
            "matrix: it has no inverse, because it squeezes the whole picture onto a line");
    return 0;
}

/* From the plane of an upright sensor to that of one which is tilted about x and then about y. */
static Matrix tilt_of(double radians_x, double radians_y)
{
    double cos_x, sin_x, cos_y, sin_y;
    Matrix turn;

    lfv_unit_vector(radians_x / (2 * M_PI), &cos_x, &sin_x);
    lfv_unit_vector(radians_y / (2 * M_PI), &cos_y, &sin_y);
    turn = product((Matrix){ { { cos_y, 0, -sin_y }, { 0, 1, 0 }, { sin_y, 0, cos_y } } },
                   (Matrix){ { { 1, 0, 0 }, { 0, cos_x, sin_x }, { 0, -sin_x, cos_x } } });
    return product(
        scaling((Line[]){ { turn.at[2][2], -turn.at[0][2] }, { turn.at[2][2], -turn.at[1][2] } }),
        turn);
}

/* k has the 14 coefficients in OpenCV's order. Returns the LFVWarpKind that they need. */
static int describe_pinhole_lens(LFVLens *lens, const double *k)
{
    const Matrix tilt = tilt_of(k[12], k[13]);
    int kind = LFV_WARP_LENS;

    *lens = (LFVLens){ .k = { k[0], k[1], k[4], k[5], k[6], k[7] },
                       .p = { k[2], k[3] },
                       .s = { k[8], k[9], k[10], k[11] } };
    for (int i = 0; i < 9; i++)
        lens->tilt[i / 3][i % 3] = tilt.at[i / 3][i % 3];
    for (int i = 5; i < 14; i++)
        if (k[i] != 0)
            kind = LFV_WARP_WIDE_LENS;
    return kind;
}

/*
 * camera goes from a focal length of 1 to pixels. Without a distortion it is left as it is.
 * Returns the LFVWarpKind that the lens needs.
 */
static int find_lens(LFVTask *task, const LFVWarpParams *par, Line *camera, LFVWarpMap *map)
{
    double intrinsics[9] = { 0 }, k[14] = { 0 };
    int count;

    if (lfv_warp_has(par->camera)) {
        if ((count = lfv_parse_list("camera", par->camera, intrinsics, LFV_COUNT(intrinsics),
                                    &task->error)) < 0)
            return count;
        if (count != 4 || intrinsics[0] <= 0 || intrinsics[1] <= 0)
            return lfv_fail(&task->error, EINVAL,
                            "camera: give the 4 numbers fx fy cx cy, with focal lengths above 0");
    }
    if (!lfv_warp_has(par->distortion))
        return LFV_WARP_AFFINE;
    if ((count = lfv_parse_list("distortion", par->distortion, k, LFV_COUNT(k), &task->error)) < 0)
        return count;
    if (par->lens == LFV_LENS_FISHEYE && count != 4)
        return lfv_fail(&task->error, EINVAL,
                        "distortion: a fisheye lens has the 4 numbers k1 k2 k3 k4, not %d", count);
    if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        return lfv_fail(
            &task->error, EINVAL,
            "distortion: give the 4, 5, 8, 12 or 14 numbers of OpenCV's calibration, not %d",
            count);
    if (!lfv_warp_has(par->camera))
        return lfv_fail(&task->error, EINVAL,
                        "distortion: it needs camera too. Give that option the fx fy cx cy of the "
                        "same calibration");
    for (int axis = 0; axis < 2; axis++)
        camera[axis] = (Line){ intrinsics[axis], intrinsics[2 + axis] };
    if (par->lens == LFV_LENS_PINHOLE)
        return describe_pinhole_lens(&map->lens, k);
    map->lens.gains = lfv_fisheye_table(task, k);
    return LFV_WARP_FISHEYE;
}

/* From a sample of a plane to its place among the pixels. */
static Line sample_to_pixel(const LFVSpec *spec, int plane, int axis)
{
    const int step = 1 << (axis ? spec->fmt.plane[plane].log2_h : spec->fmt.plane[plane].log2_w);

    return (Line){ step, lfv_chroma_siting(&spec->color, axis) * (step - 1) / 2.0 };
}

static void plan_plane(const LFVTask *task, int plane, LFVWarpMap *map, Matrix inverse,
                       const Line *camera, int interp)
{
    /* Half of the steps in which an interpolation tells places apart, so that they are rounded. */
    static const double half_step[] = {
        [LFV_INTERP_NEAREST] = 0.5, [LFV_INTERP_LANCZOS] = 0.5 / LFV_LANCZOS_PHASES
    };
    const LFVExtent e = lfv_task_extent(task, plane);
    Line to_pixel[2], to_point[2];
    Matrix m;

    for (int axis = 0; axis < 2; axis++) {
        const Line sample = to_pixel[axis] = sample_to_pixel(task->in, plane, axis);
        const double offset =
            (camera[axis].offset - sample.offset) / sample.gain + half_step[interp];

        to_point[axis] = (Line){ 1 / camera[axis].gain, -camera[axis].offset / camera[axis].gain };
        map->gain[axis] = camera[axis].gain / sample.gain * LFV_WARP_UNIT;
        map->offset[axis] = offset * LFV_WARP_UNIT + LFV_WARP_ROUNDER;
    }
    m = product(scaling(to_point), product(inverse, scaling(to_pixel)));
    for (int i = 0; i < 9; i++)
        map->matrix[i / 3][i % 3] = m.at[i / 3][i % 3];
    map->w = e.w;
    map->h = e.h;
}

static int is_shift(const Matrix *m)
{
    return m->at[0][0] == 1 && m->at[0][1] == 0 && m->at[1][0] == 0 && m->at[1][1] == 1;
}

int lfv_warp_plan(LFVTask *task, LFVWarpPlan *plan, const LFVWarpParams *par)
{
    Line camera[] = { { 1, 0 }, { 1, 0 } };
    LFVWarpMap common = { 0 };
    Matrix inverse = { 0 };
    int ret;

    task->reads_color = 1;
    task->out->w = par->w ? par->w : task->in->w;
    task->out->h = par->h ? par->h : task->in->h;
    if ((ret = find_inverse(task, par->matrix, &inverse)) < 0 ||
        (ret = find_lens(task, par, camera, &common)) < 0)
        return ret;
    common.has_perspective =
        inverse.at[2][0] != 0 || inverse.at[2][1] != 0 || inverse.at[2][2] != 1;
    if (lfv_warp_has(par->distortion))
        plan->kind = ret;
    else if (common.has_perspective)
        plan->kind = LFV_WARP_PERSPECTIVE;
    else if (par->interp == LFV_INTERP_LANCZOS && is_shift(&inverse))
        plan->kind = LFV_WARP_SHIFT;
    if (par->interp == LFV_INTERP_LANCZOS)
        plan->taps = lfv_lanczos_table(task);
    /* Nothing of a resized picture comes from outside, so its edges must not darken. */
    plan->border = lfv_warp_only_resizes(par) ? LFV_BORDER_REPLICATE : par->border;
    common.fraction_mask = par->interp == LFV_INTERP_NEAREST ? 0 : LFV_WARP_UNIT - 1;
    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        plan->map[p] = common;
        plan_plane(task, p, &plan->map[p], inverse, camera, par->interp);
    }
    return 0;
}

void lfv_warp_plan_movable(LFVTask *task, LFVWarpPlan *plan, int interp, int border,
                           int only_shifts)
{
    lfv_warp_plan(task, plan, &(LFVWarpParams){ .interp = interp });
    plan->border = border;
    if (!only_shifts)
        plan->kind = LFV_WARP_AFFINE;
}
