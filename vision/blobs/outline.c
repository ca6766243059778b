/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Outer contours by Moore-neighbour tracing, and convex hulls by Andrew's monotone chain.
 * A blob with one run in each row, as most have, is traced as sides.h shows. Any other is
 * traced alone on a canvas of its box, so others that touch it at a corner do not show.
 */

#include <math.h>
#include <string.h>

#include "outline.h"
#include "skew.h"

/* Anticlockwise on the screen, from the right. The odd ones are diagonal. */
static const int8_t step_x[] = { 1, 1, 0, -1, -1, -1, 0, 1 };
static const int8_t step_y[] = { 0, -1, -1, -1, 0, 1, 1, 1 };

#define DOWN_LEFT 5

typedef struct Blob {
    const LFVObject *object;
    const LFVRun *runs, *end; ///< none, unless some row has several
    LFVReadyOutline ready;
    LFVRowEnds *ends; ///< of each row
    int rows;
    int pitch;       ///< of the canvas, which has a margin of one pixel
    uint8_t *corner; ///< of the box on the canvas
} Blob;

void lfv_tracer_plan(LFVTask *task, LFVTracer *t, int max_blobs, int max_runs, int with_hulls)
{
    const int w = task->in->w, h = task->in->h;

    /* Each step of a contour passes a side of a pixel that no other step does. */
    t->max_points = LFV_MIN(2 * w * h + w + h, LFV_MAX_TRACED_POINTS);
    t->with_hulls = with_hulls;
    t->blobs = lfv_task_alloc(task, max_blobs, sizeof(*t->blobs));
    t->ends = lfv_task_alloc(task, max_runs, sizeof(*t->ends));
    t->runs = lfv_task_alloc(task, max_runs, sizeof(*t->runs));
    t->canvas = lfv_task_alloc(task, w + 2, h + 2);
    t->chain = lfv_task_alloc(task, h, sizeof(*t->chain));
    t->points = lfv_task_alloc(task, t->max_points, sizeof(*t->points));
}

static int rows_of(const LFVObject *o)
{
    return o->y2 - o->y1 + 1;
}

static void widen(LFVRowEnds *ends, int x0, int x1)
{
    *ends = (LFVRowEnds){ ends->x1 ? LFV_MIN(ends->x0, x0) : x0, LFV_MAX(ends->x1, x1) };
}

static void find_ends(const LFVTracer *t, const LFVResult *result, const LFVRun *runs, int nb_runs)
{
    int rows = 0;

    for (int i = 0; i < result->nb_objects; i++) {
        t->blobs[i].row_zero = rows - result->objects[i].y1;
        t->blobs[i].extra_runs = 0;
        rows += rows_of(&result->objects[i]);
    }
    memset(t->ends, 0, rows * sizeof(*t->ends));
    for (const LFVRun *run = runs; run < runs + nb_runs; run++) {
        LFVRowEnds *ends = &t->ends[t->blobs[run->owner].row_zero + run->y];

        if (ends->x1)
            t->blobs[run->owner].extra_runs++;
        widen(ends, run->x0, run->x1);
    }
}

/* A counting sort of the runs of those blobs that have several in a row. */
static void sort_runs(const LFVTracer *t, const LFVResult *result, const LFVRun *runs, int nb_runs)
{
    int start = 0;

    for (int i = 0; i < result->nb_objects; i++) {
        t->blobs[i].runs_end = start;
        if (t->blobs[i].extra_runs)
            start += rows_of(&result->objects[i]) + t->blobs[i].extra_runs;
    }
    for (const LFVRun *run = runs; start && run < runs + nb_runs; run++)
        if (t->blobs[run->owner].extra_runs)
            t->runs[t->blobs[run->owner].runs_end++] = *run;
}

static int set_outline(LFVFeatures *features, const LFVOutlinePoint *points, int count,
                       int diagonals)
{
    features->outline = points;
    features->outline_length = count;
    /* arcLength() takes each step's length as a float. */
    features->perimeter = count == 1 ? 0 : count - diagonals + diagonals * (double)(float)M_SQRT2;
    return count;
}

LFV_INLINE LFVSideStep step_of(const Blob *b, int y, int way)
{
    const int is_last = y == (way > 0 ? b->rows - 1 : 0);

    return lfv_side_step(y, way, is_last, b->ends[y], b->ends[is_last ? y : y + way]);
}

static int count_side_points(const Blob *b)
{
    int count = 0;

    for (int y = 0; y < b->rows; y++)
        count += step_of(b, y, 1).length + step_of(b, y, -1).length;
    return count;
}

LFV_INLINE LFVOutlinePoint *list_side(const Blob *b, LFVOutlinePoint *at, int way, int *diagonals)
{
    for (int y = way > 0 ? 0 : b->rows - 1; y >= 0 && y < b->rows; y += way) {
        const LFVSideStep step = step_of(b, y, way);

        for (int k = 0; k < step.length; k++)
            *at++ = (LFVOutlinePoint){ step.x + k * step.dx - b->object->x1, k ? step.later_y : y };
        *diagonals += step.is_diagonal;
    }
    return at;
}

