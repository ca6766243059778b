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
    const LFVConvertPlane *to_gray; ///< the rest of the conversion, if the kernel does that too
    const LFVFormat *written;       ///< what the kernel writes
    LFVImage between;               ///< where it writes, if the rest is left to the child task
} State;

static int is_gray_of_same_size(const LFVFormat *out, const LFVFormat *in)
{
    return !out->rgb && out->nb_planes == 1 && out->bytes == in->bytes && !out->shift;
}

static void prepare(LFVTask *task, void *state)
{
    const LFVConvertPlan *plan = task->plan;
    State *s = state;

    s->written = &plan->demosaiced.fmt;
    if (is_gray_of_same_size(&task->out->fmt, &task->in->fmt)) {
        s->to_gray = ((const LFVConvertPlan *)plan->rest->plan)->plane;
        s->written = &task->out->fmt;
    }
    if (plan->rest && !s->to_gray)
        lfv_cuda_alloc_image(task, &s->between, &plan->demosaiced);
    else
        lfv_cuda_take_batches(task);
    LFV_FIND_KERNEL(task, s->kernel, LFVDemosaicArgs, demosaic, "demosaic_%s_to_%s",
                    lfv_type_name(&task->in->fmt),
                    s->to_gray                     ? "gray"
                    : lfv_is_planar_rgb(s->written) ? "planes"
                                                   : "packed");
}

/* The place of a component among the colours of a row. */
static int place_of(int component, int has_red)
{
    if (component == LFV_G)
        return 1;
    return component >= LFV_A ? 3 : (component == LFV_R) == has_red ? 0 : 2;
}

static LFVDemosaicRow describe_row(const LFVTask *task, const State *s, const LFVImage *dst,
                                   int has_red)
{
    const LFVFormat *fmt = s->written, *rgb = &((const LFVConvertPlan *)task->plan)->demosaiced.fmt;
    LFVDemosaicRow row = { 0 };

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
    for (int i = 0; s->to_gray && i < s->to_gray->nb_sources; i++) {
        const LFVConvertSource *source = &s->to_gray->source[i];

        row.gain[place_of(rgb->plane[source->plane].component[source->channel], has_red)] =
            LFV_SOURCE_UNIT * s->to_gray->channel->gain[i];
    }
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
    const LFVFormat *in = &task->in->fmt;
    const State *s = state;
    const LFVImage *dst = s->between.data[0] ? &s->between : job->dst;
    const int red = in->mosaic - LFV_MOSAIC_RGGB, red_x = red % 2, red_y = red / 2;
    LFVDemosaicArgs args = { .row = { describe_row(task, s, dst, red_y == 0),
                                      describe_row(task, s, dst, red_y == 1) },
                             .starts_green = red_x != red_y,
                             .is_swapped = in->swapped,
                             .is_aligned = is_aligned(s->written, dst) };
    LFVPlaneGrid layers =
        lfv_grid_begin(task, &args.frame, LFV_BORDER_MIRROR, LFV_DEMOSAIC_THREADS);
    LFVKernelPlane mosaic = lfv_cuda_plane(task, 0, job->src, job->src, LFV_COLOR_PLANES);

    lfv_cuda_unalign(&mosaic);
    lfv_grid_add(&layers, &mosaic, LFV_DEMOSAIC_W * in->bytes, LFV_DEMOSAIC_H);
    layers.grid.shared = LFV_DEMOSAIC_PITCH(in->bytes) * (LFV_DEMOSAIC_H + 4);
    if (s->to_gray) {
        args.bias = s->to_gray->channel->bias;
        args.fraction_bits = s->to_gray->fraction_bits;
        args.max_value = lfv_max_value(s->written);
    }
    LFV_LAUNCH(task, s->kernel, args, layers.grid);
    if (dst != job->dst)
        lfv_task_run_child(((const LFVConvertPlan *)task->plan)->rest,
                           &(LFVJob){ { s->between }, { *job->dst } });
}

const LFVLauncher lfv_mosaic_launcher = { .state_size = sizeof(State),
                                          .prepare = prepare,
                                          .queue = queue };
