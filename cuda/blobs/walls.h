/*
 * Regions with walls on the GPU: their thresholds, and their layers of bits.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLOBS_WALLS_H
#define LFV_CUDA_BLOBS_WALLS_H

#include "args.h"
#include "cuda/runtime/readback.h"
#include "cuda/threshold/selection.h"

typedef struct LFVCudaArenas {
    LFV_KERNEL(LFVBlobsArgs) threshold, find_first_pixels;

    /* For automatic thresholds. */
    LFVCudaSearch search;
    LFV_KERNEL(LFVRegionHistogramArgs) count;
    LFVReadback levels;
    CUdeviceptr runs, first_runs;
} LFVCudaArenas;

/** What the histograms of one frame will take. */
size_t lfv_cuda_arenas_bytes(const LFVTask *task);

/** Sets the rows of args, and all that it has of arenas. */
void lfv_cuda_arenas_prepare(LFVTask *task, LFVCudaArenas *arenas, LFVBlobsArgs *args);

/** Finds the automatic threshold of each arena. */
void lfv_cuda_arenas_search(LFVTask *task, const LFVCudaArenas *arenas, const LFVBlobsArgs *args);

/** Writes the bits of all layers. */
void lfv_cuda_arenas_queue(LFVTask *task, const LFVCudaArenas *arenas, const LFVBlobsArgs *args);

/** Takes over the thresholds of a job that is being collected. */
void lfv_cuda_arenas_collect(LFVTask *task, const LFVCudaArenas *arenas);

#endif /* LFV_CUDA_BLOBS_WALLS_H */
