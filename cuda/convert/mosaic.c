/*
 * Launches demosaic.cu, and then the rest of the conversion.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "mosaic.h"
#include "vision/convert/convert.h"

typedef struct State {
    LFV_KERNEL(LFVDemosaicArgs) kernel;
    LFVImage between;
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVConvertPlan *plan = task->plan;
    State *s = state;

    if (plan->rest)
        lfv_cuda_alloc_image(task, &s->between, &plan->demosaiced);
    else
        lfv_cuda_take_batches(task);
    LFV_FIND_KERNEL(task, s->kernel, LFVDemosaicArgs, demosaic, "demosaic_%s",
                    lfv_type_name(&task->in->fmt));
}

static uint32_t order_of(const LFVFormat *fmt)
{
    static const uint32_t byte_of[] = {
        [LFV_R] = 0, [LFV_G] = 1, [LFV_B] = 2, [LFV_A] = 3, [LFV_PAD] = 3
    };
    uint32_t order = 0;

    for (int i = 0; !lfv_is_planar_rgb(fmt) && i < 4; i++)
        order |= byte_of[fmt->plane->component[i]] << 4 * i;
    return order;
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVConvertPlan *plan = task->plan;
    const LFVFormat *in = &task->in->fmt, *rgb = &plan->demosaiced.fmt;
    const State *s = state;
    const LFVImage *dst = plan->rest ? &s->between : job->dst;
    const int red = in->mosaic - LFV_MOSAIC_RGGB;
    LFVDemosaicArgs args = {
        .order = order_of(rgb), .red_x = red % 2, .red_y = red / 2, .is_swapped = in->swapped
    };
    LFVPlaneGrid layers =
        lfv_grid_begin(task, &args.frame, LFV_BORDER_MIRROR, LFV_DEMOSAIC_THREADS);
    LFVKernelPlane mosaic = lfv_cuda_plane(task, 0, job->src, job->src, LFV_COLOR_PLANES);

    lfv_cuda_unalign(&mosaic);
    lfv_grid_add(&layers, &mosaic, LFV_DEMOSAIC_W * in->bytes, LFV_DEMOSAIC_H);
    layers.grid.shared = LFV_DEMOSAIC_PITCH(in->bytes) * (LFV_DEMOSAIC_H + 4);
    for (int p = 0; p < rgb->nb_planes; p++) {
        args.dst[rgb->nb_planes > 1 ? rgb->plane[p].component[0] : 0] = (uintptr_t)dst->data[p];
        args.dst_pitch[rgb->nb_planes > 1 ? rgb->plane[p].component[0] : 0] =
            (int32_t)dst->pitch[p];
    }
    LFV_LAUNCH(task, s->kernel, args, layers.grid);
    if (plan->rest)
        lfv_task_run_child(plan->rest, &(LFVJob){ { s->between }, { *job->dst } });
}

const LFVLauncher lfv_mosaic_launcher = { .state_size = sizeof(State),
                                          .prepare = prepare,
                                          .queue = queue };
