/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Cuts regions into the pieces of regions.cu, and launches its kernels. */

#include <string.h>

#include "vision/centroid/centroid.h"
#include "cuda/threshold/selection.h"
#include "regions.h"

typedef struct State {
    LFVCudaSelection selection;
    LFVRegionsArgs args;
    LFV_KERNEL(LFVRegionsArgs) sums, moments;
    LFVFrameMemory results; ///< for each slot
} State;

/* While places is NULL, the pieces are only counted. */
typedef struct Pieces {
    int pixels; ///< in a chunk
    int count;
    uint32_t *places, *owners;
    uint16_t (*masks)[LFV_TILE_ROWS];
    int latest[LFV_MAX_SIDE / 4]; ///< in each column of tiles: 1 + the index of its last piece
} Pieces;

static void cut_region(Pieces *p, const LFVRegion *region, int owner)
{
    const int first = p->count;
    int row = -1, row_start = 0;

    for (const LFVRun *run = region->runs; run < region->runs + region->nb_runs; run++) {
        if (run->y / LFV_TILE_ROWS != row) {
            row = run->y / LFV_TILE_ROWS;
            row_start = p->count;
        }
        for (int column = run->x0 / p->pixels; column * p->pixels < run->x1; column++) {
            const int from = LFV_MAX(run->x0 - column * p->pixels, 0);
            const int to = LFV_MIN(run->x1 - column * p->pixels, p->pixels);

            if (p->latest[column] <= row_start)
                p->latest[column] = ++p->count;
            if (!p->places)
                continue;
            p->places[p->latest[column] - 1] = (uint32_t)row << 16 | column;
            p->masks[p->latest[column] - 1][run->y % LFV_TILE_ROWS] |= (1 << to) - (1 << from);
        }
    }
    /* The padding is at the first tile, with empty masks. */
    p->count = LFV_ALIGN(p->count, 32);
    for (int warp = first / 32; p->places && warp < p->count / 32; warp++)
        p->owners[warp] = owner;
}

static void cut_regions(Pieces *p, const LFVRoi *roi)
{
    memset(p->latest, 0, sizeof(p->latest));
    p->count = 0;
    for (int i = 0; i < roi->nb_regions; i++)
        cut_region(p, &roi->regions[i], i);
}

static void upload_pieces(LFVTask *task, LFVRegionsArgs *a, const LFVRoi *roi, int pixels)
{
    Pieces p = { .pixels = pixels };

    cut_regions(&p, roi);
    p.places = lfv_task_alloc(task, p.count, sizeof(*p.places));
    p.masks = lfv_task_alloc(task, p.count, sizeof(*p.masks));
    p.owners = lfv_task_alloc(task, p.count / 32, sizeof(*p.owners));
    if (lfv_cuda_failed(task) || !p.count)
        return;
    cut_regions(&p, roi);
    a->nb_pieces = p.count;
    a->places = lfv_cuda_upload(task, p.places, p.count * sizeof(*p.places));
    a->masks = lfv_cuda_upload(task, p.masks, p.count * sizeof(*p.masks));
    a->owners = lfv_cuda_upload(task, p.owners, p.count / 32 * sizeof(*p.owners));
}

static void upload_regions(LFVTask *task, LFVRegionsArgs *a, const LFVRoi *roi, int pixels)
{
    LFVKernelRegion *regions = lfv_task_alloc(task, roi->nb_regions, sizeof(*regions));
    uint32_t pairs = 0;

    for (int i = 0; regions && i < roi->nb_regions; i++) {
        const LFVRegion *from = &roi->regions[i];
        LFVKernelRegion *to = &regions[i];

        to->x = from->x / pixels;
        to->y = from->y / LFV_TILE_ROWS;
        to->w = LFV_DIV_UP(from->x + from->w, pixels) - to->x;
        to->h = LFV_DIV_UP(from->y + from->h, LFV_TILE_ROWS) - to->y;
        to->columns = pairs;
        to->rows = to->columns + to->w * pixels / 2;
        pairs = to->rows + to->h * LFV_TILE_ROWS / 2;
    }
    a->regions = lfv_cuda_upload(task, regions, roi->nb_regions * sizeof(*regions));
    a->projections = lfv_cuda_alloc_for_frames(task, pairs * sizeof(uint64_t));
    a->totals = lfv_cuda_alloc_for_frames(task, roi->nb_regions * sizeof(LFVCentroidTotals));
}

static void prepare(LFVTask *task, void *state)
{
    const LFVSelection *sel = &((const LFVCentroidPlan *)task->plan)->sel;
    const int pixels = 16 / lfv_task_extent(task, 0).pixel;
    State *s = state;

    lfv_cuda_selection_prepare(task, &s->selection, sel,
                               lfv_cuda_alloc_for_frames(task, sizeof(LFVKernelLevel)));
    upload_pieces(task, &s->args, &sel->roi, pixels);
    upload_regions(task, &s->args, &sel->roi, pixels);
    s->results = lfv_cuda_alloc_for_slots(task, sizeof(LFVKernelLevel) +
                                                    sel->roi.nb_regions * sizeof(LFVRegionSums));
    LFV_FIND_KERNEL(task, s->sums, LFVRegionsArgs, regions, "region_sums_%s_%s",
                    sel->weight == LFV_WEIGHT_BINARY ? "binary" : "weighted", lfv_gray_name(task));
    LFV_FIND_KERNEL(task, s->moments, LFVRegionsArgs, regions, "region_moments");
}

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    const State *s = state;
    LFVRegionsArgs a = s->args;

    a.plane = lfv_cuda_plane(task, 0, job->src, job->src, 0);
    /* The pieces go by the place in the picture, which a crop may shift in its chunk. */
    lfv_cuda_unalign(&a.plane);
    a.gray = lfv_cuda_selection_queue(task, &s->selection, &a.plane);
    lfv_cuda_selection_show(task, &s->selection, job, &a.plane, &a.gray, (LFVFrameMemory){ 0 }, 0);
    a.result = lfv_cuda_submitted_slots(task, s->results);
    a.batch = lfv_cuda(task)->batch;
    LFV_LAUNCH(
        task, s->sums, a,
        (LFVGrid){ LFV_DIV_UP(a.nb_pieces, LFV_REGIONS_THREADS), 1, LFV_REGIONS_THREADS, 0 });
    LFV_LAUNCH(task, s->moments, a, (LFVGrid){ task->result->nb_regions, 2, 32, 0 });
}

static void collect(LFVTask *task, void *state)
{
    LFVCentroidPlan *plan = task->plan;
    const State *s = state;
    const LFVKernelLevel *level = lfv_cuda_collected_slot(task, s->results);
    const LFVRegionSums *sums = (const void *)(level + 1);

    for (int i = 0; i < plan->result.nb_regions; i++) {
        const LFVProjectionSums *x = &sums[i].axis[0], *y = &sums[i].axis[1];
        LFVObject *o = &plan->regions[i];

        *o = lfv_object_of_totals(&sums[i].totals);
        o->mass = x->mass;
        o->m10 = x->m1;
        o->m01 = y->m1;
        o->m20 = ((LFVWide)x->m2_high << 32) + x->m2_low;
        o->m02 = ((LFVWide)y->m2_high << 32) + y->m2_low;
        o->peak_x = (int)x->peak;
        o->peak_y = (int)y->peak;
    }
    lfv_cuda_selection_collect(&plan->sel, level);
    lfv_centroid_finish_regions(task);
}

const LFVLauncher lfv_region_centroids = { sizeof(State), prepare, queue, collect };
