/*
 * Describes images to kernels, and copies planes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <assert.h>

#include "planes.h"
#include "vision/base/gray.h"

uint32_t lfv_cuda_word(const LFVFormat *fmt, int plane, const uint32_t *samples)
{
    uint32_t word = 0;

    for (int i = 0; i < 4 / fmt->bytes; i++)
        word |= samples[i % fmt->plane[plane].channels] << 8 * fmt->bytes * i;
    return word;
}

LFVKernelPlane lfv_cuda_plane_of(const LFVFormat *fmt, int p, const LFVImage *dst,
                                 const LFVImage *src, int planes)
{
    LFVExtent e = lfv_extent(fmt, p, src->w, src->h);
    uintptr_t from = (uintptr_t)src->data[p], to = (uintptr_t)dst->data[p];
    int aligned = !((src->pitch[p] | dst->pitch[p] | (from ^ to)) & 15) && !(from % e.pixel);
    int x0 = aligned ? (int)(from & 15) : 0;
    unsigned channels = lfv_channels(fmt, p, planes);
    uint32_t black[4] = { 0 }, kept[4] = { 0 };

    for (int c = 0; c < fmt->plane[p].channels; c++) {
        black[c] = lfv_black(fmt, fmt->plane[p].component[c]) << fmt->shift;
        kept[c] = channels >> c & 1 ? 0 : UINT32_MAX >> (32 - 8 * fmt->bytes);
    }
    return (LFVKernelPlane){
        .src = from - x0,
        .dst = to - x0,
        .src_pitch = (int32_t)src->pitch[p],
        .dst_pitch = (int32_t)dst->pitch[p],
        .x0 = x0,
        .x1 = x0 + e.bytes,
        .whole0 = aligned ? LFV_ALIGN(x0, 16) : 0,
        .whole1 = aligned ? (x0 + e.bytes) & ~15 : 0,
        .h = e.h,
        .log2_pixel = e.pixel / 2,
        .fill = lfv_cuda_word(fmt, p, black),
        .keep = lfv_cuda_word(fmt, p, kept),
        .index = p,
    };
}

LFVKernelPlane lfv_cuda_plane_from(const LFVTask *task, int p, const LFVImage *dst,
                                   const LFVImage *src)
{
    LFVKernelPlane plane = lfv_cuda_plane(task, p, dst, dst, 0);

    plane.src = (uintptr_t)src->data[p] - plane.x0;
    plane.src_pitch = (int32_t)src->pitch[p];
    plane.keep = 0;
    return plane;
}

void lfv_cuda_unalign(LFVKernelPlane *plane)
{
    if (!plane->x0)
        return;
    plane->src += plane->x0;
    plane->dst += plane->x0;
    plane->x1 -= plane->x0;
    plane->x0 = plane->whole0 = plane->whole1 = 0;
}

LFVPlaneGrid lfv_grid_begin(const LFVTask *task, LFVKernelFrame *frame, int border, int threads)
{
    const LFVFormat *fmt = &task->in->fmt;

    assert(!fmt->shift || fmt->shift + fmt->depth == 16);
    *frame = (LFVKernelFrame){
        .border = border, .depth = fmt->depth, .shift = fmt->shift, .batch = lfv_cuda(task)->batch
    };
    frame->valid =
        fmt->type == LFV_U16 ? (lfv_max_value(fmt) << fmt->shift) * 0x10001u : UINT32_MAX;
    for (int i = 0; i < LFV_MAX_PLANES; i++)
        frame->plane[i].first_row = INT32_MAX;
    return (LFVPlaneGrid){ .frame = frame, .grid.threads = threads };
}

int lfv_grid_add_rows(LFVPlaneGrid *layers, const LFVKernelPlane *plane, int w, int h, int rows)
{
    assert(layers->count < LFV_MAX_PLANES);
    layers->frame->plane[layers->count] = *plane;
    layers->frame->plane[layers->count].first_row = layers->grid.h;
    layers->grid.w = LFV_MAX(layers->grid.w, LFV_DIV_UP(plane->x1, w));
    layers->grid.h += LFV_DIV_UP(rows, h);
    return layers->count++;
}

int lfv_grid_add(LFVPlaneGrid *layers, const LFVKernelPlane *plane, int w, int h)
{
    return lfv_grid_add_rows(layers, plane, w, h, plane->h);
}

LFVGrid lfv_cuda_stencil(const LFVTask *task, LFVKernelFrame *frame, const LFVJob *job, int border,
                         int planes)
{
    LFVPlaneGrid layers = lfv_grid_begin(task, frame, border, LFV_STENCIL_THREADS);

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        const LFVKernelPlane plane = lfv_cuda_plane(task, p, job->dst, job->src, planes);

        if (plane.keep != UINT32_MAX)
            lfv_grid_add(&layers, &plane, LFV_STENCIL_W, LFV_STENCIL_H);
    }
    layers.grid.shared = LFV_STENCIL_SHARED;
    return layers.grid;
}

LFVGrid lfv_strip_block(const LFVTask *task, int halo, int samples, int sum_size)
{
    const int across = LFV_DIV_UP(lfv_task_extent(task, 0).bytes, 16) + 2 * halo;
    const int threads = LFV_ALIGN(
        LFV_MIN(across, LFV_CLIP(4 * halo, LFV_STRIP_THREADS, LFV_STRIP_MAX_THREADS)), 32);

    return (LFVGrid){ .threads = threads,
                      .shared = LFV_STRIP_SCRATCH + threads * (samples + 1) * sum_size };
}

/*
 * Each strip starts its sums afresh, which is much less work than a row of output. With 9 rows of
 * 3840x2160 bytes, no multiprocessor of an H100 has more than two blocks.
 */
