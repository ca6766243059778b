/*
 * Launches otsu.cu and noise.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/threshold/otsu.h"
#include "search.h"

void lfv_cuda_search_prepare(LFVTask *task, LFVCudaSearch *search, const LFVSelection *sel,
                             int count)
{
    const int levels = lfv_max_value(&task->in->fmt) + 1;
    const int splits = (1 + levels / LFV_OTSU_THREADS) * (int)sizeof(LFVSplit);

    search->stride = LFV_ALIGN(4 * levels + splits, 16);
    search->histograms = lfv_cuda_alloc_for_frames(task, (size_t)count * search->stride);
    if (sel->method == LFV_THRESHOLD_NOISE) {
        LFV_FIND_KERNEL(task, search->noise, LFVHistogramArgs, noise, "noise");
        return;
    }
    LFV_FIND_KERNEL(task, search->otsu, LFVHistogramArgs, otsu, "otsu");
    LFV_FIND_KERNEL(task, search->final, LFVHistogramArgs, otsu, "otsu_final");
}

void lfv_cuda_search_queue(LFVTask *task, const LFVCudaSearch *search, const LFVHistogramArgs *args,
                           int count)
{
    const int levels = args->gray.max_value + 1, threads = LFV_MIN(levels, LFV_OTSU_THREADS);
    LFVGrid grid = { levels / threads, count, threads,
                     LFV_SCAN_SCRATCH + threads * (int)sizeof(LFVSplit) };

    if (search->noise.function) {
        LFV_LAUNCH(task, search->noise, *args,
                   (LFVGrid){ 1, count, LFV_MIN(levels / 4, LFV_OTSU_THREADS), LFV_SCAN_SCRATCH });
        return;
    }
    LFV_LAUNCH(task, search->otsu, *args, grid);
    if (grid.w > 1) {
        grid.threads = LFV_MAX(grid.w, 32);
        LFV_LAUNCH(task, search->final, *args, grid);
    }
}
