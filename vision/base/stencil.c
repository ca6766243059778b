/*
 * The C path of operations that make each sample from its neighbours in the same channel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "stencil.h"

/* Pixels that are unpacked at once. */
#define PIECE 256

typedef struct Pass {
    const LFVStencil *stencil;
    const LFVJob *job;
    LFVRowFilter *filter;
    int plane, channel;
    LFVExtent extent;
    ptrdiff_t pitch;
    uint16_t *origin; ///< of the picture, within the padded channel
} Pass;

LFVExtent lfv_smallest_plane(const LFVSpec *spec)
{
    return lfv_extent(&spec->fmt, lfv_is_yuv(&spec->fmt), spec->w, spec->h);
}

static size_t results_size(const LFVTask *task)
{
    return LFV_ALIGN(task->in->w * sizeof(uint32_t), 64);
}

void lfv_stencil_prepare(LFVTask *task, LFVStencil *stencil, size_t scratch_size)
{
    const size_t w = task->in->w + 2 * stencil->radius_x, h = task->in->h + 2 * stencil->radius_y;

    stencil->padded = lfv_task_alloc(task, w * h, sizeof(*stencil->padded));
    /* A row of results comes first. */
    stencil->scratch_size = LFV_ALIGN(results_size(task) + scratch_size, 64);
    stencil->scratch = lfv_task_alloc(task, task->threads.count, stencil->scratch_size);
}

static void pad_slice(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    const LFVStencil *st = pass->stencil;
    const LFVExtent e = pass->extent;
    const int rows = e.h + 2 * st->radius_y, channels = e.samples / e.w;

    for (int i = lfv_slice_start(rows, index, count); i < lfv_slice_start(rows, index + 1, count);
         i++) {
        const int y = i - st->radius_y;
        const uint8_t *src =
            lfv_row(pass->job->src, pass->plane, lfv_border_index(y, e.h, st->border));
        uint16_t *row = pass->origin + y * pass->pitch;

        for (int x = 0; x < e.w; x += PIECE) {
            const int n = LFV_MIN(PIECE, e.w - x);
            uint32_t levels[4 * PIECE];

            lfv_read_levels(&task->in->fmt, levels, src + x * e.pixel, n * channels);
            for (int k = 0; k < n; k++)
                row[x + k] = levels[k * channels + pass->channel];
        }
        lfv_extend_row((uint8_t *)row, e.w, sizeof(*row), st->radius_x, st->radius_x, st->border,
                       NULL);
    }
}

static void filter_slice(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    const LFVFormat *fmt = &task->in->fmt;
    const LFVExtent e = pass->extent;
    uint32_t *out = (uint32_t *)(pass->stencil->scratch + index * pass->stencil->scratch_size);

    for (int y = lfv_slice_start(e.h, index, count); y < lfv_slice_start(e.h, index + 1, count);
         y++) {
        const LFVStencilRow row = { .levels = pass->origin + y * pass->pitch,
                                    .pitch = pass->pitch,
                                    .w = e.w,
                                    .slot = lfv_slot(pass->plane, pass->channel),
                                    .scratch = (uint8_t *)out + results_size(task) };
        uint8_t *dst = lfv_row(pass->job->dst, pass->plane, y) + pass->channel * fmt->bytes;

        pass->filter(task, &row, out);
        for (int x = 0; x < e.w; x++)
            lfv_write_levels(fmt, dst + x * e.pixel, &out[x], 1);
    }
}

void lfv_stencil_run(LFVTask *task, const LFVStencil *stencil, const LFVJob *job,
                     LFVRowFilter *filter)
{
    const LFVFormat *fmt = &task->in->fmt;
    Pass pass = { .stencil = stencil, .job = job, .filter = filter };

    for (pass.plane = 0; pass.plane < fmt->nb_planes; pass.plane++) {
        const unsigned channels = lfv_channels(fmt, pass.plane, stencil->planes);

        pass.extent = lfv_task_extent(task, pass.plane);
        pass.pitch = pass.extent.w + 2 * stencil->radius_x;
        pass.origin = stencil->padded + stencil->radius_y * pass.pitch + stencil->radius_x;
        lfv_copy_plane(fmt, pass.plane, job->dst, job->src);
        for (pass.channel = 0; channels >> pass.channel; pass.channel++) {
            if (channels >> pass.channel & 1) {
                lfv_task_slices(task, pad_slice, &pass);
                lfv_task_slices(task, filter_slice, &pass);
            }
        }
    }
}
