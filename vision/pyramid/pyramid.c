/*
 * Gray planes and pyramids in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <string.h>

#include "pyramid.h"
#include "vision/base/gray.h"

static void read_row(const LFVGrayPlane *plane, const LFVFormat *fmt, const LFVImage *image, int y)
{
    uint16_t buffer[LFV_MAX_SIDE];
    const void *samples = lfv_gray_samples(fmt, buffer, image, 0, plane->w, y);

    lfv_widen_samples(fmt->bytes, lfv_plane_row(plane, y), samples, plane->w);
}

void lfv_plane_read(const LFVGrayPlane *plane, const LFVFormat *fmt, const LFVImage *image)
{
    for (int y = 0; y < plane->h; y++)
        read_row(plane, fmt, image, y);
}

void lfv_plane_copy_row(uint16_t *dst, const LFVGrayPlane *plane, int x, int y, int n)
{
    const uint16_t *row = lfv_plane_nearest_row(plane, y);
    const int first = LFV_CLIP(-x, 0, n), end = LFV_CLIP(plane->w - x, first, n);

    for (int i = 0; i < first; i++)
        dst[i] = row[0];
    if (first < end)
        memcpy(dst + first, row + x + first, (end - first) * sizeof(*dst));
    for (int i = end; i < n; i++)
        dst[i] = row[plane->w - 1];
}

void lfv_plane_range(const LFVGrayPlane *plane, int *lowest, int *highest)
{
    uint16_t low = UINT16_MAX, high = 0;

    for (int y = 0; y < plane->h; y++) {
        const uint16_t *row = lfv_plane_row(plane, y);

        for (int x = 0; x < plane->w; x++) {
            low = LFV_MIN(low, row[x]);
            high = LFV_MAX(high, row[x]);
        }
    }
    *lowest = low;
    *highest = high;
}

LFVPyramidMemory lfv_pyramid_alloc(LFVTask *task, const LFVPyramid *pyramid)
{
    const size_t size = lfv_pyramid_start(pyramid, pyramid->top + 1);

    return (LFVPyramidMemory){
        lfv_task_alloc(task, size, sizeof(uint16_t)),
        lfv_task_alloc(task, size - lfv_pyramid_start(pyramid, 1), sizeof(uint32_t)),
    };
}

static uint32_t *sums_of(const LFVPyramid *pyramid, const LFVPyramidMemory *memory, int level,
                         int y)
{
    return memory->sums + lfv_pyramid_start(pyramid, level) - lfv_pyramid_start(pyramid, 1) +
           lfv_plane_size(pyramid->w >> level, y);
}

LFV_ROW_FUNCTION(void, reduce_row,
                 (LFVPyramid pyramid, const LFVPyramidMemory *memory, int level, int y),
                 (pyramid, memory, level, y))
{
    const LFVGrayPlane plane = lfv_pyramid_plane(&pyramid, memory->levels, level);
    const int pitch = lfv_plane_pitch(pyramid.w >> (level - 1));
    uint32_t *restrict sums = sums_of(&pyramid, memory, level, y);
    uint16_t *restrict means = lfv_plane_row(&plane, y);

    if (level == 1) {
        const uint16_t *gray = memory->levels + 2 * y * pitch;

        for (int x = 0; x < plane.w; x++)
            sums[x] = gray[2 * x] + gray[2 * x + 1] + gray[pitch + 2 * x] + gray[pitch + 2 * x + 1];
    } else {
        const uint32_t *below = sums_of(&pyramid, memory, level - 1, 2 * y);

        for (int x = 0; x < plane.w; x++)
            sums[x] =
                below[2 * x] + below[2 * x + 1] + below[pitch + 2 * x] + below[pitch + 2 * x + 1];
    }
    for (int x = 0; x < plane.w; x++)
        means[x] = lfv_pyramid_mean(&pyramid, sums[x], level);
}

/* All that lies over the rows [first, end) of level 0. The first is a multiple of 2^top. */
static void reduce_rows(const LFVPyramid *pyramid, const LFVPyramidMemory *memory, int first,
                        int end)
{
    for (int level = 1; level <= pyramid->top; level++)
        for (int y = first >> level; y < end >> level; y++)
            reduce_row(*pyramid, memory, level, y);
}

void lfv_pyramid_reduce(const LFVPyramid *pyramid, const LFVPyramidMemory *memory)
{
    reduce_rows(pyramid, memory, 0, pyramid->h);
}

typedef struct Work {
    const LFVPyramid *pyramid;
    const LFVPyramidMemory *memory;
    const LFVImage *src;
} Work;

static void build_slice(LFVTask *task, const void *arg, int index, int count)
{
    const Work *work = arg;
    const LFVPyramid *pyramid = work->pyramid;
    const LFVGrayPlane gray = lfv_pyramid_plane(pyramid, work->memory->levels, 0);
    const int nb_bands = LFV_SHIFT_UP(gray.h, pyramid->top);

    for (int band = lfv_slice_start(nb_bands, index, count);
         band < lfv_slice_start(nb_bands, index + 1, count); band++) {
        const int first = band << pyramid->top, end = LFV_MIN((band + 1) << pyramid->top, gray.h);

        for (int y = first; y < end; y++)
            read_row(&gray, &task->in->fmt, work->src, y);
        reduce_rows(pyramid, work->memory, first, end);
    }
}

void lfv_pyramid_build(LFVTask *task, const LFVPyramid *pyramid, const LFVPyramidMemory *memory,
                       const LFVImage *src)
{
    lfv_task_slices(task, build_slice, &(Work){ pyramid, memory, src });
}
