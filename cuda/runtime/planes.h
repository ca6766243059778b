/*
 * Describes images to kernels, and stacks their planes in one grid.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_PLANES_H
#define LFV_CUDA_RUNTIME_PLANES_H

#include "launch.h"

/* A picture may start this far into a chunk, so what is sized by its width has this to spare. */
#define LFV_SLACK 16

/**
 * One launch covers all planes of a frame. Each is a layer of the grid: a range of its rows.
 *
 *     block_y 0          +---+---+---+---+
 *                        |   layer 0: Y  |
 *     plane[1].first_row +---+---+---+---+
 *                        | 1: U  |  idle |
 *                        +---+---+---+---+
 */
typedef struct LFVPlaneGrid {
    LFVKernelFrame *frame;
    int count;
    LFVGrid grid;
} LFVPlaneGrid;

/** Four bytes of a plane, from a sample for each channel. */
uint32_t lfv_cuda_word(const LFVFormat *fmt, int plane, const uint32_t *samples);

/** Channels that are not in planes are kept. The fill is black. */
LFVKernelPlane lfv_cuda_plane_of(const LFVFormat *fmt, int plane, const LFVImage *dst,
                                 const LFVImage *src, int planes);

/** The same, in the format of the first input. */
static inline LFVKernelPlane lfv_cuda_plane(const LFVTask *task, int plane, const LFVImage *dst,
                                            const LFVImage *src, int planes)
{
    return lfv_cuda_plane_of(&task->in->fmt, plane, dst, src, planes);
}

/** With the size and the chunks of dst, whatever those of src. No channel is kept. */
LFVKernelPlane lfv_cuda_plane_from(const LFVTask *task, int plane, const LFVImage *dst,
                                   const LFVImage *src);

/** Makes the picture start at x = 0, if need be at the price of moving it byte by byte. */
void lfv_cuda_unalign(LFVKernelPlane *plane);

LFVPlaneGrid lfv_grid_begin(const LFVTask *task, LFVKernelFrame *frame, int border, int threads);

/** Adds a plane in tiles of w bytes and h rows, and returns its layer. */
int lfv_grid_add(LFVPlaneGrid *layers, const LFVKernelPlane *plane, int w, int h);

/** The same, for a kernel that covers another number of rows than the plane has. */
int lfv_grid_add_rows(LFVPlaneGrid *layers, const LFVKernelPlane *plane, int w, int h, int rows);

/** Describes the planes of a job that have a channel in planes for run_stencil(), and returns its
 * grid. */
LFVGrid lfv_cuda_stencil(const LFVTask *task, LFVKernelFrame *frame, const LFVJob *job, int border,
                         int planes);

/**
 * A block for strip.cuh, with the grid left at 0.
 * @param samples  of a thread
 * @param sum_size the bytes of each of their sums
 */
LFVGrid lfv_strip_block(const LFVTask *task, int halo, int samples, int sum_size);

/** The rows of a block's strip, for a box of this vertical radius on pixels of this many bytes. */
int lfv_box_rows(int radius, int bytes);

/** Describes the planes from first on for map_gray(), and returns its grid. Alpha is kept. */
LFVGrid lfv_cuda_gray_output(const LFVTask *task, LFVKernelFrame *frame, const LFVJob *job,
                             int first);

/** Describes a job for map_inputs(), and returns its grid. planes is as for lfv_map_samples(). */
LFVGrid lfv_cuda_inputs(const LFVTask *task, LFVKernelInputs *inputs, const LFVJob *job,
                        int planes);

/** Allocates a picture for lfv_cuda_align(). */
void lfv_cuda_alloc_image(LFVTask *task, LFVImage *image, const LFVSpec *spec);

/** The view of such a picture that starts as far into a chunk as like does. */
LFVImage lfv_cuda_align(const LFVTask *task, const LFVImage *image, const LFVImage *like);

/** Copies the planes that have no channel in planes. */
void lfv_cuda_copy_others(LFVTask *task, const LFVImage *dst, const LFVImage *src, int planes);

/** How kernels get gray values, with no threshold or region. */
LFVKernelGray lfv_cuda_gray(const LFVFormat *fmt);

/** What the first plane holds, as it stands in the names of kernels that read gray values. */
static inline const char *lfv_gray_name_of(const LFVFormat *fmt)
{
    return fmt->rgb ? "rgb" : lfv_type_name(fmt);
}

static inline const char *lfv_gray_name(const LFVTask *task)
{
    return lfv_gray_name_of(&task->in->fmt);
}

#endif /* LFV_CUDA_RUNTIME_PLANES_H */
