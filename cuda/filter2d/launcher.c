/*
 * Launches matrix.cu for the planes whose filters fit in a matrix, and strip.cu for the others.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/filter2d/filter2d.h"

_Static_assert(LFV_MAX_MATRIX_RADIUS == LFV_STENCIL_RADIUS &&
                   2 * LFV_MAX_BINOMIAL_RADIUS < LFV_STRIP_TAPS,
               "the taps fit");

/* Of a strip of bytes. At 3840x2160 that is two blocks, and no third, on each of 120 or more
 * multiprocessors. */
#define BOX_ROWS 9

typedef struct State {
    LFV_KERNEL(LFVMatrixArgs) matrix;
    LFV_KERNEL(LFVStripArgs) strip;
    LFVMatrixArgs matrix_args;
    LFVStripArgs strip_args;
    int matrix_planes, strip_planes;
    int strip_threads;
} State;

static const char *const finish_names[] = { [LFV_FINISH_SCALE] = "scale",
                                            [LFV_FINISH_MAGNITUDE] = "magnitude",
                                            [LFV_FINISH_MEAN] = "mean",
                                            [LFV_FINISH_SHARPEN] = "sharpen" };

/* Granlund and Montgomery, "Division by invariant integers using multiplication", PLDI 1994. */
static LFVDivision division_by_area(const LFVStencil *stencil)
{
    LFVDivision d = { .divisor = (2 * stencil->radius_x + 1) * (2 * stencil->radius_y + 1),
                      .shift = 31 };

    while (1u << (d.shift - 31) < d.divisor)
        d.shift++;
    d.factor = (uint32_t)LFV_DIV_UP(UINT64_C(1) << d.shift, d.divisor);
    return d;
}

/* Returns the number of limbs that it takes. */
static int split_matrix(LFVMatrixArgs *args, const LFVFilter2d *filter, int slot, int matrix,
                        int radius)
{
    const int skip = LFV_MAX_MATRIX_RADIUS - radius;
    int limbs = 1;

    for (int y = 0; y <= 2 * radius; y++) {
        for (int x = 0; x <= 2 * radius; x++) {
            int32_t tap = filter->matrix[matrix][skip + y][skip + x];

            for (int limb = 0; tap; limb++) {
                args->taps[slot][matrix * LFV_MATRIX_LIMBS / 2 + limb][y][x / 4] |= (tap & 255u)
                                                                                    << 8 * (x % 4);
                tap = (tap - (int8_t)tap) / 256;
                limbs = LFV_MAX(limbs, limb + 1);
            }
        }
    }
    return limbs;
}

static void prepare_matrix(LFVTask *task, State *s)
{
    const LFVFilter2dPlan *plan = task->plan;
    LFVMatrixArgs *args = &s->matrix_args;
    int radius = 1;

    for (const LFVFilter2d *filter = plan->of; filter < plan->of + 4; filter++)
        if (lfv_fits_matrix(filter))
            radius = LFV_MAX(radius, LFV_MAX(filter->radius_x, filter->radius_y));
    for (int slot = 0; slot < 4; slot++) {
        for (int matrix = 0; matrix < 2; matrix++) {
            const int limbs = split_matrix(args, &plan->of[slot], slot, matrix, radius);

            args->limbs = LFV_MAX(args->limbs, limbs);
        }
        args->terms[slot] = plan->of[slot].terms;
    }
    args->area = division_by_area(&plan->stencil);
    LFV_FIND_KERNEL(task, s->matrix, LFVMatrixArgs, matrix, "matrix_%s_%s_%d",
                    finish_names[plan->finish], lfv_type_name(&task->in->fmt), radius);
}

static int halo_of(const LFVTask *task, int plane)
{
    const LFVFilter2dPlan *plan = task->plan;

    return lfv_strip_halo(plan->stencil.radius_x, task->in->fmt.bytes,
                          task->in->fmt.plane[plane].channels);
}

