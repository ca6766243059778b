/*
 * Launches the centroid.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/centroid/centroid.h"
#include "cuda/threshold/selection.h"
#include "regions.h"

/* Up to here, the host's time for a launch counts for more than one block's for the readback. */
#define FEW_WORDS 1024

/* Below this, blocks are too few to spread evenly over a large GPU, and are made half as tall. */
#define SMALL_BYTES (12 << 20)

typedef struct State {
    LFVCudaSelection selection;
    LFVReadback readback; ///< LFVCentroidSums, the column sums, the row sums
    size_t rows_at, size;
    LFV_KERNEL(LFVCentroidArgs) kernel;
    int threads;
    int skipped[LFV_MAX_SLOTS]; ///< columns before the picture, in each slot's frame
} State;

static void prepare(LFVTask *task, void *state)
{
    const LFVCentroidPlan *plan = task->plan;
    const int is_small =
        plan->sel.roi.w * plan->sel.roi.h * lfv_task_extent(task, 0).pixel < SMALL_BYTES &&
        !lfv_cuda(task)->device->variant.large;
    State *s = state;

    lfv_cuda_take_batches(task);
    if (plan->regions) {
        lfv_cuda_hand_over(task, &lfv_region_centroids);
        return;
    }
    s->rows_at = sizeof(LFVCentroidSums) + sizeof(uint32_t) * LFV_ALIGN(task->in->w + LFV_SLACK, 2);
    s->size = s->rows_at + sizeof(uint32_t) * LFV_ALIGN(task->in->h, 2);
    lfv_readback_prepare(task, &s->readback, s->size);
    lfv_cuda_selection_prepare(
        task, &s->selection, &plan->sel,
        lfv_frame_memory_from(s->readback.device, offsetof(LFVCentroidSums, level)));
    s->threads = is_small ? LFV_REDUCE_THREADS / 2 : LFV_REDUCE_THREADS;
    LFV_FIND_KERNEL(task, s->kernel, LFVCentroidArgs, centroid, "centroid_%s_%s_%s",
                    plan->sel.weight == LFV_WEIGHT_BINARY ? "binary" : "weighted",
                    is_small ? "small" : "large", lfv_gray_name(task));
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    State *s = state;
    LFVCentroidArgs args = { .plane = lfv_cuda_plane(task, 0, job->src, job->src, 0),
                             .sums = s->readback.device,
                             .columns =
                                 lfv_frame_memory_from(s->readback.device, sizeof(LFVCentroidSums)),
                             .rows = lfv_frame_memory_from(s->readback.device, s->rows_at),
                             .batch = lfv_cuda(task)->batch };
    const LFVReadbackArgs readback = { .words = (int)(s->size / 8), .clear = 1 };
    LFVGrid grid;

    args.gray = lfv_cuda_selection_queue(task, &s->selection, &args.plane);
    lfv_cuda_selection_show(task, &s->selection, job, &args.plane, &args.gray,
                            (LFVFrameMemory){ 0 }, 0);
    for (int i = 0; i < lfv_cuda(task)->nb_frames; i++)
        s->skipped[lfv_task_submit_slot(task) + i] = args.plane.x0 >> args.plane.log2_pixel;
    grid = lfv_cuda_reduce_grid(&args.gray, s->threads, LFV_TILE_ROWS);
    grid.shared = LFV_CENTROID_SHARED;
    if (readback.words <= FEW_WORDS && grid.w && grid.h)
        args.readback = lfv_readback_args(task, &s->readback, readback);
    LFV_LAUNCH(task, s->kernel, args, grid);
    if (!args.readback.words)
        lfv_readback_queue(task, &s->readback, readback, readback.words);
}

static void collect(LFVTask *task, void *state)
{
    LFVCentroidPlan *plan = task->plan;
    const State *s = state;
    const LFVCentroidSums *sums = lfv_readback_result(task, &s->readback);
    const uint32_t *words = (const uint32_t *)sums;

    plan->object = lfv_object_of_totals(&sums->totals);
    lfv_cuda_selection_collect(&plan->sel, &sums->level);
    lfv_centroid_finish(task, words + sizeof(*sums) / 4 + s->skipped[lfv_task_collect_slot(task)],
                        words + s->rows_at / 4);
}

const LFVLauncher lfv_launcher_centroid = { sizeof(State), prepare, queue, collect };
