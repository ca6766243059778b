/*
 * Differences, blobs, and what is typical of them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <stdio.h>

#include <libavutil/mem.h>

#include "vision/blobs/blobs.h"
#include "vision/convolve/convolve.h"
#include "vision/morphology/morphology.h"
#include "detection.h"

#define NOISE_DEVIATIONS 6
#define UPPER_QUARTILE   0.6745 /* of Gaussian noise, in deviations */
#define SMALLEST_AREA    4
#define MOST_BLOBS       8192 /* of a picture */
#define GRADIENT_REACH   2

/* The two steps from a picture to its difference. */
typedef struct Subtractor {
    const Picture *background;
    int sign;
    LFVTask *subtract, *blur;
} Subtractor;

static Subtractor subtractor_new(const Picture *background, int sign)
{
    LFVGaussianParams blur;

    lfv_options_default(lfv_op_gaussian.options, &blur);
    blur.sigma = BLUR;
    return (Subtractor){ background, sign,
                         picture_task(&lfv_op_subtract, &(LFVSubtractParams){ .planes = 1 },
                                      background),
                         picture_task(&lfv_op_gaussian, &blur, background) };
}

static Picture *subtract(const Subtractor *s, const Picture *picture)
{
    Picture *sharp = s->sign == LFV_SIGN_LIGHTER ? picture_run(s->subtract, picture, s->background)
                                                 : picture_run(s->subtract, s->background, picture);
    Picture *blurred = picture_run(s->blur, sharp, NULL);

    picture_free(&sharp);
    return blurred;
}

static void subtractor_free(Subtractor *s)
{
    lfv_task_free(&s->subtract);
    lfv_task_free(&s->blur);
}

Picture *difference_of(const Picture *picture, const Picture *background, int sign)
{
    Subtractor s = subtractor_new(background, sign);
    Picture *difference = subtract(&s, picture);

    subtractor_free(&s);
    return difference;
}

/* Differences of the other sign are 0, so noise has a mean above that, as well as a spread. */
static int noise_of(const Picture *difference)
{
    const int median = picture_quantile(difference, 0.5);
    const double deviation = (picture_quantile(difference, 0.75) - median) / UPPER_QUARTILE;

    return median + (int)ceil(NOISE_DEVIATIONS * fmax(deviation, 1));
}

void compare(Comparison *c, int closing)
{
    Subtractor s = subtractor_new(c->background, c->sign);
    double noises[MAX_SAMPLE_SIZE];

    comparison_free(c);
    for (int i = 0; i < c->sample->count; i++) {
        Picture *difference = c->differences[i] = subtract(&s, c->sample->pictures[i]);

        noises[i] = noise_of(difference);
        if (closing > 0) {
            c->differences[i] = picture_morphology(difference, LFV_MORPH_CLOSE, closing);
            picture_free(&difference);
        }
    }
    c->noise = (int)quantile(noises, c->sample->count, 0.5);
    subtractor_free(&s);
}

void comparison_free(Comparison *c)
{
    for (int i = 0; i < MAX_SAMPLE_SIZE; i++)
        picture_free(&c->differences[i]);
}

LFV_INLINE uint32_t highest_as(int bytes, const void *row, int x0, int x1)
{
    uint32_t highest = 0;

    for (int x = x0; x < x1; x++)
        highest = FFMAX(highest, lfv_sample(bytes, row, x));
    return highest;
}

int highest_in(const Picture *p, Rectangle roi)
{
    uint32_t highest = 0;

    for (int y = roi.y; y < roi.y + roi.h; y++) {
        const uint32_t in_row = LFV_FOR_BYTES(p->spec.fmt.bytes, highest_as,
                                              lfv_row(&p->image, 0, y), roi.x, roi.x + roi.w);

        highest = FFMAX(highest, in_row);
    }
    return (int)highest;
}

int peak_difference(const Comparison *c, int nb_pictures)
{
    const int count = c->sample->count;
    double peaks[MAX_SAMPLE_SIZE];

    for (int i = 0; i < count; i++)
        peaks[i] = highest_in(c->differences[i], c->roi);
    return (int)quantile(peaks, count, (double)(count - nb_pictures) / (count - 1));
}

LFVTask *blob_finder(const Picture *model, Rectangle roi, int threshold)
{
    LFVBlobsParams params = { 0 };
    char level[16];

    lfv_options_default(lfv_op_blobs.options, &params);
    snprintf(level, sizeof(level), "%d", FFMIN(threshold, picture_max_value(model)));
    params.selection.threshold = level;
    params.selection.roi = (LFVRoiParams){ roi.x, roi.y, roi.w, roi.h };
    params.min_area = SMALLEST_AREA;
    params.max_blobs = MOST_BLOBS;
    params.lists_runs = params.outline = params.intensity = 1;
    return picture_task(&lfv_op_blobs, &params, model);
}

static LFVPoint gradient_at(const Picture *p, int x, int y)
{
    return (LFVPoint){ picture_at(p, x + GRADIENT_REACH, y) - picture_at(p, x - GRADIENT_REACH, y),
                       picture_at(p, x, y + GRADIENT_REACH) -
                           picture_at(p, x, y - GRADIENT_REACH) };
}

