/*
 * Launches arenas.cu, and the search for the threshold of each arena.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <stdlib.h>

#include "vision/blobs/blobs.h"
#include "walls.h"

/* The histograms of as many arenas as fit in this are made at once. */
#define HISTOGRAM_BYTES (16 << 20)

_Static_assert(LFV_MAX_REGIONS < 1 << LFV_ARENA_BITS &&
                   LFV_ARENA_WORD(0, LFV_MAX_LAYERS - 1) < LFV_NO_ARENA,
               "an arena and its layer fit in 16 bits");

static CUdeviceptr upload_arena_words(LFVTask *task)
{
    const LFVBlobsPlan *plan = task->plan;
    const LFVRoi *roi = &plan->sel.roi;
    const size_t pitch = 32 * (size_t)lfv_bitmap_pitch(task->in->w);
    uint16_t *words = malloc(roi->h * pitch * sizeof(*words));
    CUdeviceptr memory;

    if (!words) {
        task->out_of_memory = 1;
        return 0;
    }
    for (size_t i = 0; i < roi->h * pitch; i++)
        words[i] = LFV_NO_ARENA;
    for (int i = 0; i < roi->first_run[task->in->h]; i++) {
        const int arena = plan->arenas.of_run[i];

        for (int x = roi->runs[i].x0; x < roi->runs[i].x1; x++)
            words[(roi->runs[i].y - roi->y) * pitch + x] =
                LFV_ARENA_WORD(arena, plan->arenas.layers[arena]);
    }
    memory = lfv_cuda_upload(task, words, roi->h * pitch * sizeof(*words));
    free(words);
    return memory;
}

static int arenas_at_once(const LFVTask *task)
{
    return LFV_MIN(((const LFVBlobsPlan *)task->plan)->sel.roi.nb_regions,
                   HISTOGRAM_BYTES / 4 >> task->in->fmt.depth);
}

size_t lfv_cuda_arenas_bytes(const LFVTask *task)
{
    const LFVBlobsPlan *plan = task->plan;

    return plan->arenas.nb_layers && plan->sel.method != LFV_THRESHOLD_FIXED
               ? sizeof(uint32_t) * arenas_at_once(task) << task->in->fmt.depth
               : 0;
}

static void prepare_search(LFVTask *task, LFVCudaArenas *arenas)
{
    const LFVSelection *sel = &((const LFVBlobsPlan *)task->plan)->sel;
    const LFVRegion *regions = sel->roi.regions;
    const int count = sel->roi.nb_regions;
    uint32_t first_runs[LFV_MAX_REGIONS + 1] = { 0 };

    for (int i = 0; i < count; i++)
        first_runs[i + 1] = first_runs[i] + regions[i].nb_runs;
    arenas->first_runs = lfv_cuda_upload(task, first_runs, (count + 1) * sizeof(*first_runs));
    /* The runs of all regions lie together, in their order. */
    if (first_runs[count])
        arenas->runs = lfv_cuda_upload(task, regions->runs, first_runs[count] * sizeof(LFVRun));
    lfv_readback_prepare(task, &arenas->levels, count * sizeof(LFVKernelLevel));
    lfv_cuda_search_prepare(task, &arenas->search, sel, arenas_at_once(task));
    LFV_FIND_KERNEL(task, arenas->count, LFVRegionHistogramArgs, histogram, "region_histograms_%s",
                    lfv_gray_name(task));
}

void lfv_cuda_arenas_prepare(LFVTask *task, LFVCudaArenas *arenas, LFVBlobsArgs *a)
{
    const LFVBlobsPlan *plan = task->plan;

    if (plan->sel.method != LFV_THRESHOLD_FIXED)
        prepare_search(task, arenas);
    /* No tile of the labelling may reach into two layers. */
    a->layer_rows = LFV_ALIGN(plan->sel.roi.h + 1, LFV_BLOBS_H);
    a->rows = a->layer_rows * plan->arenas.nb_layers;
    a->arenas = upload_arena_words(task);
    a->arena_levels = arenas->levels.device;
    LFV_FIND_KERNEL(task, arenas->threshold, LFVBlobsArgs, arenas, "threshold_arenas_%s",
                    lfv_gray_name(task));
    LFV_FIND_KERNEL(task, arenas->find_first_pixels, LFVBlobsArgs, arenas, "find_first_pixels");
}

void lfv_cuda_arenas_search(LFVTask *task, const LFVCudaArenas *arenas, const LFVBlobsArgs *a)
{
    const LFVSelection *sel = &((const LFVBlobsPlan *)task->plan)->sel;
    const int count = sel->roi.nb_regions, levels = a->gray.max_value + 1;
    const LFVReadbackArgs readback = { .words = count * (int)sizeof(LFVKernelLevel) / 8 };
    LFVRegionHistogramArgs args = {
        .all = lfv_cuda_search_args(task, &arenas->search, sel, &a->plane, &a->gray),
        .runs = arenas->runs,
        .missing = task->in->fmt.stands_for_float ? lfv_missing_level(sel) : -1,
    };

    for (int first = 0; first < count; first += arenas_at_once(task)) {
        const int batch = LFV_MIN(arenas_at_once(task), count - first);
        const int across =
            LFV_MIN(LFV_DIV_UP(LFV_ENOUGH_BLOCKS, batch), LFV_DIV_UP(sel->roi.h, 32));

        args.first_runs = arenas->first_runs + first * sizeof(uint32_t);
        args.all.gray.level_at =
            lfv_frame_memory_from(a->arena_levels, first * sizeof(LFVKernelLevel));
        LFV_LAUNCH(task, arenas->count, args,
                   (LFVGrid){ across, batch, LFV_REDUCE_THREADS,
                              levels <= LFV_HISTOGRAM_BINS ? 4 * levels : 0 });
        lfv_cuda_search_queue(task, &arenas->search, &args.all, batch);
    }
    lfv_readback_queue(task, &arenas->levels, readback, readback.words);
}

void lfv_cuda_arenas_queue(LFVTask *task, const LFVCudaArenas *arenas, const LFVBlobsArgs *a)
{
    LFV_LAUNCH(task, arenas->threshold, *a,
               (LFVGrid){ LFV_DIV_UP(a->words, LFV_BLOBS_W), a->layer_rows / LFV_ARENA_ROWS,
                          LFV_BLOBS_THREADS, 0 });
}

void lfv_cuda_arenas_collect(LFVTask *task, const LFVCudaArenas *arenas)
{
    const LFVBlobsPlan *plan = task->plan;
    const LFVKernelLevel *levels = lfv_readback_result(task, &arenas->levels);

    for (int i = 0; i < plan->sel.roi.nb_regions; i++)
        plan->arenas.thresholds[i] = levels[i].threshold;
}
