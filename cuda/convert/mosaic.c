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
    const LFVFormat *fmt = &plan->demosaiced.fmt;
    const char *layout = lfv_is_planar_rgb(fmt) ? "planes" : "packed";
    State *s = state;

    if (plan->rest)
        lfv_cuda_alloc_image(task, &s->between, &plan->demosaiced);
    else
        lfv_cuda_take_batches(task);
    LFV_FIND_KERNEL(task, s->kernel, LFVDemosaicArgs, demosaic, "demosaic_%s_to_%s",
                    lfv_type_name(&task->in->fmt), fmt->rgb ? layout : "gray");
}

/* The place of a component among the colours of a row. */
static int place_of(int component, int has_red)
{
    if (component == LFV_G)
        return 1;
    return component >= LFV_A ? 3 : (component == LFV_R) == has_red ? 0 : 2;
}

static LFVDemosaicRow describe_row(const LFVConvertPlan *plan, const LFVImage *dst, int has_red)
{
    const LFVFormat *fmt = &plan->demosaiced.fmt;
    LFVDemosaicRow row = { .gray = plan->gray };

    for (int p = 0; p < fmt->nb_planes; p++) {
        const int place = fmt->nb_planes > 1 ? place_of(fmt->plane[p].component[0], has_red) : 0;

        row.dst[place] = (uintptr_t)dst->data[p];
        row.pitch[place] = (int32_t)dst->pitch[p];
    }
    /* The byte after the three colours is 0, and the next one is 255. */
    for (int i = 0; i < fmt->plane->channels; i++) {
        const int place = place_of(fmt->plane->component[i], has_red);

        row.order |= (place < 3 ? place : 4) << 4 * i;
    }
    for (int component = 0; component < 3; component++)
        row.gray.gain[place_of(component, has_red)] = plan->gray.gain[component];
    return row;
}

static int is_aligned(const LFVFormat *fmt, const LFVImage *image)
{
    uintptr_t bits = 0;

    for (int p = 0; p < fmt->nb_planes; p++)
        bits |= (uintptr_t)image->data[p] | (uintptr_t)image->pitch[p];
    return bits % (LFV_DEMOSAIC_PIXELS * fmt->bytes * fmt->plane->channels) == 0;
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const LFVConvertPlan *plan = task->plan;
    const LFVFormat *in = &task->in->fmt;
    const State *s = state;
    const LFVImage *dst = plan->rest ? &s->between : job->dst;
    const int red = in->mosaic - LFV_MOSAIC_RGGB, red_x = red % 2, red_y = red / 2;
    LFVDemosaicArgs args = { .row = { describe_row(plan, dst, red_y == 0),
                                      describe_row(plan, dst, red_y == 1) },
                             .starts_green = red_x != red_y,
                             .is_swapped = in->swapped,
                             .is_aligned = is_aligned(&plan->demosaiced.fmt, dst) };
    LFVPlaneGrid layers =
        lfv_grid_begin(task, &args.frame, LFV_BORDER_MIRROR, LFV_DEMOSAIC_THREADS);
    LFVKernelPlane mosaic = lfv_cuda_plane(task, 0, job->src, job->src, LFV_COLOR_PLANES);

    lfv_cuda_unalign(&mosaic);
    lfv_grid_add(&layers, &mosaic, LFV_DEMOSAIC_W * in->bytes, LFV_DEMOSAIC_H);
    layers.grid.shared = LFV_DEMOSAIC_PITCH(in->bytes) * (LFV_DEMOSAIC_H + 4);
    LFV_LAUNCH(task, s->kernel, args, layers.grid);
    if (plan->rest)
        lfv_task_run_child(plan->rest, &(LFVJob){ { s->between }, { *job->dst } });
}

const LFVLauncher lfv_mosaic_launcher = { .state_size = sizeof(State),
                                          .prepare = prepare,
                                          .queue = queue };
