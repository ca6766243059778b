/*
 * What the launchers of centroid and blobs share: a result in device and in pinned memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_READBACK_H
#define LFV_CUDA_RUNTIME_READBACK_H

#include "vision/base/result.h"
#include "cuda/threshold/selection.h"

typedef struct LFVReadback {
    CUdeviceptr device;
    void *host;
    LFV_KERNEL(LFVReadbackArgs) kernel;
} LFVReadback;

static inline void lfv_readback_prepare(LFVTask *task, LFVReadback *readback, size_t size)
{
    readback->device = lfv_cuda_alloc(task, size);
    readback->host = lfv_cuda_alloc_pinned(task, size);
    LFV_FIND_KERNEL(task, readback->kernel, LFVReadbackArgs, readback, "readback");
}

/** @param most the most words that args can come to */
static inline void lfv_readback_queue(LFVTask *task, const LFVReadback *readback,
                                      LFVReadbackArgs args, int most)
{
    int blocks = LFV_MIN(LFV_DIV_UP(most, LFV_READBACK_THREADS), 128);

    args.src = readback->device;
    args.dst = (uintptr_t)readback->host;
    LFV_LAUNCH(task, readback->kernel, args, (LFVGrid){ blocks, 1, LFV_READBACK_THREADS, 0 });
}

static inline LFVObject lfv_object_in_box(LFVKernelBox box)
{
    return (LFVObject){ .x1 = LFV_MAX_SIDE - (int)box.left,
                        .y1 = LFV_MAX_SIDE - (int)box.up,
                        .x2 = (int)box.right - 1,
                        .y2 = (int)box.down - 1 };
}

#endif /* LFV_CUDA_RUNTIME_READBACK_H */