int lfv_box_rows(int radius, int bytes)
{
    return LFV_MAX(9 * bytes, radius / 16);
}

LFVGrid lfv_cuda_gray_output(const LFVTask *task, LFVKernelFrame *frame, const LFVJob *job,
                             int first)
{
    LFVPlaneGrid layers = lfv_grid_begin(task, frame, 0, LFV_POINTWISE_THREADS);

    for (int p = first; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, job->dst, job->src, LFV_COLOR_PLANES);

        lfv_grid_add(&layers, &plane, LFV_POINTWISE_W, LFV_POINTWISE_H);
    }
    return layers.grid;
}

LFVGrid lfv_cuda_inputs(const LFVTask *task, LFVKernelInputs *inputs, const LFVJob *job, int planes)
{
    LFVPlaneGrid layers = lfv_grid_begin(task, &inputs->frame, 0, LFV_POINTWISE_THREADS);
    const LFVImage *others = &job->src[1];

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane = lfv_cuda_plane(task, p, job->dst, &job->src[0], planes);

        if (plane.keep == UINT32_MAX)
            continue;
        for (int i = 0; i < task->nb_inputs - 1; i++) {
            if ((((uintptr_t)others[i].data[p] - plane.x0) | others[i].pitch[p]) & 15) {
                lfv_cuda_unalign(&plane);
                plane.whole1 = 0;
            }
        }
        for (int i = 0; i < task->nb_inputs - 1; i++) {
            inputs->other[i][layers.count] = (uintptr_t)others[i].data[p] - plane.x0;
            inputs->other_pitch[i][layers.count] = (int32_t)others[i].pitch[p];
        }
        lfv_grid_add(&layers, &plane, LFV_POINTWISE_W, LFV_POINTWISE_H);
    }
    return layers.grid;
}

void lfv_cuda_alloc_image(LFVTask *task, LFVImage *image, const LFVSpec *spec)
{
    int w = spec->w + (LFV_SLACK << spec->fmt.plane[1].log2_w) / spec->fmt.bytes;
    CUdeviceptr memory =
        lfv_cuda_alloc(task, lfv_image_layout(image, &spec->fmt, w, spec->h, NULL));

    lfv_image_layout(image, &spec->fmt, w, spec->h, (uint8_t *)(uintptr_t)memory);
    image->w = spec->w;
}

LFVImage lfv_cuda_align(const LFVTask *task, const LFVImage *image, const LFVImage *like)
{
    LFVImage view = *image;

    for (int p = 0; p < task->in->fmt.nb_planes && view.data[p]; p++)
        view.data[p] += (uintptr_t)like->data[p] & 15;
    view.w = like->w;
    return view;
}

void lfv_cuda_copy_others(LFVTask *task, const LFVImage *dst, const LFVImage *src, int planes)
{
    LFVKernelFrame frame;
    LFVPlaneGrid layers = lfv_grid_begin(task, &frame, 0, LFV_POINTWISE_THREADS);
    int is_shifted = 0;

    for (int p = 0; p < task->in->fmt.nb_planes; p++) {
        LFVKernelPlane plane;

        if (lfv_channels(&task->in->fmt, p, planes))
            continue;
        plane = lfv_cuda_plane_from(task, p, dst, src);
        is_shifted |= (plane.src | plane.src_pitch) % 16 != 0;
        lfv_grid_add(&layers, &plane, LFV_POINTWISE_W, LFV_POINTWISE_H);
    }
    LFV_LAUNCH(task, lfv_cuda(task)->copy[is_shifted], frame, layers.grid);
}

LFVKernelGray lfv_cuda_gray(const LFVFormat *fmt)
{
    LFVKernelGray gray = { .max_value = lfv_max_value(fmt), .shift = fmt->shift };

    for (int c = 0; c < fmt->plane[0].channels; c++)
        gray.shares[c / 2] |= lfv_gray_share(fmt->plane[0].component[c]) << c % 2 * 16;
    return gray;
}
