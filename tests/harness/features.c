/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The features of blobs: contours against a walk along the sides of the pixels, and hulls against
 * gift wrapping.
 */

#include <math.h>

#include "vision/blobs/blobs.h"
#include "harness.h"

typedef struct Pixel {
    int x, y;
} Pixel;

static int holds(const Case *c, const int *blobs, int id, Pixel p)
{
    return p.x >= 0 && p.y >= 0 && p.x < c->w && p.y < c->h && blobs[p.y * c->w + p.x] == id;
}

/*
 * Walks around with a piece on the left hand, from the left side of its first pixel, and lists
 * each pixel as it comes to it.
 */
static int walk_around(const Case *c, const int *blobs, int id, Pixel at, Pixel *contour)
{
    Pixel heading = { 0, 1 };
    int count = 0;

    contour[count++] = at;
    do {
        const Pixel right = { -heading.y, heading.x },
                    ahead = { at.x + heading.x, at.y + heading.y };
        const Pixel across = { ahead.x + right.x, ahead.y + right.y };

        if (holds(c, blobs, id, across)) {
            contour[count++] = at = across;
            heading = right;
        } else if (holds(c, blobs, id, ahead)) {
            contour[count++] = at = ahead;
        } else {
            heading = (Pixel){ -right.x, -right.y };
        }
    } while (at.x != contour->x || at.y != contour->y || heading.y != 1);
    return LFV_MAX(count - 1, 1);
}

static int cross(Pixel from, Pixel a, Pixel b)
{
    return (a.x - from.x) * (b.y - from.y) - (a.y - from.y) * (b.x - from.x);
}