static void prepare_strip(LFVTask *task, State *s)
{
    const LFVFilter2dPlan *plan = task->plan;
    const int rx = plan->stencil.radius_x, ry = plan->stencil.radius_y;
    const int halo = halo_of(task, task->in->fmt.nb_planes - 1);
    const int across = LFV_DIV_UP(lfv_task_extent(task, 0).bytes, 16) + 2 * halo;
    LFVStripArgs *args = &s->strip_args;

    args->radius_x = rx;
    args->radius_y = ry;
    /* Each strip of a box starts its sums afresh, which is much less work than a row of output. */
    args->rows =
        plan->finish == LFV_FINISH_MEAN ? LFV_MAX(BOX_ROWS * task->in->fmt.bytes, ry / 8) : 4;
    args->area = division_by_area(&plan->stencil);
    for (int slot = 0; slot < 4 && plan->finish == LFV_FINISH_SHARPEN; slot++) {
        for (int i = 0; i < LFV_STRIP_TAPS; i++) {
            args->taps[slot][0][i] =
                lfv_separable_tap(plan->finish, plan->of[slot].radius_x, i - rx);
            args->taps[slot][1][i] =
                lfv_separable_tap(plan->finish, plan->of[slot].radius_y, i - ry);
        }
        args->terms[slot] = plan->of[slot].terms;
    }
    s->strip_threads =
        LFV_ALIGN(LFV_MIN(across, LFV_CLIP(4 * halo, LFV_STRIP_THREADS, LFV_BOX_MAX_THREADS)), 32);
    LFV_FIND_KERNEL(task, s->strip, LFVStripArgs, strip, "strip_%s_%s", finish_names[plan->finish],
                    lfv_type_name(&task->in->fmt));
}

static void prepare(LFVTask *task, void *state)
{
    const LFVFilter2dPlan *plan = task->plan;
    State *s = state;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVLayout *layout = &task->in->fmt.plane[p];
        int fits = 1, components = 0;

        for (int channel = 0; channel < layout->channels; channel++) {
            fits &= lfv_fits_matrix(&plan->of[lfv_slot(p, channel)]);
            components |= 1 << layout->component[channel];
        }
        *(fits ? &s->matrix_planes : &s->strip_planes) |= components & plan->stencil.planes;
    }
    if (s->matrix_planes)
        prepare_matrix(task, s);
    if (s->strip_planes)
        prepare_strip(task, s);
}

static void queue_strips(LFVTask *task, State *s, const LFVJob *job)
{
    const LFVFilter2dPlan *plan = task->plan;
    const int threads = s->strip_threads;
    /* Only the sums of a box of bytes fit in 32 bits. */
    const int sum_size = plan->finish == LFV_FINISH_MEAN && task->in->fmt.type == LFV_U8 ? 4 : 8;
    LFVPlaneGrid layers = lfv_grid_begin(task, &s->strip_args.frame, plan->stencil.border, threads);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVKernelPlane plane = lfv_cuda_plane(task, p, job->dst, job->src, s->strip_planes);

        if (plane.keep != UINT32_MAX)
            lfv_grid_add(&layers, &plane, 16 * (threads - 2 * halo_of(task, p)),
                         s->strip_args.rows);
    }
    layers.grid.shared = LFV_STRIP_SCRATCH + threads * (16 / task->in->fmt.bytes + 1) * sum_size;
    LFV_LAUNCH(task, s->strip, s->strip_args, layers.grid);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVStencil *stencil = &((const LFVFilter2dPlan *)task->plan)->stencil;
    State *s = state;
    const LFVGrid grid =
        lfv_cuda_stencil(task, &s->matrix_args.frame, job, stencil->border, s->matrix_planes);

    LFV_LAUNCH(task, s->matrix, s->matrix_args, grid);
    if (s->strip_planes)
        queue_strips(task, s, job);
    lfv_cuda_copy_others(task, job->dst, job->src, stencil->planes);
}

const LFVLauncher lfv_launcher_filter2d = { .state_size = sizeof(State),
                                            .prepare = prepare,
                                            .queue = queue };
