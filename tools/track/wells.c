/*
 * A well may be lighter or darker than the plate, or have only a thin wall around it. So the
 * background is divided in several ways, and the patches in which the objects lie are tried as
 * wells.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdlib.h>

#include <libavutil/mem.h>

#include "vision/binarize/binarize.h"
#include "vision/blobs/blobs.h"
#include "vision/convolve/convolve.h"
#include "vision/morphology/morphology.h"
#include "counting.h"
#include "wells.h"

#define SMALLEST_WELL 8    /* in bodies */
#define LEAST_SOLID   0.85 /* of its convex hull */
#define SIZE_RANGE    1.5  /* the factor by which a well may differ from the usual */
#define LEAST_STEADY  0.7  /* the share of the pictures in which a well has its usual number */

typedef struct Patch {
    const LFVObject *object;
    int row;
} Patch;

static Picture *divide(const Picture *smooth, const Body *body, int noise, int is_dark,
                       int has_thin_walls)
{
    LFVBinarizeParams params = { 0 };

    lfv_options_default(lfv_op_binarize.options, &params);
    params.invert = is_dark;
    if (has_thin_walls) {
        params.window = FFMIN((int)(3 * body->length) | 1, LFV_MAX_WINDOW);
        params.offset = is_dark ? noise : -noise;
    } else {
        params.threshold = "otsu";
    }
    return picture_apply(&lfv_op_binarize, &params, smooth);
}

static LFVTask *patch_finder(const Comparison *c, const Body *body)
{
    LFVBlobsParams params = { 0 };

    lfv_options_default(lfv_op_blobs.options, &params);
    params.selection.roi = (LFVRoiParams){ c->roi.x, c->roi.y, c->roi.w, c->roi.h };
    params.selection.output = LFV_OUTPUT_LABELS;
    params.connectivity = 4;
    params.min_area = (int)fmin(SMALLEST_WELL * body->area, INT32_MAX);
    params.max_blobs = LFV_MAX_REGIONS;
    params.shape = 1;
    return picture_task(&lfv_op_blobs, &params, c->background);
}

static double usual_area(const LFVResult *patches, const Picture *labels, const Blobs *blobs,
                         const Body *body)
{
    double *areas = must(av_calloc(blobs->count + 1, sizeof(*areas))), usual;
    int count = 0;

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++)
        if (is_object(blob, body) && arena_of(blob, labels))
            areas[count++] = (double)patches->objects[arena_of(blob, labels) - 1].area;
    usual = quantile(areas, count, 0.5);
    av_free(areas);
    return usual;
}

static int downwards(const void *a, const void *b)
{
    const LFVObject *p = ((const Patch *)a)->object, *q = ((const Patch *)b)->object;

    return p->y != q->y ? FFDIFFSIGN(p->y, q->y) : FFDIFFSIGN(p->id, q->id);
}

static int in_reading_order(const void *a, const void *b)
{
    const Patch *p = a, *q = b;

    return p->row != q->row               ? p->row - q->row
           : p->object->x != q->object->x ? FFDIFFSIGN(p->object->x, q->object->x)
                                          : downwards(a, b);
}

/* Gives each patch that is like a well its number, and returns how many there are. */
static int number_wells(int *numbers, const LFVResult *result, double usual)
{
    Patch *patches = must(av_calloc(result->nb_objects + 1, sizeof(*patches)));
    int count = 0;

    for (const LFVObject *o = result->objects; o < result->objects + result->nb_objects; o++) {
        const double area = (double)o->area;

        if (area > usual / SIZE_RANGE && area < usual * SIZE_RANGE &&
            area > LEAST_SOLID * o->features->hull_area)
            patches[count++].object = o;
    }
    qsort(patches, count, sizeof(*patches), downwards);
    /* A plate may be a little askew, so a row ends only at a gap of a third of a well. */
    for (int i = 1; i < count; i++) {
        const LFVObject *o = patches[i].object;

        patches[i].row =
            patches[i - 1].row + (3 * (o->y - patches[i - 1].object->y) > o->y2 - o->y1);
    }
    qsort(patches, count, sizeof(*patches), in_reading_order);
    for (int i = 0; i < count; i++)
        numbers[patches[i].object->id + 1] = i + 1;
    av_free(patches);
    return count;
}

/* An animal at the wall reaches beyond the floor. */
static void widen(Picture *labels, const Body *body)
{
    Picture *wider = picture_morphology(labels, LFV_MORPH_DILATE, (int)(2 * body->width));

    for (int i = 0; i < picture_area(labels); i++)
        if (!picture_level(labels, i))
            picture_set(labels, i, picture_level(wider, i));
    picture_free(&wider);
}

static Wells wells_in(const Picture *mask, LFVTask *finder, const Blobs *blobs, const Body *body)
{
    Wells wells = { picture_run(finder, mask, NULL) };
    int *numbers = must(av_calloc(finder->result->nb_objects + 1, sizeof(*numbers)));

    wells.count = number_wells(numbers, finder->result,
                               usual_area(finder->result, wells.labels, blobs, body));
    for (int i = 0; wells.count > 1 && i < picture_area(mask); i++)
        picture_set(wells.labels, i, numbers[picture_level(wells.labels, i)]);
    if (wells.count > 1)
        widen(wells.labels, body);
    av_free(numbers);
    return wells;
}

/* The share of the objects that they hold, or 0 if objects seem to go from one to another. */
static double fit_of(const Wells *wells, const Blobs *blobs, const Body *body, int nb_pictures)
{
    const Count count = count_objects(blobs, body, nb_pictures, wells->labels, wells->count);
    int all = 0, inside = 0;

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++) {
        all += is_object(blob, body);
        inside += is_object(blob, body) && arena_of(blob, wells->labels);
    }
    return count.nb_in_use > 1 && count.share >= LEAST_STEADY ? (double)inside / all : 0;
}

Wells find_wells(const Comparison *c, const Blobs *blobs, const Body *body)
{
    LFVTask *finder = patch_finder(c, body);
    LFVGaussianParams blur;
    Picture *smooth;
    Wells best = { 0 };
    double best_fit = 0.9;

    lfv_options_default(lfv_op_gaussian.options, &blur);
    smooth = picture_apply(&lfv_op_gaussian, &blur, c->background);
    for (int way = 0; way < 4; way++) {
        Picture *mask = divide(smooth, body, c->noise, way % 2, way / 2);
        Wells wells = wells_in(mask, finder, blobs, body);
        const double fit = wells.count > 1 ? fit_of(&wells, blobs, body, c->sample->count) : 0;

        if (fit > best_fit) {
            best_fit = fit;
            FFSWAP(Wells, best, wells);
        }
        picture_free(&wells.labels);
        picture_free(&mask);
    }
    picture_free(&smooth);
    lfv_task_free(&finder);
    return best;
}
