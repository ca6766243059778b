/*
 * The threshold and the region, as kernels take them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_THRESHOLD_SELECTION_H
#define LFV_CUDA_THRESHOLD_SELECTION_H

#include "search.h"

typedef struct LFVCudaSelection {
    const LFVSelection *sel;
    CUdeviceptr spans, inside;
    LFVFrameMemory level;
    LFVSpan common;
    LFVCudaSearch search;
    LFV_KERNEL(LFVHistogramArgs) count;
    LFV_KERNEL(LFVOutputArgs) show;
} LFVCudaSelection;

/**
 * @param level where the LFVKernelLevel is to be left, unless the threshold is fixed; none if the
 *              caller finds its own
 */
void lfv_cuda_selection_prepare(LFVTask *task, LFVCudaSelection *cs, const LFVSelection *sel,
                                LFVFrameMemory level);

/** Queues the search for the threshold unless it is fixed, and describes the first plane. */
LFVKernelGray lfv_cuda_selection_queue(LFVTask *task, const LFVCudaSelection *cs,
                                       const LFVKernelPlane *plane);

/** Queues a measurement's output, if it has one. kept and its pitch are as in LFVOutputArgs. */
void lfv_cuda_selection_show(LFVTask *task, const LFVCudaSelection *cs, const LFVJob *job,
                             const LFVKernelPlane *plane, const LFVKernelGray *gray,
                             LFVFrameMemory kept, int kept_pitch);

/** Takes over the threshold of a job that is being collected. */
static inline void lfv_cuda_selection_collect(LFVSelection *sel, const LFVKernelLevel *level)
{
    if (sel->method != LFV_THRESHOLD_FIXED)
        sel->threshold = level->threshold;
}

/** The tiles of cuda/device/thread_tile.cuh that cover the region, with rows for each thread. */
LFVGrid lfv_cuda_reduce_grid(const LFVKernelGray *gray, int threads, int rows);

#endif /* LFV_CUDA_THRESHOLD_SELECTION_H */
