/*
 * Connected-component labelling in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <string.h>

#include "runs.h"

typedef struct Pass {
    const LFVImage *src;
    int wants_rest; ///< the runs are those of the pixels that do not pass
} Pass;

static LFVThreshold comparison_in(const LFVTask *task, uint32_t group, int wants_rest)
{
    const LFVBlobsPlan *plan = task->plan;
    const double threshold =
        plan->arenas.nb_layers ? plan->arenas.thresholds[group] : plan->sel.threshold;

    return lfv_threshold((int)floor(threshold), lfv_max_value(&task->in->fmt),
                         plan->sel.invert ^ wants_rest, plan->sel.weight, plan->sel.zero);
}

LFVThreshold lfv_runs_threshold(const LFVTask *task, uint32_t group)
{
    return comparison_in(task, group, 0);
}

/* Most of a picture is background, and is passed over so many pixels at a time. */
#define STRIDE 32

/* Returns a column from x0 on, before which no pixel passes. */
LFV_ROW_FUNCTION(int, skip_background, (const uint32_t *gray, int x0, int x1, int flip, int lowest),
                 (gray, x0, x1, flip, lowest))
{
    for (; x0 + STRIDE <= x1; x0 += STRIDE) {
        int passes = 0;

        for (int i = 0; i < STRIDE; i++)
            passes |= ((int)gray[x0 + i] ^ flip) >= lowest;
        if (passes)
            break;
    }
    return x0;
}

/* Makes a node, from this one on, of each run in a span of a row. Returns the next free one. */
static uint32_t add_nodes(const LFVTask *task, const Pass *pass, uint32_t node,
                          const uint32_t *gray, LFVSpan span, int arena)
{
    LFVRunNode *runs = ((const LFVBlobsPlan *)task->plan)->runs;
    const LFVThreshold threshold = comparison_in(task, arena, pass->wants_rest);

    for (int x = span.x0, looked_to = x; x < span.x1; x++) {
        int x0;

        if (x >= looked_to) {
            x = skip_background(gray, x, span.x1, threshold.flip, threshold.lowest);
            looked_to = x + STRIDE;
        }
        x0 = x;
        while (x < span.x1 && ((int)gray[x] ^ threshold.flip) >= threshold.lowest)
            x++;
        if (x > x0) {
            runs[node] = (LFVRunNode){ x0, x, arena, node, 0 };
            node++;
        }
    }
    return node;
}

void lfv_runs_from_groups(const LFVBlobsPlan *plan, const uint32_t *groups, int y)
{
    const LFVSpan span = plan->sel.roi.spans[y];
    uint32_t node = y * plan->most_runs;

    for (int x = span.x0; x < span.x1;) {
        const uint32_t group = groups[x];
        const int x0 = x;

        if (!group)
            x = skip_background(groups, x, span.x1, 0, 1);
        while (x < span.x1 && groups[x] == group)
            x++;
        if (group && group != LFV_OUTSIDE) {
            plan->runs[node] = (LFVRunNode){ x0, x, group, node, 0 };
            node++;
        }
    }
    plan->nb_runs[y] = (int)node - y * plan->most_runs;
}

static void find_runs(LFVTask *task, const void *arg, int index, int count)
{
    const Pass *pass = arg;
    const LFVBlobsPlan *plan = task->plan;
    const LFVRoi *roi = &plan->sel.roi;
    int last = roi->y + lfv_slice_start(roi->h, index + 1, count);

    for (int y = roi->y + lfv_slice_start(roi->h, index, count); y < last; y++) {
        const uint32_t *gray = lfv_selection_row(task, &plan->sel, pass->src, y, index);
        uint32_t node = y * plan->most_runs;

        if (plan->reads_labels) {
            lfv_runs_from_groups(plan, gray, y);
            continue;
        }
        if (!plan->arenas.nb_layers)
            node = add_nodes(task, pass, node, gray, roi->spans[y], 0);
        else
            for (int i = roi->first_run[y]; i < roi->first_run[y + 1]; i++)
                node =
                    add_nodes(task, pass, node, gray, (LFVSpan){ roi->runs[i].x0, roi->runs[i].x1 },
                              plan->arenas.of_run[i]);
        plan->nb_runs[y] = (int)node - y * plan->most_runs;
    }
}

void lfv_runs_find(LFVTask *task, const LFVImage *src)
{
    lfv_task_slices(task, find_runs, &(Pass){ src, 0 });
}

static uint32_t find_root(LFVRunNode *runs, uint32_t i)
{
    while (runs[i].parent != i)
        i = runs[i].parent = runs[runs[i].parent].parent;
    return i;
}

