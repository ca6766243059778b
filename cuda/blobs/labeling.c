/*
 * Launches connected-component labelling.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "labeling.h"

void lfv_cuda_labeling_prepare(LFVTask *task, LFVCudaLabeling *ccl, LFVBlobsArgs *args,
                               size_t words, const char *source)
{
    const size_t nodes = 16 * words;

    args->bits = lfv_cuda_alloc_for_frames(task, words * sizeof(uint32_t));
    args->roots = lfv_cuda_alloc_for_frames(task, words * sizeof(uint32_t));
    args->parents = lfv_cuda_alloc_for_frames(task, nodes * sizeof(uint32_t));
    args->areas = lfv_cuda_alloc_for_frames(task, nodes * sizeof(uint32_t));
    LFV_FIND_KERNEL(task, ccl->local, LFVBlobsArgs, ccl_local, "ccl_local_%s", source);
    LFV_FIND_KERNEL(task, ccl->merge_borders, LFVBlobsArgs, ccl_merge, "ccl_merge_borders");
    LFV_FIND_KERNEL(task, ccl->merge_areas, LFVBlobsArgs, ccl_merge, "ccl_merge_areas");
    LFV_FIND_KERNEL(task, ccl->mark_kept, LFVBlobsArgs, kept, "mark_kept");
}

void lfv_cuda_labeling_queue(LFVTask *task, const LFVCudaLabeling *ccl, const LFVBlobsArgs *args)
{
    const LFVGrid tiles = lfv_tile_grid(args);

    LFV_LAUNCH(task, ccl->local, *args, tiles);
    LFV_LAUNCH(task, ccl->merge_borders, *args,
               (LFVGrid){ tiles.w, tiles.h, LFV_MERGE_THREADS, 0 });
    LFV_LAUNCH(task, ccl->merge_areas, *args, lfv_word_grid(args));
}
