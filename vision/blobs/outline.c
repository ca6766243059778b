/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Outer contours by Moore-neighbour tracing, and convex hulls by Andrew's monotone chain.
 * A blob with one run in each row, as most have, is traced as sides.h shows. Any other is
 * traced alone on a canvas of its box, so others that touch it at a corner do not show.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "outline.h"
#include "skew.h"

/* Anticlockwise on the screen, from the right. The odd ones are diagonal. */
static const int8_t step_x[] = { 1, 1, 0, -1, -1, -1, 0, 1 };
static const int8_t step_y[] = { 0, -1, -1, -1, 0, 1, 1, 1 };

#define DOWN_LEFT 5

typedef struct Blob {
    const LFVObject *object;
    const LFVRun *runs, *end; ///< none, if the ends tell them
    LFVReadyOutline ready;
    LFVRowEnds *ends; ///< of each row
    int rows;
    int pitch;       ///< of the canvas, which has a margin of one pixel
    uint8_t *corner; ///< of the box on the canvas
} Blob;

void lfv_tracer_plan(LFVTask *task, LFVTracer *t, int max_blobs, int max_runs, int with_hulls)
{
    const int w = task->in->w, h = task->in->h;

    /* Each step of a contour passes a side of a pixel that no other step of that blob does. */
    t->max_points = LFV_MIN(2 * w * h + w + h, LFV_MAX_TRACED_POINTS);
    t->max_runs = max_runs;
    t->with_hulls = with_hulls;
    t->blobs = lfv_task_alloc(task, max_blobs, sizeof(*t->blobs));
    t->ends = lfv_task_alloc(task, max_runs, sizeof(*t->ends));
    t->runs = lfv_task_alloc(task, max_runs, sizeof(*t->runs));
    t->canvas = lfv_task_alloc(task, w + 2, h + 2);
    t->chain = lfv_task_alloc(task, h, sizeof(*t->chain));
    t->points = lfv_task_alloc(task, t->max_points, sizeof(*t->points));
}

void lfv_tracer_plan_pieces(LFVTask *task, LFVTracer *t)
{
    t->pending = lfv_task_alloc(task, t->max_runs, sizeof(*t->pending));
}

static int rows_of(const LFVObject *o)
{
    return o->y2 - o->y1 + 1;
}

static void widen(LFVRowEnds *ends, int x0, int x1)
{
    *ends = (LFVRowEnds){ ends->x1 ? LFV_MIN(ends->x0, x0) : x0, LFV_MAX(ends->x1, x1) };
}

/* It fails if there are too many rows, as labels that are scattered over the picture can have. */
static int find_ends(const LFVTracer *t, const LFVResult *result, const LFVRun *runs, int nb_runs)
{
    int rows = 0;

    for (int i = 0; i < result->nb_objects; i++) {
        t->blobs[i].row_zero = rows - result->objects[i].y1;
        t->blobs[i].nb_runs = 0;
        rows += rows_of(&result->objects[i]);
    }
    if (rows > t->max_runs)
        return -1;
    memset(t->ends, 0, rows * sizeof(*t->ends));
    for (const LFVRun *run = runs; run < runs + nb_runs; run++) {
        t->blobs[run->owner].nb_runs++;
        widen(&t->ends[t->blobs[run->owner].row_zero + run->y], run->x0, run->x1);
    }
    return 0;
}

static int in_raster_order(const void *a, const void *b)
{
    const LFVRun *p = a, *q = b;

    return p->y != q->y ? p->y - q->y : p->x0 - q->x0;
}

