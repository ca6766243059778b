/*
 * The settings for particles.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include <libavutil/mem.h>

#include "vision/base/exact.h"
#include "vision/spots/spots.h"
#include "particles.h"

#define CROWD          50
#define LARGEST_AREA   200
#define MOST_ELONGATED 1.6

int are_particles(const Blobs *blobs, const Body *body, int nb_pictures)
{
    int count = 0;

    for (int i = 0; i < blobs->count; i++)
        count += is_object(&blobs->list[i], body);
    return count >= CROWD * nb_pictures && body->area <= LARGEST_AREA &&
           body->length <= MOST_ELONGATED * body->width;
}

int spot_diameter(const Settings *s)
{
    return 2 * av_clip((int)ceil(s->length / 2), 2, LFV_SPOT_MAX_RADIUS) + 1;
}

/* Most of a faint particle is below the threshold. Its area there gives the sigma of a Gaussian,
 * and it is about five of those wide. */
static double width_of(const Blobs *blobs, int threshold)
{
    double *variances = must(av_calloc(blobs->count + 1, sizeof(*variances))), variance;
    int count = 0;

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++)
        if (blob->peak > 1.2 * (threshold + 1))
            variances[count++] = blob->area / (2 * M_PI * lfv_log(blob->peak / (threshold + 1.0)));
    variance = quantile(variances, count, 0.5);
    av_free(variances);
    return 5 * sqrt(fmax(variance - BLUR * BLUR, 0.5));
}

static int count_spots(const Scene *scene, const Picture *picture, Rectangle roi, int invert)
{
    LFVSpotsParams params = { 0 };
    LFVTask *task;
    int count;

    lfv_options_default(lfv_op_spots.options, &params);
    params.diameter = spot_diameter(&scene->settings);
    params.selection.invert = invert;
    params.selection.roi = (LFVRoiParams){ roi.x, roi.y, roi.w, roi.h };
    picture_run(task = picture_task(&lfv_op_spots, &params, picture), picture, NULL);
    count = task->result->nb_objects;
    lfv_task_free(&task);
    return count;
}

/*
 * The median holds a trace of each slow particle, and subtracting it would lengthen their steps. So
 * that is done only where most spots of the picture itself stand still.
 */
void choose_for_particles(Scene *scene, const Comparison *c, const Blobs *blobs,
                          const Options *options)
{
    Settings *s = &scene->settings;
    const int middle = c->sample->count / 2;
    int moving, all;

    s->count = s->nb_arenas = 0;
    s->drops_edge = s->drops_edge > 0;
    s->length = s->length == UNSET ? width_of(blobs, scene->threshold) : s->length;
    s->area = s->length * s->length * M_PI / 4;
    moving = count_spots(scene, c->differences[middle], c->roi, 0);
    all = count_spots(scene, c->sample->pictures[middle], c->roi, s->sign == LFV_SIGN_DARKER);
    if (options->background == BACKGROUND_CHOSEN)
        scene->subtracts = 2 * all > 3 * moving;
    /* A longer step could lead to a neighbour, as particles fade in and out. */
    if (s->max_step == UNSET)
        s->max_step = ceil(fmax(
            spot_diameter(s) / 2.0,
            sqrt((double)c->roi.w * c->roi.h / FFMAX(scene->subtracts ? moving : all, 1)) / 4));
}
