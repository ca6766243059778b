/*
 * Template matching on the GPU. The host chooses among the peaks.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/correlate/correlator.h"
#include "cuda/runtime/readback.h"
#include "vision/match/match.h"

typedef struct State {
    LFVCudaPyramid pyramid;
    LFVFrameMemory gray;
    LFVKernelGrayPlane pattern;
    LFVCudaCorrelator correlator;
    LFVPeaksArgs peaks;
    LFV_KERNEL(LFVPeaksArgs) list_peaks;
    LFVFrameMemory lists;
    LFVReadback count;
} State;

static size_t list_size(const LFVPeakMethod *m)
{
    return sizeof(LFVPeak) * LFV_MAX(m->across * m->down, 1);
}

static void prepare(LFVTask *task, void *state)
{
    const LFVMatchPlan *plan = task->plan;
    const LFVPeakMethod *m = &plan->method;
    State *s = state;
    LFVCudaScores memory;

    lfv_cuda_take_costly_batches(task, list_size(m));
    if (!plan->pattern.levels)
        return;
    lfv_cuda_pyramid_prepare(task, &s->pyramid, &plan->pyramid);
    s->gray = lfv_cuda_pyramid_alloc(task, &s->pyramid);
    s->pattern = lfv_cuda_upload_plane(task, &plan->pattern);
    memory = lfv_cuda_scores_alloc(task, &m->shape, 1);
    lfv_cuda_correlator_prepare(task, &s->correlator, &m->shape, memory);
    lfv_readback_prepare(task, &s->count, sizeof(uint64_t));
    s->lists = lfv_cuda_alloc_for_slots(task, list_size(m));
    s->peaks = (LFVPeaksArgs){ *m, memory.scores,
                               lfv_cuda_upload(task, plan->inside.words, plan->inside.size),
                               s->count.device };
    LFV_FIND_KERNEL(task, s->list_peaks, LFVPeaksArgs, match_peaks, "list_peaks");
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const State *s = state;
    const LFVPeakMethod *m = &s->peaks.method;
    LFVPeaksArgs args = s->peaks;

    if (!m->across)
        return;
    args.list = lfv_cuda_submitted_slots(task, s->lists);
    lfv_cuda_pyramid_queue(task, &s->pyramid, s->gray, job->src);
    lfv_cuda_correlate(task, &s->correlator, s->pattern,
                       lfv_cuda_pyramid_plane(&s->pyramid, s->gray, 0));
    LFV_LAUNCH(
        task, s->list_peaks, args,
        (LFVGrid){ LFV_DIV_UP(m->across, LFV_PEAKS_THREADS), m->down, LFV_PEAKS_THREADS, 0 });
    lfv_readback_queue(task, &s->count, (LFVReadbackArgs){ .words = 1, .clear = 1 }, 1);
}

static void collect(LFVTask *task, void *state)
{
    const State *s = state;
    const uint32_t *count = lfv_readback_result(task, &s->count);

    if (count)
        lfv_match_finish(task, lfv_cuda_collected_slot(task, s->lists), (int)*count);
}

const LFVLauncher lfv_launcher_match = { sizeof(State), prepare, queue, collect };
