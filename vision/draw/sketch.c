/*
 * Turns results into the strokes that show them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vision/base/exact.h"
#include "sketch.h"

#define ELLIPSE_SIDES 24

/* With many objects trails get shorter, so that memory and drawing time stay bounded. */
#define MAX_TRAIL_STEPS (1 << 19)

typedef struct Step {
    int64_t frame;
    LFVStroke stroke;
} Step;

typedef struct Sighting {
    int64_t id;
    LFVPoint at;
} Sighting;

static void append(LFVSketch *sketch, LFVArray *array, const void *item, size_t size)
{
    if (array->count == array->capacity) {
        void *items = realloc(array->items, (2 * array->capacity + 64) * size);

        if (!items) {
            sketch->out_of_memory = 1;
            return;
        }
        array->items = items;
        array->capacity = 2 * array->capacity + 64;
    }
    memcpy((char *)array->items + array->count++ * size, item, size);
}

/* A record may come from any file, so this takes NaN too. */
static int16_t snap(double v)
{
    return (int16_t)floor(fmin(fmax(v, LFV_STROKE_MIN), LFV_STROKE_MAX) + 0.5);
}

static LFVStroke stroke(double x0, double y0, double x1, double y1)
{
    return (LFVStroke){ snap(x0), snap(y0), snap(x1), snap(y1) };
}

static void line(LFVSketch *sketch, double x0, double y0, double x1, double y1)
{
    LFVStroke s = stroke(x0, y0, x1, y1);

    append(sketch, &sketch->strokes, &s, sizeof(s));
}

void lfv_sketch_fill(LFVSketch *sketch, LFVPoint a, LFVPoint b)
{
    const LFVBox box =
        stroke(fmax(fmin(a.x, b.x), 0), fmax(fmin(a.y, b.y), 0),
               fmin(fmax(a.x, b.x) + 1, sketch->w), fmin(fmax(a.y, b.y) + 1, sketch->h));

    if (box.x0 < box.x1 && box.y0 < box.y1)
        append(sketch, &sketch->boxes, &box, sizeof(box));
}

static LFVPoint to_frame(const LFVSketch *sketch, const LFVResult *result, double x, double y)
{
    return lfv_mapping_place(sketch->mapping, result, x, y, sketch->w, sketch->h);
}

/* Two standard deviations out, which is the outline of a solid ellipse. */
static void add_ellipse(LFVSketch *sketch, const LFVResult *result, const LFVObject *o)
{
    LFVPoint axis, last = { 0 };

    lfv_unit_vector(o->angle / 360, &axis.x, &axis.y);
    for (int i = 0; i <= ELLIPSE_SIDES; i++) {
        double u, v;
        LFVPoint p;

        lfv_unit_vector((double)i / ELLIPSE_SIDES, &u, &v);
        u *= 2 * o->major;
        v *= 2 * o->minor;
        p = to_frame(sketch, result, o->x + u * axis.x - v * axis.y,
                     o->y + u * axis.y + v * axis.x);
        if (i)
            line(sketch, last.x, last.y, p.x, p.y);
        last = p;
    }
}

/* One stroke serves for all steps in one direction. */
static void add_outline(LFVSketch *sketch, const LFVResult *result, const LFVObject *o)
{
    const LFVOutlinePoint *points = lfv_object_features(o)->outline;
    const uint32_t count = lfv_object_features(o)->outline_length;
    LFVPoint from = { 0 };

    for (uint32_t i = 0; points && i <= count; i++) {
        const LFVOutlinePoint at = points[i % count], next = points[(i + 1) % count];
        LFVPoint to;

        if (i && i < count && points[i - 1].x + next.x == 2 * at.x &&
            points[i - 1].y + next.y == 2 * at.y)
            continue;
        to = to_frame(sketch, result, (double)o->x1 + at.x, (double)o->y1 + at.y);
        if (i)
            line(sketch, from.x, from.y, to.x, to.y);
        from = to;
    }
}

/* Seven-segment digits above the corner of the box, or below its edge where there is no room. */
static void add_id(LFVSketch *sketch, uint64_t id, LFVPoint corner)
{
    static const uint8_t lit[10] = { 0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F };
    static const uint8_t ends[7][4] = { { 0, 0, 1, 0 }, { 1, 0, 1, 1 }, { 1, 1, 1, 2 },
                                        { 0, 2, 1, 2 }, { 0, 1, 0, 2 }, { 0, 0, 0, 1 },
                                        { 0, 1, 1, 1 } };
    double t = sketch->thickness, side = 4 * t, x = snap(corner.x), y = snap(corner.y) - 11 * t;
    uint64_t place = 1;

    if (y < 0)
        y += 14 * t;
    while (id / place >= 10)
        place *= 10;
    for (; place; place /= 10) {
        for (int i = 0; i < 7; i++)
            if (lit[id / place % 10] >> i & 1)
                line(sketch, x + ends[i][0] * side, y + ends[i][1] * side, x + ends[i][2] * side,
                     y + ends[i][3] * side);
        x += 7 * t;
    }
}