/* As trace(), for a blob with one run in each row. */
static int trace_sides(const Blob *b, LFVFeatures *features, LFVOutlinePoint *points)
{
    int diagonals = 0;
    const LFVOutlinePoint *end = list_side(b, list_side(b, points, 1, &diagonals), -1, &diagonals);

    return set_outline(features, points, (int)(end - points), diagonals);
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

/* In OpenCV's order, anticlockwise from the first of two or more pixels. 0 if there is no room. */
static int trace(const Blob *b, LFVFeatures *features, LFVOutlinePoint *points, int room)
{
    const uint8_t *const start = memchr(b->corner, 1, b->pitch), *at = start;
    int offset[8], x = (int)(start - b->corner), y = 0, count = 0, diagonals = 0;
    int first, direction;

    for (int i = 0; i < 8; i++)
        offset[i] = step_y[i] * b->pitch + step_x[i];
    direction = first = next_direction(at, offset, DOWN_LEFT);
    do {
        if (count == room)
            return 0;
        points[count++] = (LFVOutlinePoint){ x, y };
        at += offset[direction];
        x += step_x[direction];
        y += step_y[direction];
        diagonals += direction & 1;
        /* The search starts at the first neighbour that the last one has not seen to be empty. */
        direction = next_direction(at, offset, direction + 7 - (direction & 1));
    } while (at != start || direction != first);
    return set_outline(features, points, count, diagonals);
}

/* Twice the area between x = 0 and the convex chain around each row's reach. */
static int area_under_chain(const Blob *blob, int way, int *chain)
{
    const LFVRowEnds *ends = blob->ends;
    int count = 0, area = 0;

    for (int y = 0; y < blob->rows; y++) {
        for (; count > 1; count--) {
            const int a = chain[count - 2], b = chain[count - 1],
                      from = lfv_row_reach(ends[a], way);

            if ((lfv_row_reach(ends[b], way) - from) * (y - a) >
                (lfv_row_reach(ends[y], way) - from) * (b - a))
                break;
        }
        chain[count++] = y;
    }
    for (int i = 1; i < count; i++)
        area += (lfv_row_reach(ends[chain[i - 1]], way) + lfv_row_reach(ends[chain[i]], way)) *
                (chain[i] - chain[i - 1]);
    return area;
}

/* The left side is the right side of the mirror image. */
static double hull_area(const Blob *b, int *chain)
{
    /* Such a blob has come without runs. */
    for (int i = 0; b->ready.points && i < b->ready.length; i++)
        widen(&b->ends[b->ready.points[i].y], b->ready.points[i].x, b->ready.points[i].x + 1);
    return (area_under_chain(b, 1, chain) + area_under_chain(b, -1, chain)) / 2.0;
}

/* After hull_area(), which has found the ends of the rows of a blob that came without runs. */
static double skew(const Blob *b)
{
    LFVThirdMoments moments = { 0 };

    for (const LFVRun *run = b->runs; run < b->end; run++)
        lfv_third_moments_add(&moments, run->x0, run->x1, run->y);
    for (int y = 0; b->runs == b->end && y < b->rows; y++)
        lfv_third_moments_add(&moments, b->ends[y].x0, b->ends[y].x1, y);
    return lfv_skew(&moments, b->object->angle);
}

/* Returns the number of points, or 0 if there is no room for them. */
static int trace_blob(const Blob *b, LFVFeatures *features, LFVOutlinePoint *points, int room)
{
    int count;

    if (!room)
        return 0;
    if (b->ready.points)
        return b->ready.length <= room
                   ? set_outline(features, b->ready.points, b->ready.length, b->ready.diagonals)
                   : 0;
    if (b->object->area == 1) {
        *points = (LFVOutlinePoint){ 0, 0 };
        return set_outline(features, points, 1, 0);
    }
    /* No contour of that kind passes a pixel more than twice, so it is seldom worth counting. */
    if (b->runs == b->end)
        return b->object->area <= (uint64_t)room / 2 || count_side_points(b) <= room
                   ? trace_sides(b, features, points)
                   : 0;
    paint(b, 1);
    count = trace(b, features, points, room);
    paint(b, 0);
    return count;
}

void lfv_trace_blobs(const LFVTracer *t, LFVFeatures *features, const LFVResult *result,
                     const LFVRun *runs, int nb_runs)
{
    int used = 0;

    find_ends(t, result, runs, nb_runs);
    sort_runs(t, result, runs, nb_runs);
    for (int i = 0; i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];
        const int pitch = o->x2 - o->x1 + 3;
        const Blob blob = { .object = o,
                            .runs = t->runs + (i ? t->blobs[i - 1].runs_end : 0),
                            .end = t->runs + t->blobs[i].runs_end,
                            .ends = &t->ends[t->blobs[i].row_zero + o->y1],
                            .ready = t->blobs[i].ready,
                            .rows = rows_of(o),
                            .pitch = pitch,
                            .corner = t->canvas + pitch + 1 };
        const int count = trace_blob(&blob, &features[i], t->points + used, t->max_points - used);

        if (!count)
            return;
        used += count;
        if (t->with_hulls) {
            features[i].hull_area = hull_area(&blob, t->chain);
            features[i].skew = skew(&blob);
        }
    }
}
