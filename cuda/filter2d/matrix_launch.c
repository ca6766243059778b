/*
 * Launches matrix.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "matrix.h"

const char *lfv_finish_name(int finish)
{
    static const char *const names[] = {
        [LFV_FINISH_SCALE] = "scale", [LFV_FINISH_MAGNITUDE] = "magnitude",
        [LFV_FINISH_MEAN] = "mean",   [LFV_FINISH_SHARPEN] = "sharpen",
        [LFV_FINISH_SHIFT] = "shift",
    };

    return names[finish];
}

/* Granlund and Montgomery, "Division by invariant integers using multiplication", PLDI 1994. */
LFVDivision lfv_division_by_area(const LFVStencil *stencil)
{
    LFVDivision d = { .divisor = (2 * stencil->radius_x + 1) * (2 * stencil->radius_y + 1),
                      .shift = 31 };

    while (1u << (d.shift - 31) < d.divisor)
        d.shift++;
    d.factor = (uint32_t)LFV_DIV_UP(UINT64_C(1) << d.shift, d.divisor);
    return d;
}

/* Returns the number of limbs that it takes. */
static int split_matrix(LFVMatrixArgs *args, const LFVFilter2d *filter, int slot, int radius)
{
    const int skip = LFV_MAX_MATRIX_RADIUS - radius;
    int limbs = 1;

    for (int y = 0; y <= 2 * radius; y++) {
        for (int x = 0; x <= 2 * radius; x++) {
            int32_t tap = filter->matrix[0][skip + y][skip + x];

            for (int limb = 0; tap; limb++) {
                uint32_t *row = args->taps[slot][limb][y];

                row[x / 4] |= (tap & 255u) << 8 * (x % 4);
                tap = (tap - (int8_t)tap) / 256;
                limbs = LFV_MAX(limbs, limb + 1);
            }
        }
    }
    return limbs;
}

void lfv_cuda_matrix_prepare(LFVTask *task, LFVCudaMatrix *m, const LFVFilter2dPlan *plan)
{
    int radius = 1;

    for (const LFVFilter2d *filter = plan->of; filter < plan->of + 4; filter++)
        if (lfv_fits_matrix(filter))
            radius = LFV_MAX(radius, LFV_MAX(filter->radius_x, filter->radius_y));
    for (int slot = 0; slot < 4; slot++) {
        const LFVFilter2d *filter = &plan->of[slot];
        const int limbs = split_matrix(&m->args, filter, slot, radius),
                  centre = LFV_MAX_MATRIX_RADIUS;

        m->args.limbs = LFV_MAX(m->args.limbs, limbs);
        m->args.gradient[slot].side = filter->matrix[0][centre - 1][centre + 1];
        m->args.gradient[slot].middle = filter->matrix[0][centre][centre + 1];
        m->args.terms[slot] = plan->of[slot].terms;
    }
    m->args.area = lfv_division_by_area(&plan->stencil);
    LFV_FIND_KERNEL(task, m->kernel, LFVMatrixArgs, matrix, "matrix_%s_%s_%d",
                    lfv_finish_name(plan->finish), lfv_type_name(&task->in->fmt), radius);
}

void lfv_cuda_matrix_queue(LFVTask *task, LFVCudaMatrix *m, const LFVJob *job, int border,
                           int planes)
{
    const LFVGrid grid = lfv_cuda_stencil(task, &m->args.frame, job, border, planes);

    LFV_LAUNCH(task, m->kernel, m->args, grid);
}