/* A counting sort of the runs of those blobs that have several in a row, or may be in pieces. */
static void sort_runs(const LFVTracer *t, const LFVResult *result, const LFVRun *runs, int nb_runs)
{
    int start = 0;

    for (int i = 0; i < result->nb_objects; i++) {
        LFVTracedBlob *blob = &t->blobs[i];

        blob->runs_end = start;
        blob->is_sorted = t->pending || blob->nb_runs > rows_of(&result->objects[i]);
        start += blob->is_sorted ? blob->nb_runs : 0;
    }
    for (const LFVRun *run = runs; start && run < runs + nb_runs; run++)
        if (t->blobs[run->owner].is_sorted)
            t->runs[t->blobs[run->owner].runs_end++] = *run;
    for (const LFVTracedBlob *blob = t->blobs; t->pending && blob < t->blobs + result->nb_objects;
         blob++)
        qsort(t->runs + blob->runs_end - blob->nb_runs, blob->nb_runs, sizeof(*t->runs),
              in_raster_order);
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

/* In OpenCV's order, anticlockwise from the first pixel of a piece. 0 if there is no room. */
static int trace(const Blob *b, LFVOutlinePoint from, LFVFeatures *features,
                 LFVOutlinePoint *points, int room)
{
    const uint8_t *const start = b->corner + from.y * b->pitch + from.x, *at = start;
    int offset[8], x = from.x, y = from.y, count = 0, diagonals = 0;
    int first, direction, nb_neighbours = 0;

    for (int i = 0; i < 8; i++)
        nb_neighbours += start[offset[i] = step_y[i] * b->pitch + step_x[i]];
    if (!nb_neighbours && room)
        *points = from;
    if (!nb_neighbours)
        return room ? set_outline(features, points, 1, 0) : 0;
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

/* Erases the run of the canvas that holds a pixel, and returns it. */
static LFVRun erase_run(const Blob *b, int x, int y)
{
    uint8_t *row = b->corner + y * b->pitch;
    int x0 = x, x1 = x;

    while (row[x0 - 1])
        x0--;
    while (row[x1])
        x1++;
    memset(row + x0, 0, x1 - x0);
    return (LFVRun){ x0, x1, y };
}

static void erase_piece(const Blob *b, LFVRun *pending, LFVOutlinePoint from)
{
    int count = 0;

    pending[count++] = erase_run(b, from.x, from.y);
    while (count) {
        const LFVRun run = pending[--count];

        for (int y = run.y - 1; y <= run.y + 1; y += 2)
            for (int x = run.x0 - 1; x <= run.x1; x++)
                if (b->corner[y * b->pitch + x])
                    pending[count++] = erase_run(b, x, y);
    }
}

/* As trace(), for each piece in turn. The runs are in raster order. */
static int trace_pieces(const Blob *b, LFVRun *pending, LFVFeatures *features,
                        LFVOutlinePoint *points, int room)
{
    double perimeter = 0;
    int longest = 0;

    for (const LFVRun *run = b->runs; run < b->end; run++) {
        const LFVOutlinePoint from = { run->x0 - b->object->x1, run->y - b->object->y1 };
        LFVFeatures piece;
        int count;

        if (!b->corner[from.y * b->pitch + from.x])
            continue;
        if (!(count = trace(b, from, &piece, points + longest, room - longest)))
            return 0;
        perimeter += piece.perimeter;
        if (count > longest) {
            memmove(points, points + longest, count * sizeof(*points));
            longest = count;
        }
        erase_piece(b, pending, from);
    }
    set_outline(features, points, longest, 0);
    features->perimeter = perimeter;
    return longest;
}

/* Twice the area between x = 0 and the convex chain around each row's reach. */
static int area_under_chain(const Blob *blob, int way, int *chain)
{
    const LFVRowEnds *ends = blob->ends;
    int count = 0, area = 0;

    for (int y = 0; y < blob->rows; y++) {
        if (!ends[y].x1) /* between two pieces */
            continue;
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
static int trace_blob(const Blob *b, LFVRun *pending, LFVFeatures *features,
                      LFVOutlinePoint *points, int room)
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
    if (pending)
        count = trace_pieces(b, pending, features, points, room);
    else
        count =
            trace(b, (LFVOutlinePoint){ (uint8_t *)memchr(b->corner, 1, b->pitch) - b->corner, 0 },
                  features, points, room);
    paint(b, 0);
    return count;
}

void lfv_trace_blobs(const LFVTracer *t, LFVFeatures *features, const LFVResult *result,
                     const LFVRun *runs, int nb_runs)
{
    int used = 0;

    if (find_ends(t, result, runs, nb_runs) < 0)
        return;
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
        const int count =
            trace_blob(&blob, t->pending, &features[i], t->points + used, t->max_points - used);

        if (!count)
            return;
        used += count;
        if (t->with_hulls) {
            features[i].hull_area = hull_area(&blob, t->chain);
            features[i].skew = skew(&blob);
        }
    }
}
