/*
 * The C path of operations that make each sample from the same sample of two pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "pairs.h"

/* Samples at once: a whole number of pixels in every layout. */
#define PIECE 768

typedef struct Pass {
    const LFVJob *job;
    int planes;
    LFVPairMap *map;
} Pass;

static void map_row(const LFVTask *task, const Pass *pass, int p, int y)
{
    const LFVFormat *fmt = &task->in->fmt;
    const LFVJob *job = pass->job;
    const int samples = lfv_task_extent(task, p).samples;

    for (int x = 0; x < samples; x += PIECE) {
        const uint8_t *first = lfv_row(&job->src[0], p, y) + x * fmt->bytes;
        const int n = LFV_MIN(PIECE, samples - x);
        uint32_t a[PIECE], b[PIECE];
        uint8_t out[PIECE * 4];

        lfv_read_levels(fmt, a, first, n);
        lfv_read_levels(fmt, b, lfv_row(&job->src[1], p, y) + x * fmt->bytes, n);
        pass->map(task, p, a, b, n);
        lfv_write_levels(fmt, out, a, n);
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

void lfv_map_pairs(LFVTask *task, const LFVJob *job, int planes, LFVPairMap *map)
{
    lfv_task_slices(task, map_slice, &(Pass){ job, planes, map });
}
