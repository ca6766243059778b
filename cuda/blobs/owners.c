/*
 * Launches basins.cu and owners.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/blobs/blobs.h"
#include "owners.h"

#define WARPS (LFV_BLOBS_THREADS / 32)
/* Each leaves at most three quarters of the shallow basins, and mostly far fewer. */
#define WIDE_ROUNDS 3

static void prepare_split(LFVTask *task, LFVCudaOwners *s, const LFVSplitter *split)
{
    static const char *const basins[] = { "point_uphill", "climb_to_peaks", "list_borders" };
    static const char *const merges[] = { "raise_saddles", "choose_edges", "merge_shallow" };
    LFVOwnersArgs *a = &s->args;
    size_t pixels;

    lfv_cuda_alloc_image(task, &s->mask, split->distance->in);
    lfv_cuda_alloc_image(task, &s->heights, split->distance->out);
    a->mask = (uintptr_t)s->mask.data[0];
    a->mask_pitch = (int32_t)s->mask.pitch[0];
    a->relief = split->relief;
    a->relief.heights = (const uint16_t *)s->heights.data[0];
    a->relief.pitch = (int32_t)s->heights.pitch[0] / 2;
    pixels = (size_t)a->relief.pitch * a->relief.h;
    a->parents = lfv_cuda_alloc(task, pixels * sizeof(uint32_t));
    a->basins = lfv_cuda_alloc(task, pixels / 2 * sizeof(LFVKernelBasin));
    a->firsts = lfv_cuda_alloc_for_frames(task, (pixels / 2 + 1) * sizeof(uint32_t));
    for (int i = 0; i < 2; i++)
        a->borders[i] = lfv_cuda_alloc(task, (pixels + 1) * sizeof(uint32_t));
    LFV_FIND_KERNEL(task, s->paint_mask, LFVOwnersArgs, basins, "paint_mask");
    LFV_FIND_KERNEL(task, s->finish_merging, LFVOwnersArgs, basins, "finish_merging");
    for (int i = 0; i < 3; i++) {
        LFV_FIND_KERNEL(task, s->basins[i], LFVOwnersArgs, basins, "%s", basins[i]);
        LFV_FIND_KERNEL(task, s->merges[i], LFVOwnersArgs, basins, "%s", merges[i]);
    }
}

void lfv_cuda_owners_prepare(LFVTask *task, LFVCudaOwners *s, LFVBlobsArgs *a)
{
    const LFVBlobsPlan *plan = task->plan;
    const char *source = plan->reads_labels ? lfv_gray_name(task) : "parts";

    a->layer_rows = LFV_ALIGN(plan->sel.roi.h + 1, LFV_BLOBS_H);
    a->rows = 2 * a->layer_rows;
    s->args.cuts = lfv_cuda_alloc_for_frames(task, sizeof(uint32_t) * a->layer_rows *
                                                       lfv_most_words(&plan->sel));
    if (plan->reads_labels) {
        s->args.firsts = lfv_cuda_alloc_for_frames(task, sizeof(uint32_t) << task->in->fmt.depth);
        LFV_FIND_KERNEL(task, s->read_labels, LFVOwnersArgs, owners, "read_labels_%s", source);
    } else {
        prepare_split(task, s, &plan->split);
    }
    LFV_FIND_KERNEL(task, s->find_cuts, LFVOwnersArgs, owners, "find_cuts_%s", source);
    LFV_FIND_KERNEL(task, s->deal_runs, LFVOwnersArgs, owners, "deal_runs_%s", source);
}

static void queue_split(LFVTask *task, const LFVCudaOwners *s, LFVOwnersArgs a)
{
    const int threads = LFV_BLOBS_THREADS, w = a.relief.w, h = a.relief.h;
    const LFVGrid pixels = { LFV_DIV_UP(w, 32), LFV_DIV_UP(h, WARPS * LFV_BASINS_ROWS), threads,
                             0 };
    const LFVGrid listed = { LFV_MIN(pixels.w * pixels.h, LFV_ENOUGH_BLOCKS), 1, threads, 0 };

    LFV_LAUNCH(task, s->paint_mask, a,
               (LFVGrid){ LFV_DIV_UP(LFV_DIV_UP(w, 16) * h, threads), 1, threads, 0 });
    lfv_task_run_child(((const LFVBlobsPlan *)task->plan)->split.distance,
                       &(LFVJob){ { s->mask }, { s->heights } });
    for (int i = 0; i < LFV_COUNT(s->basins); i++)
        LFV_LAUNCH(task, s->basins[i], a, pixels);
    for (a.round = 0; a.round < WIDE_ROUNDS; a.round++)
        for (int i = 0; i < LFV_COUNT(s->merges); i++)
            LFV_LAUNCH(task, s->merges[i], a, listed);
    LFV_LAUNCH(task, s->finish_merging, a, (LFVGrid){ 1, 1, LFV_FINISH_THREADS, 0 });
}

void lfv_cuda_owners_queue(LFVTask *task, const LFVCudaOwners *s, const LFVBlobsArgs *blobs)
{
    LFVOwnersArgs a = s->args;

    a.blobs = *blobs;
    if (a.mask)
        queue_split(task, s, a);
    LFV_LAUNCH(task, s->find_cuts, a,
               (LFVGrid){ LFV_DIV_UP(blobs->words * blobs->layer_rows, LFV_BLOBS_THREADS), 1,
                          LFV_BLOBS_THREADS, 0 });
    LFV_LAUNCH(task, s->deal_runs, a,
               (LFVGrid){ LFV_DIV_UP(blobs->words, 32),
                          LFV_DIV_UP(blobs->gray.y_end - blobs->gray.y, WARPS), LFV_BLOBS_THREADS,
                          0 });
}

void lfv_cuda_owners_finish(LFVTask *task, const LFVCudaOwners *s, const LFVBlobsArgs *blobs)
{
    LFVOwnersArgs a = s->args;

    a.blobs = *blobs;
    if (s->read_labels.function)
        LFV_LAUNCH(task, s->read_labels, a, lfv_list_grid(blobs));
}
