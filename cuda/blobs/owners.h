/*
 * Labels and splits on the GPU, in place of the labelling.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLOBS_OWNERS_H
#define LFV_CUDA_BLOBS_OWNERS_H

#include "labeling.h"

typedef struct LFVCudaOwners {
    LFVOwnersArgs args;
    LFV_KERNEL(LFVOwnersArgs) find_cuts, deal_runs;
    LFV_KERNEL(LFVOwnersArgs) read_labels; ///< NULL for a split

    LFVImage mask, heights;
    LFV_KERNEL(LFVOwnersArgs) paint_mask, basins[3], merges[3], finish_merging;
} LFVCudaOwners;

/** Sets the rows and the layers of args. */
void lfv_cuda_owners_prepare(LFVTask *task, LFVCudaOwners *owners, LFVBlobsArgs *args);

/** Leaves each object as a tree, with its area at the root. A split starts from the first layer's
 * bits. */
void lfv_cuda_owners_queue(LFVTask *task, const LFVCudaOwners *owners, const LFVBlobsArgs *args);

/** Must end each job, once the list is chosen. It gives the objects their labels, if any. */
void lfv_cuda_owners_finish(LFVTask *task, const LFVCudaOwners *owners, const LFVBlobsArgs *args);

#endif /* LFV_CUDA_BLOBS_OWNERS_H */
