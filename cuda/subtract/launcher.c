/*
 * Launches the subtraction.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "launcher.h"

CUfunction lfv_cuda_subtract_kernel(LFVTask *task)
{
    return lfv_cuda_kernel(task, lfv_module_subtract, "subtract_%s", lfv_type_name(&task->in->fmt));
}

void lfv_cuda_subtract(LFVTask *task, CUfunction kernel, const LFVSubtraction *sub)
{
    LFVSubtractArgs args = { .reversed = sub->reversed, .offset = sub->offset };
    LFVPlaneGrid layers = lfv_grid_begin(task, &args.frame, 0, LFV_POINTWISE_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, sub->image, sub->other, sub->planes);

        if (~plane.keep)
            lfv_grid_add(&layers, &plane, LFV_POINTWISE_W, LFV_POINTWISE_H);
    }
    lfv_cuda_launch(task, kernel, layers.grid, &args);
}
