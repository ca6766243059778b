/*
 * Deals arenas into layers, and finds their thresholds in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vision/base/gray.h"
#include "arenas.h"

/* Of all layers together, so that the GPU can number their runs. */
#define MAX_PIXELS (1 << 30)

static int compare_number(const void *number, const void *region)
{
    return *(const uint16_t *)number - ((const LFVRegion *)region)->number;
}

/* touches has a row for each arena, with a byte for each other one. */
static void find_neighbours(uint8_t *touches, const LFVArenas *arenas, const LFVRoi *roi, int y)
{
    const int end = roi->first_run[y + 1], end_above = roi->first_run[y];
    int above = y ? roi->first_run[y - 1] : 0;

    for (int i = roi->first_run[y]; i < end; i++) {
        const LFVRun *run = &roi->runs[i];
        uint8_t *own = touches + arenas->of_run[i] * roi->nb_regions;

        if (i + 1 < end && run[1].x0 == run->x1)
            own[arenas->of_run[i + 1]] = 1;
        while (above < end_above && roi->runs[above].x1 < run->x0)
            above++;
        for (int k = above; k < end_above && roi->runs[k].x0 <= run->x1; k++)
            own[arenas->of_run[k]] = 1;
    }
}

/* Each arena takes the first layer in which it touches none of those before it. */
static void deal_layers(LFVArenas *arenas, const uint8_t *touches, int count)
{
    for (int i = 0; i < count && arenas->nb_layers <= LFV_MAX_LAYERS; i++) {
        unsigned taken = 0;

        for (int other = 0; other < i; other++)
            if (touches[i * count + other] || touches[other * count + i])
                taken |= 1u << arenas->layers[other];
        arenas->layers[i] = __builtin_ctz(~taken);
        arenas->nb_layers = LFV_MAX(arenas->nb_layers, arenas->layers[i] + 1);
    }
}

int lfv_arenas_plan(LFVTask *task, LFVArenas *arenas, const LFVRoi *roi)
{
    const int count = roi->nb_regions, nb_runs = roi->first_run[task->in->h];
    uint8_t *touches;

    if (!count)
        return lfv_fail(&task->error, EINVAL, "arenas: there are no regions; give grid or regions");
    arenas->layers = lfv_task_alloc(task, count, sizeof(*arenas->layers));
    arenas->of_run = lfv_task_alloc(task, nb_runs, sizeof(*arenas->of_run));
    arenas->thresholds = lfv_task_alloc(task, count, sizeof(*arenas->thresholds));
    if (task->out_of_memory || !(touches = calloc(count, count)))
        return lfv_fail(&task->error, ENOMEM, "Out of memory");
    for (int i = 0; i < nb_runs; i++) {
        const LFVRegion *region =
            bsearch(&roi->runs[i].owner, roi->regions, count, sizeof(*region), compare_number);

        arenas->of_run[i] = region - roi->regions;
    }
    for (int y = roi->y; y < roi->y + roi->h; y++)
        find_neighbours(touches, arenas, roi, y);
    deal_layers(arenas, touches, count);
    free(touches);
    if (arenas->nb_layers > LFV_MAX_LAYERS ||
        (int64_t)arenas->nb_layers * roi->w * roi->h > MAX_PIXELS)
        return lfv_fail(&task->error, EINVAL,
                        "arenas: too many regions touch each other. Draw walls of 0 between them");
    return 0;
}

LFVBitmap lfv_arenas_interior(LFVTask *task, const LFVArenas *arenas, const LFVRoi *roi,
                              int diagonal)
{
    const LFVBitmap all = lfv_bitmap_alloc(task), inside = lfv_bitmap_alloc(task);

    for (int layer = 0; !task->out_of_memory && layer < arenas->nb_layers; layer++) {
        LFVBitmap interior;

        memset(inside.words, 0, inside.size);
        for (int i = 0; i < roi->first_run[task->in->h]; i++)
            if (arenas->layers[arenas->of_run[i]] == layer)
                lfv_bitmap_set(&inside, roi->runs[i].x0, roi->runs[i].x1, roi->runs[i].y);
        interior = lfv_bitmap_interior(task, &inside, diagonal);
        for (size_t i = 0; interior.words && i < all.size / sizeof(*all.words); i++)
            all.words[i] |= interior.words[i];
    }
    return all;
}

typedef struct Pass {
    const LFVSelection *sel;
    const LFVImage *src;
    double *thresholds;
} Pass;

static void search_slice(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    const LFVSelection *sel = pass->sel;
    const LFVFormat *fmt = &task->in->fmt;
    uint32_t *bins = sel->histograms + (index << fmt->depth);
    uint32_t *gray = sel->lines + index * task->in->w;
    const int end = lfv_slice_start(sel->roi.nb_regions, index + 1, count);

    for (int i = lfv_slice_start(sel->roi.nb_regions, index, count); i < end; i++) {
        const LFVRegion *region = &sel->roi.regions[i];

        memset(bins, 0, sizeof(*bins) << fmt->depth);
        for (const LFVRun *run = region->runs; run < region->runs + region->nb_runs; run++) {
            lfv_read_gray(fmt, gray, pass->src, run->x0, run->y, run->x1 - run->x0);
            for (int x = 0; x < run->x1 - run->x0; x++)
                bins[gray[x]]++;
        }
        pass->thresholds[i] = lfv_threshold_of_histogram(task, sel, bins);
    }
}

void lfv_arenas_find_thresholds(LFVTask *task, LFVArenas *arenas, const LFVSelection *sel,
                                const LFVImage *src)
{
    if (sel->method != LFV_THRESHOLD_FIXED)
        lfv_task_slices(task, search_slice, &(Pass){ sel, src, arenas->thresholds });
    else
        for (int i = 0; i < sel->roi.nb_regions; i++)
            arenas->thresholds[i] = sel->threshold;
}

double lfv_arenas_lowest_threshold(const LFVArenas *arenas, const LFVRoi *roi)
{
    double lowest = NAN;

    for (int i = 0; i < roi->nb_regions; i++)
        if (roi->regions[i].nb_runs)
            lowest = fmin(lowest, arenas->thresholds[i]);
    return isnan(lowest) ? arenas->thresholds[0] : lowest;
}
