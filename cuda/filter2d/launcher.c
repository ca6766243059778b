/*
 * Launches matrix.cu for the planes whose filters fit in a matrix, and strip.cu for the others.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "matrix.h"

_Static_assert(LFV_MAX_MATRIX_RADIUS == LFV_STENCIL_RADIUS &&
                   2 * LFV_MAX_BINOMIAL_RADIUS < LFV_STRIP_TAPS,
               "the taps fit");

typedef struct State {
    LFVCudaMatrix matrix;
    LFV_KERNEL(LFVStripArgs) strip;
    LFVStripArgs strip_args;
    int matrix_planes, strip_planes;
    LFVGrid strip_block;
} State;

static int halo_of(const LFVTask *task, int plane)
{
    const LFVFilter2dPlan *plan = task->plan;

    return lfv_strip_halo(plan->stencil.radius_x, 16 / task->in->fmt.bytes,
                          task->in->fmt.plane[plane].channels);
}

static void prepare_strip(LFVTask *task, State *s)
{
    const LFVFilter2dPlan *plan = task->plan;
    const int rx = plan->stencil.radius_x, ry = plan->stencil.radius_y;
    const int halo = halo_of(task, task->in->fmt.nb_planes - 1);
    /* Only the sums of a box of bytes fit in 32 bits. */
    const int sum_size = plan->finish == LFV_FINISH_MEAN && task->in->fmt.type == LFV_U8 ? 4 : 8;
    LFVStripArgs *args = &s->strip_args;

    args->radius_x = rx;
    args->radius_y = ry;
    args->rows = plan->finish == LFV_FINISH_MEAN ? lfv_box_rows(ry, task->in->fmt.bytes) : 4;
    args->area = lfv_division_by_area(&plan->stencil);
    for (int slot = 0; slot < 4 && plan->finish == LFV_FINISH_SHARPEN; slot++) {
        for (int i = 0; i < LFV_STRIP_TAPS; i++) {
            args->taps[slot][0][i] =
                lfv_separable_tap(plan->finish, plan->of[slot].radius_x, i - rx);
            args->taps[slot][1][i] =
                lfv_separable_tap(plan->finish, plan->of[slot].radius_y, i - ry);
        }
        args->terms[slot] = plan->of[slot].terms;
    }
    s->strip_block = lfv_strip_block(task, halo, 16 / task->in->fmt.bytes, sum_size);
    LFV_FIND_KERNEL(task, s->strip, LFVStripArgs, strip, "strip_%s_%s",
                    lfv_finish_name(plan->finish), lfv_type_name(&task->in->fmt));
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
        lfv_cuda_matrix_prepare(task, &s->matrix, plan);
    if (s->strip_planes)
        prepare_strip(task, s);
    lfv_cuda_take_batches(task);
}

static void queue_strips(LFVTask *task, State *s, const LFVJob *job)
{
    const LFVFilter2dPlan *plan = task->plan;
    const int threads = s->strip_block.threads;
    LFVPlaneGrid layers = lfv_grid_begin(task, &s->strip_args.frame, plan->stencil.border, threads);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVKernelPlane plane = lfv_cuda_plane(task, p, job->dst, job->src, s->strip_planes);

        if (plane.keep != UINT32_MAX)
            lfv_grid_add(&layers, &plane, 16 * (threads - 2 * halo_of(task, p)),
                         s->strip_args.rows);
    }
    layers.grid.shared = s->strip_block.shared;
    LFV_LAUNCH(task, s->strip, s->strip_args, layers.grid);
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVStencil *stencil = &((const LFVFilter2dPlan *)task->plan)->stencil;
    State *s = state;

    lfv_cuda_matrix_queue(task, &s->matrix, job, stencil->border, s->matrix_planes);
    if (s->strip_planes)
        queue_strips(task, s, job);
    lfv_cuda_copy_others(task, job->dst, job->src, stencil->planes);
}

const LFVLauncher lfv_launcher_filter2d = {
    .state_size = sizeof(State), .prepare = prepare, .queue = queue, .takes_planar_rgb = 1
};