static void add_object(LFVSketch *sketch, int marks, const LFVResult *result, const LFVObject *o)
{
    LFVPoint c = to_frame(sketch, result, o->x, o->y);
    LFVPoint p = to_frame(sketch, result, o->x1 - 0.5, o->y1 - 0.5);
    LFVPoint q = to_frame(sketch, result, o->x2 + 0.5, o->y2 + 0.5);
    double arm = 4 * sketch->thickness;

    /* From the outer edge of the box to the centres of the pixels just inside it. */
    const LFVPoint a = { fmin(p.x, q.x) + 0.5, fmin(p.y, q.y) + 0.5 };
    const LFVPoint b = { fmax(p.x, q.x) - 0.5, fmax(p.y, q.y) - 0.5 };

    if (marks & LFV_MARK_CROSS) {
        line(sketch, c.x - arm, c.y, c.x + arm, c.y);
        line(sketch, c.x, c.y - arm, c.x, c.y + arm);
    }
    if (result->kind == LFV_KIND_CORNERS) {
        if (marks & LFV_MARK_ID)
            add_id(sketch, o->id, (LFVPoint){ c.x + arm / 2, c.y });
        return;
    }
    if (marks & LFV_MARK_BOX) {
        line(sketch, a.x, a.y, b.x, a.y);
        line(sketch, b.x, a.y, b.x, b.y);
        line(sketch, a.x, b.y, b.x, b.y);
        line(sketch, a.x, a.y, a.x, b.y);
    }
    if (marks & LFV_MARK_ELLIPSE)
        add_ellipse(sketch, result, o);
    if (marks & LFV_MARK_FILL)
        lfv_sketch_fill(sketch, a, b);
    if (marks & LFV_MARK_OUTLINE)
        add_outline(sketch, result, o);
    if (marks & LFV_MARK_ID && (result->kind == LFV_KIND_BLOBS || result->has_regions))
        add_id(sketch, o->id, a);
}

/* It starts at the window's centre. Its barbs are a third as long, up to a limit. */
static void add_arrow(LFVSketch *sketch, const LFVResult *result, const LFVObject *o, double scale)
{
    const LFVPoint tail = to_frame(sketch, result, o->x, o->y);
    const LFVPoint tip =
        to_frame(sketch, result, o->x + scale * o->moved.dx, o->y + scale * o->moved.dy);
    const double dx = tip.x - tail.x, dy = tip.y - tail.y;
    const double share = fmin(1.0 / 3, 5 * sketch->thickness / sqrt(dx * dx + dy * dy + 1));

    line(sketch, tail.x, tail.y, tip.x, tip.y);
    for (int side = -1; side <= 1; side += 2)
        line(sketch, tip.x, tip.y, tip.x - share * (dx + side * dy / 2),
             tip.y - share * (dy - side * dx / 2));
}

static int by_id(const void *a, const void *b)
{
    int64_t p = ((const Sighting *)a)->id, q = ((const Sighting *)b)->id;

    return (p > q) - (p < q);
}

static void extend_trails(LFVSketch *sketch, const LFVResult *result)
{
    LFVArray *before = &sketch->sightings[result->kind], now = { 0 };

    for (int i = 0; i < result->nb_objects; i++) {
        const LFVObject *o = &result->objects[i];
        Sighting here = { o->id, to_frame(sketch, result, o->x, o->y) };
        const Sighting *last =
            before->count ? bsearch(&here, before->items, before->count, sizeof(here), by_id)
                          : NULL;

        if (last) {
            Step step = { sketch->frame, stroke(last->at.x, last->at.y, here.at.x, here.at.y) };

            append(sketch, &sketch->trail, &step, sizeof(step));
        }
        append(sketch, &now, &here, sizeof(here));
    }
    if (now.items)
        qsort(now.items, now.count, sizeof(Sighting), by_id);
    free(before->items);
    *before = now;
}

void lfv_sketch_begin(LFVSketch *sketch, int w, int h, int thickness)
{
    if (w != sketch->w || h != sketch->h)
        lfv_sketch_free(sketch);
    sketch->w = w;
    sketch->h = h;
    sketch->thickness = thickness;
    sketch->strokes.count = sketch->boxes.count = 0;
    sketch->frame++;
}