static void join_rows(const LFVBlobsPlan *plan, int y, int diagonal)
{
    LFVRunNode *runs = plan->runs;
    uint32_t above = (y - 1) * plan->most_runs;
    const uint32_t end_above = above + plan->nb_runs[y - 1];

    for (uint32_t b = y * plan->most_runs, end = b + plan->nb_runs[y]; b < end; b++) {
        while (above < end_above && runs[above].x1 + diagonal <= runs[b].x0)
            above++;
        for (uint32_t a = above; a < end_above && runs[a].x0 < runs[b].x1 + diagonal; a++) {
            if (runs[a].group == runs[b].group) {
                const uint32_t p = find_root(runs, a), q = find_root(runs, b);

                runs[LFV_MAX(p, q)].parent = LFV_MIN(p, q);
            }
        }
    }
}

/* All runs of a label are one object, whether they touch or not. */
static void join_labels(const LFVBlobsPlan *plan)
{
    LFV_FOR_EACH_RUN (plan, y, i)
        plan->first_of_label[plan->runs[i].group] = UINT32_MAX;
    LFV_FOR_EACH_RUN (plan, y, i) {
        uint32_t *first = &plan->first_of_label[plan->runs[i].group];

        plan->runs[i].parent = *first = LFV_MIN(*first, i);
    }
}

uint32_t lfv_runs_join(const LFVBlobsPlan *plan, int diagonal)
{
    LFVRunNode *runs = plan->runs;
    uint32_t largest = 0;

    if (plan->reads_labels)
        join_labels(plan);
    else
        for (int y = plan->sel.roi.y + 1; y < plan->sel.roi.y + plan->sel.roi.h; y++)
            join_rows(plan, y, diagonal);
    /* In raster order a run's parent already points at the root. */
    LFV_FOR_EACH_RUN (plan, y, i) {
        LFVRunNode *root = &runs[runs[i].parent = runs[runs[i].parent].parent];

        root->value += runs[i].x1 - runs[i].x0;
        largest = LFV_MAX(largest, root->value);
    }
    return largest;
}

void lfv_runs_drop_at_edge(const LFVBlobsPlan *plan, const LFVBitmap *interior)
{
    LFV_FOR_EACH_RUN (plan, y, i)
        if (!lfv_bitmap_has_all(interior, plan->runs[i].x0, plan->runs[i].x1, y))
            plan->runs[plan->runs[i].parent].value = 0;
}

/* A run that continues the row's last is made part of it. */
static void append_run(const LFVBlobsPlan *plan, int y, int x0, int x1, uint32_t group)
{
    const uint32_t node = y * plan->most_runs + plan->nb_runs[y];

    if (x0 >= x1)
        return;
    if (plan->nb_runs[y] && plan->runs[node - 1].x1 == x0 && plan->runs[node - 1].group == group) {
        plan->runs[node - 1].x1 = x1;
        return;
    }
    plan->runs[node] = (LFVRunNode){ x0, x1, group, node, 0 };
    plan->nb_runs[y]++;
}

/* Replaces the background's runs in a row by all of the region that lies between the open ones. */
static void keep_all_but_open(const LFVBlobsPlan *plan, int y)
{
    const LFVRoi *roi = &plan->sel.roi;
    const LFVRunNode *background = &plan->runs[y * plan->most_runs];
    LFVSpan *open = plan->open_spans;
    int nb_open = 0, next = 0;

    for (int i = 0; i < plan->nb_runs[y]; i++)
        if (!background[i].value)
            open[nb_open++] = (LFVSpan){ background[i].x0, background[i].x1 };
    plan->nb_runs[y] = 0;
    for (int i = roi->first_run[y]; i < roi->first_run[y + 1]; i++) {
        const uint32_t group = plan->arenas.nb_layers ? plan->arenas.of_run[i] : 0;
        const int x1 = roi->runs[i].x1;
        int x = roi->runs[i].x0;

        for (; next < nb_open && open[next].x0 < x1; next++) {
            append_run(plan, y, x, open[next].x0, group);
            if ((x = open[next].x1) > x1)
                break;
        }
        append_run(plan, y, x, x1, group);
    }
}

/* The background is open where it reaches an edge. Its other blobs are holes. */
void lfv_runs_find_filled(LFVTask *task, const LFVImage *src)
{
    const LFVBlobsPlan *plan = task->plan;

    lfv_task_slices(task, find_runs, &(Pass){ src, 1 });
    lfv_runs_join(plan, !plan->diagonal);
    lfv_runs_drop_at_edge(plan, &plan->holes_interior);
    LFV_FOR_EACH_RUN (plan, y, i)
        plan->runs[i].value = plan->runs[plan->runs[i].parent].value;
    for (int y = plan->sel.roi.y; y < plan->sel.roi.y + plan->sel.roi.h; y++)
        keep_all_but_open(plan, y);
}
