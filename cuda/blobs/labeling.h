/*
 * Connected-component labelling, for any launcher: ccl_local.cu and ccl_merge.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLOBS_LABELING_H
#define LFV_CUDA_BLOBS_LABELING_H

#include "args.h"
#include "cuda/runtime/planes.h"
#include "vision/threshold/selection.h"

typedef struct LFVCudaLabeling {
    LFV_KERNEL(LFVBlobsArgs) local, merge_borders, merge_areas, mark_kept;
} LFVCudaLabeling;

/**
 * Allocates the bits, roots, parents and areas of args, for this many words.
 * @param source an lfv_gray_name() to threshold a plane, or "bits" if a kernel has written those
 */
void lfv_cuda_labeling_prepare(LFVTask *task, LFVCudaLabeling *ccl, LFVBlobsArgs *args,
                               size_t words, const char *source);

/** Leaves each blob as a tree, with its area at the root. */
void lfv_cuda_labeling_queue(LFVTask *task, const LFVCudaLabeling *ccl, const LFVBlobsArgs *args);

/** In a row of the region, wherever a picture lies in memory. */
static inline int lfv_most_words(const LFVSelection *selection)
{
    return LFV_DIV_UP(selection->roi.w + LFV_SLACK, 32);
}

/** For kernels with a thread for each place in the list. */
static inline LFVGrid lfv_list_grid(const LFVBlobsArgs *args)
{
    return (LFVGrid){ LFV_DIV_UP((int)args->max_blobs, LFV_BLOBS_THREADS), 1, LFV_BLOBS_THREADS,
                      0 };
}

/** For kernels with a thread for each word. */
static inline LFVGrid lfv_word_grid(const LFVBlobsArgs *args)
{
    return (LFVGrid){ LFV_DIV_UP(args->words * args->rows, LFV_BLOBS_THREADS), 1, LFV_BLOBS_THREADS,
                      0 };
}

static inline LFVGrid lfv_tile_grid(const LFVBlobsArgs *args)
{
    return (LFVGrid){ LFV_DIV_UP(args->words, LFV_BLOBS_W), LFV_DIV_UP(args->rows, LFV_BLOBS_H),
                      LFV_BLOBS_THREADS, LFV_BLOBS_SHARED };
}

#endif /* LFV_CUDA_BLOBS_LABELING_H */