void lfv_sketch_pan(LFVSketch *sketch, int x, int y)
{
    const double dx = x - sketch->pan_x, dy = y - sketch->pan_y;
    Step *steps = sketch->trail.items;

    if (x == sketch->pan_x && y == sketch->pan_y)
        return;
    for (int i = 0; i < sketch->trail.count; i++) {
        const LFVStroke s = steps[i].stroke;

        steps[i].stroke = stroke(s.x0 + dx, s.y0 + dy, s.x1 + dx, s.y1 + dy);
    }
    for (int kind = 0; kind < LFV_NB_KINDS; kind++) {
        Sighting *seen = sketch->sightings[kind].items;

        for (int i = 0; i < sketch->sightings[kind].count; i++)
            seen[i].at = (LFVPoint){ seen[i].at.x + dx, seen[i].at.y + dy };
    }
    sketch->pan_x = x;
    sketch->pan_y = y;
}

void lfv_sketch_add(LFVSketch *sketch, const LFVSketchParams *par, const LFVResult *result,
                    LFVMapping mapping)
{
    sketch->mapping = mapping;
    for (const LFVObject *o = result->objects; o < result->objects + result->nb_objects; o++) {
        if (result->kind != LFV_KIND_FLOW)
            add_object(sketch, par->marks, result, o);
        else if (par->marks & LFV_MARK_ARROWS && o->is_valid)
            add_arrow(sketch, result, o, par->arrow_scale);
    }
    /* An untracked id may be another object in the next frame. */
    if (result->tracked || result->kind == LFV_KIND_CENTROID)
        extend_trails(sketch, result);
}

static int by_left_side(const void *a, const void *b)
{
    return ((const LFVBox *)a)->x0 - ((const LFVBox *)b)->x0;
}

/* Adds what sorted boxes cover of the rows that are like row y, and returns the end of those. */
static int add_band(LFVSketch *sketch, const LFVBox *boxes, int count, int y)
{
    LFVBox part = { .y0 = (int16_t)y, .y1 = (int16_t)sketch->h };

    for (const LFVBox *box = boxes; box < boxes + count; box++)
        if (box->y1 > y)
            part.y1 = (int16_t)LFV_MIN(part.y1, box->y0 > y ? box->y0 : box->y1);
    for (const LFVBox *box = boxes; box < boxes + count; box++) {
        if (box->y0 > y || box->y1 <= y)
            continue;
        if (box->x0 > part.x1) {
            if (part.x1)
                append(sketch, &sketch->boxes, &part, sizeof(part));
            part.x0 = box->x0;
        }
        part.x1 = (int16_t)LFV_MAX(part.x1, box->x1);
    }
    if (part.x1)
        append(sketch, &sketch->boxes, &part, sizeof(part));
    return part.y1;
}

/* Each of many long blobs may have most of the picture in its box, which is then painted once. */
static void remove_overlaps(LFVSketch *sketch)
{
    LFVBox *boxes = sketch->boxes.items;
    const int count = sketch->boxes.count;
    int64_t area = 0;

    for (int i = 0; i < count; i++)
        area += (boxes[i].x1 - boxes[i].x0) * (boxes[i].y1 - boxes[i].y0);
    if (!boxes || area <= sketch->w * sketch->h)
        return;
    qsort(boxes, count, sizeof(*boxes), by_left_side);
    sketch->boxes = (LFVArray){ 0 };
    for (int y = 0; y < sketch->h;)
        y = add_band(sketch, boxes, count, y);
    free(boxes);
}

int lfv_sketch_end(LFVSketch *sketch, const LFVSketchParams *par)
{
    Step *steps = sketch->trail.items;
    int old = LFV_MAX(sketch->trail.count - MAX_TRAIL_STEPS, 0);

    while (old < sketch->trail.count && steps[old].frame <= sketch->frame - par->trail)
        old++;
    sketch->trail.count -= old;
    if (old)
        memmove(steps, steps + old, sketch->trail.count * sizeof(*steps));
    for (int i = 0; par->marks & LFV_MARK_TRAIL && i < sketch->trail.count; i++)
        append(sketch, &sketch->strokes, &steps[i].stroke, sizeof(LFVStroke));
    remove_overlaps(sketch);
    return sketch->out_of_memory ? -ENOMEM : 0;
}

void lfv_sketch_free(LFVSketch *sketch)
{
    free(sketch->strokes.items);
    free(sketch->boxes.items);
    free(sketch->trail.items);
    for (int kind = 0; kind < LFV_NB_KINDS; kind++)
        free(sketch->sightings[kind].items);
    *sketch = (LFVSketch){ 0 };
}
