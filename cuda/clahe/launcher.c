/*
 * Launches CLAHE: the histogram of each tile, and then clahe.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "args.h"
#include "cuda/runtime/planes.h"
#include "cuda/threshold/args.h"
#include "vision/clahe/clahe.h"

/* A grid has no more rows than this. */
#define TILES_AT_ONCE 32768

typedef struct State {
    LFVClaheArgs args;
    CUdeviceptr runs, first_runs;
    LFV_KERNEL(LFVRegionHistogramArgs) count;
    LFV_KERNEL(LFVClaheArgs) tables, apply;
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVClahePlan *plan = task->plan;
    const size_t bins_size = sizeof(uint32_t) * plan->nb_tiles << plan->method.depth;
    State *s = state;

    lfv_cuda_take_costly_batches(task, bins_size + lfv_clahe_cells_size(task));
    s->args = (LFVClaheArgs){ plan->method, .gray = lfv_cuda_gray(&task->in->fmt) };
    s->args.bins = lfv_cuda_alloc_for_frames(task, bins_size);
    s->args.cells = lfv_cuda_alloc_for_frames(task, lfv_clahe_cells_size(task));
    s->runs =
        lfv_cuda_upload(task, plan->runs, plan->first_runs[plan->nb_tiles] * sizeof(*plan->runs));
    s->first_runs =
        lfv_cuda_upload(task, plan->first_runs, (plan->nb_tiles + 1) * sizeof(*plan->first_runs));
    LFV_FIND_KERNEL(task, s->count, LFVRegionHistogramArgs, histogram, "region_histograms_%s",
                    lfv_gray_name(task));
    LFV_FIND_KERNEL(task, s->tables, LFVClaheArgs, clahe, "clahe_tables_%s",
                    lfv_type_name(&task->in->fmt));
    LFV_FIND_KERNEL(task, s->apply, LFVClaheArgs, clahe, "clahe_apply_%s", lfv_gray_name(task));
}

static void queue_histograms(LFVTask *task, const State *s, const LFVClaheArgs *a)
{
    const LFVClahePlan *plan = task->plan;
    const int levels = 1 << a->method.depth;
    const int across = LFV_MIN(LFV_DIV_UP(LFV_ENOUGH_BLOCKS, plan->nb_tiles),
                               LFV_DIV_UP((int)plan->first_runs[1], LFV_REDUCE_THREADS / 32));

    for (int first = 0; first < plan->nb_tiles; first += TILES_AT_ONCE) {
        const LFVRegionHistogramArgs args = {
            .all = { a->plane, a->gray,
                     lfv_frame_memory_from(a->bins, sizeof(uint32_t) * first * levels),
                     .stride = 4 * levels, .batch = a->batch },
            .runs = s->runs,
            .first_runs = s->first_runs + first * sizeof(uint32_t),
            .missing = -1,
        };

        LFV_LAUNCH(task, s->count, args,
                   (LFVGrid){ across, LFV_MIN(plan->nb_tiles - first, TILES_AT_ONCE),
                              LFV_REDUCE_THREADS, levels <= LFV_HISTOGRAM_BINS ? 4 * levels : 0 });
    }
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const int planes = task->in->fmt.rgb ? LFV_COLOR_PLANES : 1 << LFV_Y;
    const int runs = (1 << task->in->fmt.depth) / LFV_CLAHE_RUN(task->in->fmt.bytes);
    const State *s = state;
    LFVClaheArgs a = s->args;

    a.plane = lfv_cuda_plane(task, 0, job->dst, job->src, planes);
    a.batch = lfv_cuda(task)->batch;
    queue_histograms(task, s, &a);
    LFV_LAUNCH(task, s->tables, a,
               (LFVGrid){ ((const LFVClahePlan *)task->plan)->nb_tiles, 1,
                          LFV_MIN(runs, LFV_CLAHE_TABLE_THREADS), LFV_SCAN_SCRATCH });
    LFV_LAUNCH(task, s->apply, a,
               (LFVGrid){ LFV_DIV_UP(a.plane.x1, LFV_CLAHE_W), LFV_DIV_UP(a.plane.h, LFV_CLAHE_H),
                          LFV_CLAHE_THREADS, 0 });
    lfv_cuda_copy_others(task, job->dst, job->src, planes);
}

const LFVLauncher lfv_launcher_clahe = { .state_size = sizeof(State),
                                         .prepare = prepare,
                                         .queue = queue };
