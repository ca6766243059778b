/*
 * Finds automatic thresholds in histograms that are on the GPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_THRESHOLD_SEARCH_H
#define LFV_CUDA_THRESHOLD_SEARCH_H

#include "args.h"
#include "vision/threshold/selection.h"
#include "cuda/runtime/planes.h"

typedef struct LFVCudaSearch {
    LFVFrameMemory histograms; ///< each search leaves them empty
    int stride;
    LFV_KERNEL(LFVHistogramArgs) otsu, final, noise;
} LFVCudaSearch;

/** @param count the most histograms that are searched at once */
void lfv_cuda_search_prepare(LFVTask *task, LFVCudaSearch *search, const LFVSelection *sel,
                             int count);

static inline LFVHistogramArgs
lfv_cuda_search_args(const LFVTask *task, const LFVCudaSearch *search, const LFVSelection *sel,
                     const LFVKernelPlane *plane, const LFVKernelGray *gray)
{
    return (LFVHistogramArgs){ *plane,
                               *gray,
                               search->histograms,
                               sel->snr,
                               .stride = search->stride,
                               .batch = lfv_cuda(task)->batch };
}

/** Leaves an LFVKernelLevel for each histogram, from args->gray.level_at on. */
void lfv_cuda_search_queue(LFVTask *task, const LFVCudaSearch *search, const LFVHistogramArgs *args,
                           int count);

#endif /* LFV_CUDA_THRESHOLD_SEARCH_H */
