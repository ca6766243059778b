/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The list of objects on the GPU: the choice of the largest candidates, and their way to the host.
 */

#ifndef LFV_CUDA_BLOBS_LIST_H
#define LFV_CUDA_BLOBS_LIST_H

#include "args.h"
#include "cuda/runtime/readback.h"

typedef struct LFVCudaList {
    LFVReadback readback;
    LFV_KERNEL(LFVBlobsArgs) select_pass, select_keep;
    /** Of the job last collected: each object's first, above its place in the list. */
    uint64_t *order;
    uint64_t *spare; ///< for sorting that
} LFVCudaList;

/** The bytes of such a list. */
static inline size_t lfv_list_size(int max_blobs)
{
    return sizeof(LFVBlobList) + max_blobs * sizeof(LFVBlobSums);
}

/** The memory of a member of the LFVBlobList. */
#define LFV_LIST_MEMBER(args, member) \
    lfv_frame_memory_from((args)->list, offsetof(LFVBlobList, member))

/**
 * Sets the arguments that radix_select.cu takes, all but the candidates and their areas.
 * @param nodes     above the number of any candidate
 * @param sure_area from which on a candidate is sure to be kept, or the largest that one can have
 */
void lfv_cuda_list_prepare(LFVTask *task, LFVCudaList *list, LFVBlobsArgs *args, int max_blobs,
                           size_t nodes, uint32_t sure_area);

/** Gives each candidate that is kept its place. More blocks than these would have nothing to do. */
void lfv_cuda_list_select(LFVTask *task, const LFVCudaList *list, LFVBlobsArgs args, int blocks);

void lfv_cuda_list_read_back(LFVTask *task, const LFVCudaList *list, const LFVBlobsArgs *args);

/** Fills the result's objects with their sums. They are in the order of first, which is their id.
 */
const LFVBlobList *lfv_cuda_list_collect(LFVTask *task, const LFVCudaList *list);

#endif /* LFV_CUDA_BLOBS_LIST_H */