static double distance(Pixel a, Pixel b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static double wrapped_area(const Pixel *points, int count)
{
    Pixel at = points[0];
    double area = 0;

    do {
        Pixel next = at;

        for (int i = 0; i < count; i++)
            if (cross(at, next, points[i]) < 0 ||
                (!cross(at, next, points[i]) && distance(at, points[i]) > distance(at, next)))
                next = points[i];
        area += cross(points[0], at, next) / 2.0;
        at = next;
    } while (distance(at, points[0]) > 0);
    return area;
}

/* The sum of a power of each pixel's distance along the blob's angle, from a point on that line. */
static double moment_along(const Case *c, const LFVObject *o, const int *blobs, double from,
                           int power)
{
    const double u = cos(o->angle * M_PI / 180), v = sin(o->angle * M_PI / 180);
    double sum = 0;

    for (int y = o->y1; y <= o->y2; y++)
        for (int x = o->x1; x <= o->x2; x++)
            sum += blobs[y * c->w + x] == o->id
                       ? pow((x - o->x1) * u + (y - o->y1) * v - from, power)
                       : 0;
    return sum / (double)o->area;
}

static double skew_of(const Case *c, const LFVObject *o, const int *blobs)
{
    const double mean = moment_along(c, o, blobs, 0, 1),
                 variance = moment_along(c, o, blobs, mean, 2);

    return variance > 1e-12 ? moment_along(c, o, blobs, mean, 3) / pow(variance, 1.5) : 0;
}

/* Marks the pixels that are connected to one. */
static void mark_piece(const Case *c, const int *blobs, uint8_t *is_seen, Pixel *stack, Pixel first)
{
    int depth = 0;

    for (stack[depth++] = first; depth;) {
        const Pixel at = stack[--depth];

        for (int k = 0; k < 9; k++) {
            const Pixel next = { at.x + k % 3 - 1, at.y + k / 3 - 1 };

            if (holds(c, blobs, blobs[first.y * c->w + first.x], next) &&
                !is_seen[next.y * c->w + next.x]++)
                stack[depth++] = next;
        }
    }
}

/* The object's id is its index here. Only one of a label picture has several pieces. */
static int verify_shape(const Case *c, const LFVObject *o, const int *blobs, Pixel *points,
                        uint8_t *is_seen)
{
    const LFVFeatures *got = o->features;
    const Pixel *longest = points;
    int count = 0, most = 0;
    double perimeter = 0;

    for (Pixel at = { 0, o->y1 }; at.y <= o->y2; at.y++) {
        for (at.x = o->x1; at.x <= o->x2; at.x++) {
            Pixel *contour = points + count;
            int length;

            if (!holds(c, blobs, (int)o->id, at) || is_seen[at.y * c->w + at.x])
                continue;
            mark_piece(c, blobs, is_seen, contour, at);
            count += length = walk_around(c, blobs, (int)o->id, at, contour);
            for (int i = 0; i < length; i++)
                perimeter += distance(contour[i], contour[(i + 1) % length]);
            longest = length > most ? contour : longest;
            most = LFV_MAX(most, length);
        }
    }
    EXPECT((int)got->outline_length == most, "%u points, not %d", got->outline_length, most);
    for (int i = 0; i < most; i++)
        EXPECT(o->x1 + got->outline[i].x == longest[i].x &&
                   o->y1 + got->outline[i].y == longest[i].y,
               "point %d is wrong", i);
    EXPECT(fabs(got->perimeter - perimeter) <= 2e-8 * perimeter, "perimeter %g", got->perimeter);
    EXPECT(!((const LFVBlobsParams *)c->params)->shape ||
               got->hull_area == wrapped_area(points, count),
           "hull area %g", got->hull_area);
    EXPECT(!((const LFVBlobsParams *)c->params)->shape ||
               fabs(got->skew - skew_of(c, o, blobs)) < 1e-6,
           "skew %g, not %g", got->skew, skew_of(c, o, blobs));
    return 0;
}

/* Labels that are scattered may span more rows than the region has pixels, and are then not traced.
 */
static int verify_shapes(const Case *c, const LFVResult *got, const int *blobs)
{
    Pixel *points = must(calloc(4 * c->w * c->h, sizeof(*points)));
    uint8_t *is_seen = must(calloc(c->w, c->h));
    int i = 0, rows = 0;

    for (const LFVObject *o = got->objects; o < got->objects + got->nb_objects; o++)
        rows += o->y2 - o->y1 + 1;
    for (; i < got->nb_objects; i++) {
        LFVObject o = got->objects[i];

        o.id = i;
        if (rows > got->roi->w * got->roi->h ? o.features->outline || !isnan(o.features->perimeter)
                                             : verify_shape(c, &o, blobs, points, is_seen))
            break;
    }
    free(points);
    free(is_seen);
    EXPECT(i == got->nb_objects, "in blob %d", i);
    return 0;
}

static int verify_intensities(const Case *c, const LFVTask *task, const LFVImage *second,
                              const int *blobs)
{
    const LFVResult *got = task->result;
    LFVFeatures *want = must(calloc(got->nb_objects + 1, sizeof(*want)));
    int right = 0;

    for (int i = 0; i < got->nb_objects; i++)
        want[i].min = UINT32_MAX;
    for (int i = 0; i < c->w * c->h; i++) {
        const uint32_t gray = gray_of(&task->in[1].fmt, second, i % c->w, i / c->w);
        LFVFeatures *f = &want[blobs[i] < 0 ? got->nb_objects : blobs[i]];

        f->min = LFV_MIN(f->min, gray);
        f->max = LFV_MAX(f->max, gray);
        f->mean += gray;
    }
    for (int i = 0; i < got->nb_objects; i++) {
        const LFVFeatures *f = got->objects[i].features;

        right += f->min == want[i].min && f->max == want[i].max &&
                 f->mean == want[i].mean / (double)got->objects[i].area;
    }
    free(want);
    EXPECT(right == got->nb_objects, "%d wrong intensities", got->nb_objects - right);
    return 0;
}

static int verify_labels(const Case *c, const LFVTask *task, const LFVImage *dst, const int *blobs)
{
    for (int i = 0; i < c->w * c->h; i++)
        EXPECT(gray_of(&task->out->fmt, dst, i % c->w, i / c->w) == blobs[i] + 1,
               "wrong label at %d,%d", i % c->w, i / c->w);
    return 0;
}

int verify_features(const Case *c, const LFVTask *task, const LFVJob *job, const int *blobs)
{
    const LFVBlobsParams *par = c->params;

    return ((par->shape || par->outline) && verify_shapes(c, task->result, blobs)) ||
           (par->intensity && verify_intensities(c, task, &job->src[1], blobs)) ||
           (par->selection.output == LFV_OUTPUT_LABELS && verify_labels(c, task, job->dst, blobs));
}
