/*
 * Launches pyramid.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "builder.h"
#include "cuda/runtime/planes.h"

void lfv_cuda_pyramid_prepare(LFVTask *task, LFVCudaPyramid *s, const LFVPyramid *layout)
{
    s->layout = *layout;
    LFV_FIND_KERNEL(task, s->kernel, LFVPyramidArgs, pyramid, "gray_pyramid_%s",
                    lfv_gray_name(task));
}

LFVFrameMemory lfv_cuda_pyramid_alloc(LFVTask *task, const LFVCudaPyramid *s)
{
    return lfv_cuda_alloc_for_frames(task, sizeof(uint16_t) *
                                               lfv_pyramid_start(&s->layout, s->layout.top + 1));
}

void lfv_cuda_pyramid_queue(LFVTask *task, const LFVCudaPyramid *s, LFVFrameMemory levels,
                            const LFVImage *src)
{
    const LFVPyramidArgs args = { lfv_cuda_plane(task, 0, src, src, 0),
                                  lfv_cuda_gray(&task->in->fmt), lfv_cuda(task)->batch, s->layout,
                                  levels };

    LFV_LAUNCH(task, s->kernel, args,
               (LFVGrid){ LFV_DIV_UP(src->w, LFV_PYRAMID_TILE),
                          LFV_DIV_UP(src->h, LFV_PYRAMID_TILE), LFV_PYRAMID_THREADS,
                          LFV_PYRAMID_SHARED });
}

LFVKernelGrayPlane lfv_cuda_pyramid_plane(const LFVCudaPyramid *s, LFVFrameMemory levels, int level)
{
    return (LFVKernelGrayPlane){
        lfv_frame_memory_from(levels, sizeof(uint16_t) * lfv_pyramid_start(&s->layout, level)),
        s->layout.w >> level, s->layout.h >> level
    };
}

LFVKernelGrayPlane lfv_cuda_upload_plane(LFVTask *task, const LFVGrayPlane *plane)
{
    const size_t size = sizeof(uint16_t) * lfv_plane_size(plane->w, plane->h);

    return (
        LFVKernelGrayPlane){ { lfv_cuda_upload(task, plane->levels, size) }, plane->w, plane->h };
}
