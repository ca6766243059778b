/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Outer contours by Moore-neighbour tracing, and convex hulls by Andrew's monotone chain.
 * Each blob is traced alone on a canvas of its box, so others that touch it at a corner do not
 * show.
 */

#include <math.h>
#include <string.h>

#include "outline.h"

/* Anticlockwise on the screen, from the right. The odd ones are diagonal. */
static const int8_t step_x[] = { 1, 1, 0, -1, -1, -1, 0, 1 };
static const int8_t step_y[] = { 0, -1, -1, -1, 0, 1, 1, 1 };

#define DOWN_LEFT 5

typedef struct Blob {
    const LFVObject *object;
    const LFVRun *runs, *end;
    int pitch;       ///< of the canvas, which has a margin of one pixel
    uint8_t *corner; ///< of the box on the canvas
} Blob;

void lfv_tracer_plan(LFVTask *task, LFVTracer *t, int max_blobs, int max_runs, int with_hulls)
{
    const int w = task->in->w, h = task->in->h;

    /* Each step of a contour passes a side of a pixel that no other step does. */
    t->max_points = LFV_MIN(2 * w * h + w + h, LFV_MAX_TRACED_POINTS);
    t->with_hulls = with_hulls;
    t->runs = lfv_task_alloc(task, max_runs, sizeof(*t->runs));
    t->ends = lfv_task_alloc(task, max_blobs + 1, sizeof(*t->ends));
    t->canvas = lfv_task_alloc(task, w + 2, h + 2);
    t->sides = lfv_task_alloc(task, 3 * h, sizeof(*t->sides));
    t->points = lfv_task_alloc(task, t->max_points, sizeof(*t->points));
}

static void sort_runs(const LFVTracer *t, int nb_blobs, const LFVRun *runs, int nb_runs)
{
    memset(t->ends, 0, (nb_blobs + 1) * sizeof(*t->ends));
    for (int i = 0; i < nb_runs; i++)
        t->ends[runs[i].owner + 1]++;
    for (int i = 1; i < nb_blobs; i++)
        t->ends[i] += t->ends[i - 1];
    for (int i = 0; i < nb_runs; i++)
        t->runs[t->ends[runs[i].owner]++] = runs[i];
}

static void paint(const Blob *b, int value)
{
    const int x1 = b->object->x1, y1 = b->object->y1;

    for (const LFVRun *run = b->runs; run < b->end; run++)
        memset(b->corner + (run->y - y1) * b->pitch + run->x0 - x1, value, run->x1 - run->x0);
}

/* The first direction, from this one on, in which a pixel has a neighbour. It must have one. */
static int next_direction(const uint8_t *at, const int *offset, int direction)
{
    while (!at[offset[direction & 7]])
        direction++;
    return direction & 7;
}

/* In OpenCV's order: anticlockwise from the first pixel. Returns 0 if there is no room. */
static int trace(const Blob *b, LFVFeatures *features, LFVOutlinePoint *points, int room)
{
    const uint8_t *const start = memchr(b->corner, 1, b->pitch), *at = start;
    int offset[8], x = (int)(start - b->corner), y = 0, count = 0, diagonals = 0;
    int first, direction;

    for (int i = 0; i < 8; i++)
        offset[i] = step_y[i] * b->pitch + step_x[i];
    direction = first = b->object->area > 1 ? next_direction(at, offset, DOWN_LEFT) : -1;
    do {
        if (count == room)
            return 0;
        points[count++] = (LFVOutlinePoint){ x, y };
        if (first < 0)
            break;
        at += offset[direction];
        x += step_x[direction];
        y += step_y[direction];
        diagonals += direction & 1;
        /* The search starts at the first neighbour that the last one has not seen to be empty. */
        direction = next_direction(at, offset, direction + 7 - (direction & 1));
    } while (at != start || direction != first);
    features->outline = points;
    features->outline_length = count;
    /* arcLength() takes each step's length as a float. */
    features->perimeter = first < 0 ? 0 : count - diagonals + diagonals * (double)(float)M_SQRT2;
    return count;
}

/* Twice the area between x = 0 and the convex chain around the greatest x of each row. */
static int area_under_chain(const int *x, int rows, int *chain)
{
    int count = 0, area = 0;

    for (int y = 0; y < rows; y++) {
        for (; count > 1; count--) {
            const int a = chain[count - 2], b = chain[count - 1];

            if ((x[b] - x[a]) * (y - a) > (x[y] - x[a]) * (b - a))
                break;
        }
        chain[count++] = y;
    }
    for (int i = 1; i < count; i++)
        area += (x[chain[i - 1]] + x[chain[i]]) * (chain[i] - chain[i - 1]);
    return area;
}

/* The left side is the right side of the mirror image. */
static double hull_area(const Blob *b, int *sides)
{
    const int rows = b->object->y2 - b->object->y1 + 1;
    int *right = sides, *left = sides + rows, *chain = sides + 2 * rows;

    for (int i = 0; i < 2 * rows; i++)
        sides[i] = -LFV_MAX_SIDE;
    for (const LFVRun *run = b->runs; run < b->end; run++) {
        const int row = run->y - b->object->y1;

        right[row] = LFV_MAX(right[row], run->x1 - 1);
        left[row] = LFV_MAX(left[row], -run->x0);
    }
    return (area_under_chain(right, rows, chain) + area_under_chain(left, rows, chain)) / 2.0;
}

void lfv_trace_blobs(const LFVTracer *t, LFVFeatures *features, const LFVResult *result,
                     const LFVRun *runs, int nb_runs)
{
    int used = 0;

    sort_runs(t, result->nb_objects, runs, nb_runs);
    for (int i = 0; i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];
        const int pitch = o->x2 - o->x1 + 3;
        const Blob blob = { o, t->runs + (i ? t->ends[i - 1] : 0), t->runs + t->ends[i], pitch,
                            t->canvas + pitch + 1 };
        int count;

        paint(&blob, 1);
        count = trace(&blob, &features[i], t->points + used, t->max_points - used);
        paint(&blob, 0);
        if (!count)
            return;
        used += count;
        if (t->with_hulls)
            features[i].hull_area = hull_area(&blob, t->sides);
    }
}
