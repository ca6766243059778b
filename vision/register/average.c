/*
 * The mean of aligned pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "average.h"

static int start(LFVAverage *a, const LFVGrayPlane *first, LFVError *err)
{
    const size_t size = lfv_plane_size(first->w, first->h);

    a->params.reference = (LFVGrayPlane){ calloc(size, sizeof(uint16_t)), first->w, first->h };
    a->aligned = (LFVGrayPlane){ calloc(size, sizeof(uint16_t)), first->w, first->h };
    a->sums = calloc(size, sizeof(*a->sums));
    if (!a->params.reference.levels || !a->aligned.levels || !a->sums)
        return lfv_fail(err, ENOMEM, "Out of memory");
    for (int y = 0; y < first->h; y++)
        lfv_plane_copy_row(lfv_plane_row(&a->params.reference, y), first, 0, y, first->w);
    /* It has no negative weights, which would be cut off in a picture of a few photons. */
    a->params.interp = LFV_INTERP_LINEAR;
    a->params.border = LFV_BORDER_REPLICATE;
    return 0;
}

int lfv_average_add(LFVAverage *a, const LFVGrayPlane *picture, LFVError *err)
{
    const LFVSetup setup = { .in = { { lfv_planar_format(16, 0, 1), picture->w, picture->h } },
                             .threads = a->threads };
    int ret;

    assert(a->count < LFV_MAX_AVERAGED);
    if (!a->sums && lfv_plane_is_flat(picture))
        return 0;
    if ((!a->sums && (ret = start(a, picture, err)) < 0) ||
        (!a->task &&
         (ret = lfv_task_create(&a->task, &lfv_op_register, &a->params, &setup, err)) < 0))
        return ret;
    lfv_task_run(a->task, &(LFVJob){ .src = { lfv_plane_image(picture) },
                                     .dst = { lfv_plane_image(&a->aligned) } });
    if (!a->task->result->objects->is_valid)
        return 0;
    for (size_t i = 0; i < lfv_plane_size(picture->w, picture->h); i++)
        a->sums[i] += a->aligned.levels[i];
    a->count++;
    return 0;
}

void lfv_average_end_round(LFVAverage *a)
{
    const LFVGrayPlane *mean = &a->params.reference;
    const size_t size = lfv_plane_size(mean->w, mean->h);
    uint32_t highest = 0;

    lfv_task_free(&a->task);
    if (!a->count)
        return;
    for (size_t i = 0; i < size; i++)
        highest = LFV_MAX(highest, a->sums[i]);
    a->params.fraction_bits = __builtin_clz(LFV_DIV_UP(highest, a->count) | 1) - 16;
    for (size_t i = 0; i < size; i++)
        mean->levels[i] =
            (uint16_t)((((uint64_t)a->sums[i] << a->params.fraction_bits) + a->count / 2) /
                       a->count);
    memset(a->sums, 0, size * sizeof(*a->sums));
    a->count = 0;
}

void lfv_average_free(LFVAverage *a)
{
    lfv_task_free(&a->task);
    free(a->params.reference.levels);
    free(a->aligned.levels);
    free(a->sums);
    *a = (LFVAverage){ 0 };
}
