/*
 * The watershed in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "runs.h"
#include "vision/distance/distance.h"

int lfv_split_plan(LFVTask *task, LFVSplitter *s, double depth, int diagonal)
{
    const LFVDistanceParams distance = { { "0" }, LFV_RELIEF_UNIT };
    const LFVSpec mask = { lfv_planar_format(8, 0, 1), task->in->w, task->in->h };

    s->relief = (LFVRelief){ .w = mask.w,
                             .h = mask.h,
                             .diagonal = diagonal,
                             .least_depth = (int)ceil(depth * LFV_RELIEF_UNIT) };
    return lfv_task_add_child(task, &s->distance, &lfv_op_distance, &distance, &mask);
}

void lfv_split_prepare(LFVTask *task, LFVSplitter *s)
{
    size_t pixels;

    lfv_task_alloc_image(task, &s->mask, s->distance->in);
    lfv_task_alloc_image(task, &s->heights, s->distance->out);
    s->relief.heights = (const uint16_t *)s->heights.data[0];
    s->relief.pitch = (int32_t)s->heights.pitch[0] / 2;
    pixels = (size_t)s->relief.pitch * s->relief.h;
    s->parents = lfv_task_alloc(task, pixels, sizeof(*s->parents));
    s->saddles = lfv_task_alloc(task, pixels / 2, sizeof(*s->saddles));
    s->borders = lfv_task_alloc(task, pixels, sizeof(*s->borders));
}

static uint32_t find_peak(const LFVSplitter *s, uint32_t pixel)
{
    while (s->parents[pixel] != pixel)
        pixel = s->parents[pixel] = s->parents[s->parents[pixel]];
    return pixel;
}

static uint64_t rank_of(LFVReliefEdge edge)
{
    return (uint64_t)edge.height << 32 | ~edge.number;
}

/* Sets the edge and the peaks on its two sides, and returns whether those differ. */
static int find_edge(const LFVSplitter *s, uint32_t place, int k, LFVReliefEdge *edge,
                     uint32_t *peaks)
{
    *edge = lfv_edge_from(&s->relief, (uint16_t)place, (int)(place >> 16), k);
    if (!edge->height)
        return 0;
    peaks[0] = find_peak(s, edge->number / LFV_PIXEL_EDGES);
    peaks[1] = find_peak(s, edge->other);
    return peaks[0] != peaks[1];
}

/* Keeps the pixels that still have an edge, and clears the saddles of their basins. */
static int prune_borders(const LFVSplitter *s, int count)
{
    int kept = 0;

    for (int i = 0; i < count; i++) {
        int has_edge = 0;

        for (int k = 0; k < LFV_PIXEL_EDGES; k++) {
            LFVReliefEdge edge;
            uint32_t peaks[2];

            if (!find_edge(s, s->borders[i], k, &edge, peaks))
                continue;
            s->saddles[peaks[0] / 2] = s->saddles[peaks[1] / 2] = 0;
            has_edge = 1;
        }
        s->borders[kept] = s->borders[i];
        kept += has_edge;
    }
    return kept;
}

static void find_saddles(const LFVSplitter *s, int count)
{
    for (int64_t i = 0; i < (int64_t)count * LFV_PIXEL_EDGES; i++) {
        LFVReliefEdge edge;
        uint32_t peaks[2];

        if (find_edge(s, s->borders[i / LFV_PIXEL_EDGES], (int)(i % LFV_PIXEL_EDGES), &edge, peaks))
            for (int side = 0; side < 2; side++)
                s->saddles[peaks[side] / 2] = LFV_MAX(s->saddles[peaks[side] / 2], rank_of(edge));
    }
}

/* Returns whether it has merged any. */
static int merge_shallow(const LFVSplitter *s, int count)
{
    int has_merged = 0;

    for (int64_t i = 0; i < (int64_t)count * LFV_PIXEL_EDGES; i++) {
        LFVReliefEdge edge;
        uint32_t peaks[2];
        int merges = 0, higher;

        if (!find_edge(s, s->borders[i / LFV_PIXEL_EDGES], (int)(i % LFV_PIXEL_EDGES), &edge,
                       peaks))
            continue;
        for (int side = 0; side < 2; side++)
            merges |= s->saddles[peaks[side] / 2] == rank_of(edge) &&
                      lfv_is_shallow(&s->relief, peaks[side], edge.height);
        if (!merges)
            continue;
        higher = lfv_is_higher(&s->relief, peaks[1], peaks[0]);
        s->parents[peaks[!higher]] = peaks[higher];
        has_merged = 1;
    }
    return has_merged;
}

void lfv_split_runs(LFVTask *task, const LFVSplitter *s)
{
    const LFVBlobsPlan *plan = task->plan;
    const LFVRelief *r = &s->relief;
    uint32_t *groups = plan->sel.lines;
    int count = 0;

    memset(s->mask.data[0], 0, s->mask.pitch[0] * r->h);
    LFV_FOR_EACH_RUN (plan, y, i)
        memset(lfv_row(&s->mask, 0, y) + plan->runs[i].x0, 1, plan->runs[i].x1 - plan->runs[i].x0);
    lfv_task_run_child(s->distance, &(LFVJob){ { s->mask }, { s->heights } });
    LFV_FOR_EACH_RUN (plan, y, i) {
        for (int x = plan->runs[i].x0; x < plan->runs[i].x1; x++) {
            s->parents[y * r->pitch + x] = lfv_uphill(r, x, y);
            s->borders[count++] = (uint32_t)y << 16 | x;
        }
    }
    do {
        count = prune_borders(s, count);
        find_saddles(s, count);
    } while (merge_shallow(s, count));
    for (int y = plan->sel.roi.y; y < plan->sel.roi.y + plan->sel.roi.h; y++) {
        for (int x = 0; x < r->w; x++)
            groups[x] = r->heights[y * r->pitch + x] ? find_peak(s, y * r->pitch + x) + 1 : 0;
        lfv_runs_from_groups(plan, groups, y);
    }
}
