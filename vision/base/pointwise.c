/*
 * The C path of operations that make each sample from the same sample of their inputs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "pointwise.h"

/* Samples at once: a whole number of pixels in every layout. */
#define PIECE 768

typedef struct Pass {
    const LFVJob *job;
    int planes;
    LFVSampleMap *map;
} Pass;

static void map_row(const LFVTask *task, const Pass *pass, int p, int y)
{
    const LFVFormat *fmt = &task->in->fmt;
    const LFVJob *job = pass->job;
    const int samples = lfv_task_extent(task, p).samples;

    for (int x = 0; x < samples; x += PIECE) {
        const uint8_t *first = lfv_row(&job->src[0], p, y) + x * fmt->bytes;
        const int n = LFV_MIN(PIECE, samples - x);
        uint32_t pieces[LFV_MAX_INPUTS][PIECE], *levels[LFV_MAX_INPUTS];
        uint8_t out[PIECE * 4];

        for (int i = 0; i < task->nb_inputs; i++) {
            levels[i] = pieces[i];
            lfv_read_levels(fmt, levels[i], lfv_row(&job->src[i], p, y) + x * fmt->bytes, n);
        }
        pass->map(task, p, levels, n);
        lfv_write_levels(fmt, out, pieces[0], n);
        lfv_copy_other_channels(fmt, p, lfv_channels(fmt, p, pass->planes), out, first,
                                n / fmt->plane[p].channels);
        memcpy(lfv_row(job->dst, p, y) + x * fmt->bytes, out, (size_t)n * fmt->bytes);
    }
}

static void map_slice(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        int h = lfv_channels(&task->in->fmt, p, pass->planes) ? lfv_task_extent(task, p).h : 0;

        for (int y = lfv_slice_start(h, index, count); y < lfv_slice_start(h, index + 1, count);
             y++)
            map_row(task, pass, p, y);
    }
}

void lfv_map_samples(LFVTask *task, const LFVJob *job, int planes, LFVSampleMap *map)
{
    lfv_task_slices(task, map_slice, &(Pass){ job, planes, map });
}
