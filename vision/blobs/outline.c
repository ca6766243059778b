/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Outer contours by Moore-neighbour tracing, and convex hulls by Andrew's monotone chain.
 * A blob with one run in each row, as most have, is traced from the ends of those. Any other is
 * traced alone on a canvas of its box, so others that touch it at a corner do not show.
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
    int rows;
    int *right, *left; ///< the last x of each row, and the negative of its first, within the box
    int pitch;         ///< of the canvas, which has a margin of one pixel
    uint8_t *corner;   ///< of the box on the canvas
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

static void find_sides(const Blob *b)
{
    for (int y = 0; y < b->rows; y++)
        b->right[y] = b->left[y] = -LFV_MAX_SIDE;
    for (const LFVRun *run = b->runs; run < b->end; run++) {
        const int row = run->y - b->object->y1;

        b->right[row] = LFV_MAX(b->right[row], run->x1 - 1 - b->object->x1);
        b->left[row] = LFV_MAX(b->left[row], b->object->x1 - run->x0);
    }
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

/*
 * Lists the left side downwards if way is 1, or the right side upwards if it is -1, and then the
 * last row up to the start of the other side. Both are the same but for a half turn.
 */
static inline LFVOutlinePoint *list_side(const Blob *b, LFVOutlinePoint *at, int way,
                                         int *diagonals)
{
    const int *side = way > 0 ? b->left : b->right, *other = way > 0 ? b->right : b->left;
    const int last = way > 0 ? b->rows - 1 : 0;
    int y = b->rows - 1 - last, out = side[y];

    for (; y != last; y += way) {
        const int next = side[y + way];

        *diagonals += next != out;
        for (; out > next + 1; out--)
            *at++ = (LFVOutlinePoint){ -way * out, y };
        *at++ = (LFVOutlinePoint){ -way * out, y };
        while (++out < next)
            *at++ = (LFVOutlinePoint){ -way * out, y + way };
        out = next;
    }
    for (; out > -other[y]; out--)
        *at++ = (LFVOutlinePoint){ -way * out, y };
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
static double hull_area(const Blob *b, int *chain)
{
    return (area_under_chain(b->right, b->rows, chain) +
            area_under_chain(b->left, b->rows, chain)) /
           2.0;
}

/* Returns the number of points, or 0 if there is no room for them. */
static int trace_blob(const Blob *b, LFVFeatures *features, LFVOutlinePoint *points, int room)
{
    int count;

    if (!room)
        return 0;
    if (b->object->area == 1) {
        *points = (LFVOutlinePoint){ 0, 0 };
        return set_outline(features, points, 1, 0);
    }
    /* Such a contour passes no pixel more than twice. */
    if (b->end - b->runs == b->rows && b->object->area <= (uint64_t)room / 2)
        return trace_sides(b, features, points);
    paint(b, 1);
    count = trace(b, features, points, room);
    paint(b, 0);
    return count;
}

void lfv_trace_blobs(const LFVTracer *t, LFVFeatures *features, const LFVResult *result,
                     const LFVRun *runs, int nb_runs)
{
    int used = 0;

    sort_runs(t, result->nb_objects, runs, nb_runs);
    for (int i = 0; i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];
        const int pitch = o->x2 - o->x1 + 3, rows = o->y2 - o->y1 + 1;
        const Blob blob = { .object = o,
                            .runs = t->runs + (i ? t->ends[i - 1] : 0),
                            .end = t->runs + t->ends[i],
                            .rows = rows,
                            .right = t->sides,
                            .left = t->sides + rows,
                            .pitch = pitch,
                            .corner = t->canvas + pitch + 1 };
        int count;

        find_sides(&blob);
        count = trace_blob(&blob, &features[i], t->points + used, t->max_points - used);
        if (!count)
            return;
        used += count;
        if (t->with_hulls)
            features[i].hull_area = hull_area(&blob, t->sides + 2 * rows);
    }
}