/* The picture's share in the gradient of the difference. Texture that both have cancels out. */
static double realness_of(const LFVObject *o, const Picture *picture, const Picture *background)
{
    const LFVFeatures *features = lfv_object_features(o);
    double shared = 0, all = 0;

    for (uint32_t i = 0; i < features->outline_length; i++) {
        const int x = o->x1 + features->outline[i].x, y = o->y1 + features->outline[i].y;
        const LFVPoint own = gradient_at(picture, x, y), other = gradient_at(background, x, y);

        shared += own.x * (own.x - other.x) + own.y * (own.y - other.y);
        all += (own.x - other.x) * (own.x - other.x) + (own.y - other.y) * (own.y - other.y);
    }
    return all ? av_clipd(shared / all, 0, 1) : 0.5;
}

void find_blobs(Blobs *blobs, LFVTask *finder, const Picture *difference, const Picture *picture,
                const Picture *background)
{
    const LFVResult *result = finder->result;
    const LFVRoi *roi = result->roi;

    picture_run(finder, difference, difference);
    blobs->list =
        must(av_realloc_array(blobs->list, blobs->count + result->nb_objects + 1, sizeof(Blob)));
    for (const LFVObject *o = result->objects; o < result->objects + result->nb_objects; o++)
        blobs->list[blobs->count++] = (Blob){
            .at = { o->x, o->y },
            .box = { o->x1, o->y1, o->x2 - o->x1 + 1, o->y2 - o->y1 + 1 },
            .area = (double)o->area,
            .length = 4 * o->major,
            .width = 4 * o->minor,
            .peak = o->features->max,
            .excess = (o->features->mean - result->threshold) * (double)o->area,
            .realness = realness_of(o, picture, background),
            .touches_border = o->x1 == roi->x || o->y1 == roi->y || o->x2 == roi->x + roi->w - 1 ||
                              o->y2 == roi->y + roi->h - 1,
        };
}

Blobs find_all_blobs(const Comparison *c, int threshold)
{
    LFVTask *finder = blob_finder(c->background, c->roi, threshold);
    Blobs blobs = { 0 };

    for (int i = 0; i < c->sample->count; i++) {
        const int first = blobs.count;

        find_blobs(&blobs, finder, c->differences[i], c->sample->pictures[i], c->background);
        for (int k = first; k < blobs.count; k++)
            blobs.list[k].picture = i;
    }
    lfv_task_free(&finder);
    return blobs;
}

void blobs_free(Blobs *blobs)
{
    av_freep(&blobs->list);
    blobs->count = 0;
}

int is_object(const Blob *blob, const Body *body)
{
    return blob->realness > 0.25 && blob->area >= SPECK_SHARE * body->area;
}

/* What touches the border is cut off, or is somebody's hand. */
static int is_whole(const Blob *blob, const Body *body, double length)
{
    return is_object(blob, body) && !blob->touches_border &&
           (length == UNSET || (blob->length > length / 1.5 && blob->length < 1.5 * length));
}

/* The area of the blob that the median pixel of a picture's blobs is in. It reorders the areas. */
static double area_by_pixel(double *areas, int count)
{
    double total = 0, so_far = 0;
    int i = 0;

    quantile(areas, count, 0);
    for (int k = 0; k < count; k++)
        total += areas[k];
    while (2 * (so_far += areas[i]) < total)
        i++;
    return areas[i];
}

/* Specks are many, but have few pixels. A hand has many, but is in few pictures. */
static double rough_area(const Blobs *blobs, int nb_pictures, double length, double *scratch)
{
    double areas[MAX_SAMPLE_SIZE];
    int nb_areas = 0;

    for (int picture = 0, i = 0; picture < nb_pictures; picture++) {
        int count = 0;

        for (; i < blobs->count && blobs->list[i].picture == picture; i++)
            if (is_whole(&blobs->list[i], &(Body){ 0 }, length))
                scratch[count++] = blobs->list[i].area;
        if (count)
            areas[nb_areas++] = area_by_pixel(scratch, count);
    }
    return quantile(areas, nb_areas, 0.5);
}

/* @param member the offset of a double in a Blob */
static double quantile_of_whole(const Blobs *blobs, const Body *rough, double length, size_t member,
                                double share, double *scratch)
{
    int count = 0;

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++)
        if (is_whole(blob, rough, length))
            scratch[count++] = *(const double *)((const char *)blob + member);
    return quantile(scratch, count, share);
}

Body typical_body(const Blobs *blobs, int nb_pictures, double length)
{
    double *scratch = must(av_calloc(blobs->count + 1, sizeof(*scratch)));
    const Body rough = { .area = rough_area(blobs, nb_pictures, length, scratch) };
#define QUANTILE(member, share) \
    quantile_of_whole(blobs, &rough, length, offsetof(Blob, member), share, scratch)
    const Body body = { QUANTILE(area, 0.5), QUANTILE(length, 0.5), QUANTILE(width, 0.5),
                        QUANTILE(peak, 0.5), QUANTILE(peak, 0.25) };

    av_free(scratch);
    return body;
}
