/*
 * The scores of templates in a picture, on the GPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CORRELATE_CORRELATOR_H
#define LFV_CUDA_CORRELATE_CORRELATOR_H

#include "args.h"
#include "cuda/pyramid/builder.h"

typedef struct LFVCudaCorrelator {
    LFVCorrelateArgs args;
    LFVGrid norms_grid, grid;
    LFV_KERNEL(LFVCorrelateArgs) find_norms, correlate;
} LFVCudaCorrelator;

/** Memory that correlations which run one after another can share. */
typedef struct LFVCudaScores {
    LFVFrameMemory norms, scores;
} LFVCudaScores;

/** The bytes of that memory, for one frame of one correlation. */
size_t lfv_cuda_scores_size(const LFVCorrelation *shape);

LFVCudaScores lfv_cuda_scores_alloc(LFVTask *task, const LFVCorrelation *shapes, int count);

void lfv_cuda_correlator_prepare(LFVTask *task, LFVCudaCorrelator *correlator,
                                 const LFVCorrelation *shape, LFVCudaScores memory);

void lfv_cuda_correlate(LFVTask *task, const LFVCudaCorrelator *correlator,
                        LFVKernelGrayPlane templates, LFVKernelGrayPlane picture);

#endif /* LFV_CUDA_CORRELATE_CORRELATOR_H */
