/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Launches bandpass.cu, spot_noise.cu and spots.cu. Nothing returns to the host but the final list.
 */

#include "args.h"
#include "vision/spots/spots.h"
#include "cuda/blobs/list.h"
#include "cuda/threshold/selection.h"

typedef struct State {
    LFVCudaSelection selection;
    LFVCudaList list;
    LFVSpotsArgs args;
    LFVFrameMemory left[2]; ///< by the rounds of separation, in turn
    LFV_KERNEL(LFVSpotsArgs) bandpass, find, separate, moments;
    LFV_KERNEL(LFVSpotNoiseArgs) noise;
    CUdeviceptr samples;
} State;

static size_t kept_size(const LFVSpotsArgs *a)
{
    return sizeof(uint32_t) * a->kept_pitch * a->method.h;
}

static void prepare(LFVTask *task, void *state)
{
    const LFVSpotsPlan *plan = task->plan;
    const LFVSpotMethod *m = &plan->method;
    const size_t cells = (size_t)m->across * m->down;
    const uint64_t side = 2 * m->radius + 1;
    State *s = state;
    LFVSpotsArgs *a = &s->args;

    lfv_cuda_take_costly_batches(task, lfv_list_size(plan->max_spots));
    lfv_cuda_list_prepare(task, &s->list, &a->list, plan->max_spots, 16 * cells,
                          side * side * lfv_max_value(&task->in->fmt));
    lfv_cuda_selection_prepare(task, &s->selection, &plan->sel, (LFVFrameMemory){ 0 });
    a->method = *m;
    a->weights = lfv_cuda_alloc_for_frames(task, sizeof(uint32_t) * m->w * m->h);
    a->places = lfv_cuda_alloc_for_frames(task, cells * sizeof(LFVSpotPlace));
    a->list.areas = lfv_cuda_alloc_for_frames(task, cells * sizeof(uint32_t));
    a->list.candidates = lfv_cuda_alloc_for_frames(task, cells * sizeof(uint32_t));
    for (int i = 0; i < 2; i++)
        s->left[i] = lfv_cuda_alloc_for_frames(task, cells * sizeof(uint32_t));
    a->kept_pitch = LFV_DIV_UP(m->w + LFV_SLACK, 32);
    if (task->nb_outputs)
        a->kept = lfv_cuda_alloc_for_frames(task, kept_size(a));
    if (plan->samples) {
        a->min_peak = LFV_LIST_MEMBER(&a->list, level.level);
        a->blurred = lfv_cuda_alloc_for_frames(task, sizeof(uint32_t) * m->w * m->h);
        s->samples =
            lfv_cuda_upload(task, plan->samples, LFV_NOISE_SAMPLES * sizeof(*plan->samples));
        LFV_FIND_KERNEL(task, s->noise, LFVSpotNoiseArgs, spot_noise, "spot_noise_%s",
                        lfv_gray_name(task));
    }

    LFV_FIND_KERNEL(task, s->bandpass, LFVSpotsArgs, bandpass, "bandpass_%s", lfv_gray_name(task));
    LFV_FIND_KERNEL(task, s->find, LFVSpotsArgs, spots, "find_spots");
    LFV_FIND_KERNEL(task, s->separate, LFVSpotsArgs, spots, "separate_spots");
    LFV_FIND_KERNEL(task, s->moments, LFVSpotsArgs, spots, "spot_moments");
}

static void queue_noise(LFVTask *task, const State *s, const LFVSpotsArgs *a)
{
    const LFVSpotsPlan *plan = task->plan;
    const LFVSpotNoiseArgs args = { a->list.plane, a->list.gray, a->method,   plan->noise,
                                    a->blurred,    s->samples,   a->min_peak, plan->nb_samples,
                                    task->in->w,   a->list.batch };

    LFV_LAUNCH(task, s->noise, args, (LFVGrid){ 1, 1, LFV_NOISE_BINS, LFV_NOISE_SHARED });
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const State *s = state;
    const LFVSpotMethod *m = &((const LFVSpotsPlan *)task->plan)->method;
    const int threads = LFV_BLOBS_THREADS, cell_blocks = LFV_DIV_UP(m->across * m->down, threads);
    const int spot_blocks = LFV_DIV_UP((int)s->args.list.max_blobs, LFV_SPOTS_WARPS);
    const LFVKernelPlane plane = lfv_cuda_plane(task, 0, job->src, job->src, 0);
    const LFVKernelGray gray = lfv_cuda_selection_queue(task, &s->selection, &plane);
    LFVSpotsArgs a = s->args;

    a.method = *m;
    a.list.plane = plane;
    a.list.gray = gray;
    a.list.batch = lfv_cuda(task)->batch;
    a.kept_x = m->x - ((gray.x - plane.x0) >> plane.log2_pixel);
    if (a.kept.first)
        lfv_cuda_clear_frames(task, a.kept, kept_size(&a));
    LFV_LAUNCH(task, s->bandpass, a,
               (LFVGrid){ LFV_DIV_UP(m->w, LFV_BAND_TILE), LFV_DIV_UP(m->h, LFV_BAND_TILE), threads,
                          LFV_BAND_SHARED(lfv_band_halo(m->radius, m->blur_radius)) });
    if (a.min_peak.first)
        queue_noise(task, s, &a);
    LFV_LAUNCH(task, s->find, a,
               (LFVGrid){ LFV_DIV_UP(m->across, LFV_SPOTS_WARPS * LFV_CELLS_OF_WARP), m->down,
                          threads, 0 });
    for (int round = 0; round < LFV_SEPARATION_ROUNDS; round++) {
        a.rivals = round ? a.left : a.list.areas;
        a.left = round < LFV_SEPARATION_ROUNDS - 1 ? s->left[round % 2] : (LFVFrameMemory){ 0 };
        LFV_LAUNCH(task, s->separate, a, (LFVGrid){ cell_blocks, 1, threads, 0 });
    }
    lfv_cuda_list_select(task, &s->list, a.list, cell_blocks);
    LFV_LAUNCH(task, s->moments, a,
               (LFVGrid){ LFV_MIN(spot_blocks, LFV_ENOUGH_BLOCKS), 1, threads, 0 });
    lfv_cuda_selection_show(task, &s->selection, job, &plane, &gray, a.kept, a.kept_pitch);
    lfv_cuda_list_read_back(task, &s->list, &a.list);
}

static void collect(LFVTask *task, void *state)
{
    const LFVBlobList *list = lfv_cuda_list_collect(task, &((const State *)state)->list);
    LFVSpotsPlan *plan = task->plan;

    if (plan->samples)
        plan->method.min_peak = list->level.level;
    lfv_spots_finish(task, (int)list->kept, list->candidates);
}

const LFVLauncher lfv_launcher_spots = { sizeof(State), prepare, queue, collect };
