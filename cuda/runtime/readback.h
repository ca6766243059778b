/*
 * A measurement's result: in device memory for each frame of a launch, and in pinned memory for
 * each slot.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_READBACK_H
#define LFV_CUDA_RUNTIME_READBACK_H

#include "launch.h"
#include "vision/base/result.h"

typedef struct LFVReadback {
    LFVFrameMemory device;
    LFVFrameMemory host;
    LFV_KERNEL(LFVReadbackArgs) kernel;
} LFVReadback;

static inline void lfv_readback_prepare(LFVTask *task, LFVReadback *readback, size_t size)
{
    readback->device = lfv_cuda_alloc_for_frames(task, size);
    readback->host = lfv_cuda_alloc_for_slots(task, size);
    LFV_FIND_KERNEL(task, readback->kernel, LFVReadbackArgs, readback, "readback");
}

/** Completes the arguments for the jobs that are being submitted. */
static inline LFVReadbackArgs lfv_readback_args(const LFVTask *task, const LFVReadback *readback,
                                                LFVReadbackArgs args)
{
    args.src = readback->device;
    args.dst = lfv_cuda_submitted_slots(task, readback->host);
    return args;
}

/** @param most the most words that args can come to */
static inline void lfv_readback_queue(LFVTask *task, const LFVReadback *readback,
                                      LFVReadbackArgs args, int most)
{
    int blocks = LFV_MIN(LFV_DIV_UP(most, LFV_READBACK_THREADS), 128);

    args = lfv_readback_args(task, readback, args);
    LFV_LAUNCH(task, readback->kernel, args, (LFVGrid){ blocks, 1, LFV_READBACK_THREADS, 0 });
}

/** The result of the job that is being collected. */
static inline const void *lfv_readback_result(const LFVTask *task, const LFVReadback *readback)
{
    return lfv_cuda_collected_slot(task, readback->host);
}

static inline LFVObject lfv_object_in_box(LFVKernelBox box)
{
    return (LFVObject){ .x1 = LFV_MAX_SIDE - (int)box.left,
                        .y1 = LFV_MAX_SIDE - (int)box.up,
                        .x2 = (int)box.right - 1,
                        .y2 = (int)box.down - 1 };
}

#endif /* LFV_CUDA_RUNTIME_READBACK_H */
