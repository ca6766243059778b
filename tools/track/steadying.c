/*
 * Where a scene has no texture, registration follows the animal, and would take its movement away.
 * So the camera counts as drifting only if edges are out of place all over the picture, and are
 * back in place after registration.
 *
 * The sample is first registered to its first picture. The median of that has no animal in it, and
 * is the reference from then on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include "vision/background/model.h"
#include "vision/register/register.h"
#include "camera.h"
#include "steadying.h"

#define LEAST_DRIFT 1.0 /* pixels */
/* A shift is enough if an affine map puts no corner farther than this from where that does. */
#define LEAST_DISTORTION 0.75
#define MARGIN           2 /* pixels, over which the interpolation brings in the border */
#define NOISE_POINTS     2048

typedef struct Aligned {
    Sample sample; ///< the pictures that were found
    double drift, distortion;
    double lost[2]
               [2]; ///< pixels that have left the view: along each axis, at its start and its end
} Aligned;

static void note_corners(Aligned *a, const LFVMovement *m, const Picture *picture)
{
    const double w = picture->spec.w - 1, h = picture->spec.h - 1;

    for (int corner = 0; corner < 4; corner++) {
        const double x = corner % 2 ? w : 0, y = corner < 2 ? 0 : h;
        const double moved[] = { (m->m11 - 1) * x + m->m12 * y + m->dx,
                                 m->m21 * x + (m->m22 - 1) * y + m->dy };

        a->drift = fmax(a->drift, sqrt(moved[0] * moved[0] + moved[1] * moved[1]));
        for (int axis = 0; axis < 2; axis++) {
            const int is_end = corner >> axis & 1;

            a->lost[axis][is_end] =
                fmax(a->lost[axis][is_end], is_end ? moved[axis] : -moved[axis]);
        }
    }
    a->distortion = fmax(
        a->distortion,
        fmax(fabs(m->m11 - 1) * w + fabs(m->m12) * h, fabs(m->m21) * w + fabs(m->m22 - 1) * h) / 2);
}

/* Returns whether most of the pictures were found. */
static int align(Aligned *a, const Sample *sample, const Steadying *s)
{
    const LFVSpec *spec = &s->reference->spec;
    const LFVRegisterParams params = {
        .selection.roi = { s->in_view.x, s->in_view.y, s->in_view.w, s->in_view.h },
        .model = s->model,
        .max_shift = s->max_shift,
        .interp = LFV_INTERP_LANCZOS,
        .border = LFV_BORDER_REPLICATE,
        .reference = { must(av_calloc(lfv_plane_size(spec->w, spec->h), sizeof(uint16_t))), spec->w,
                       spec->h },
    };
    LFVTask *task;

    sample_free(&a->sample);
    *a = (Aligned){ 0 };
    lfv_plane_read(&params.reference, &spec->fmt, &s->reference->image);
    task = picture_task(&lfv_op_register, &params, s->reference);
    for (int i = 0; i < sample->count; i++) {
        Picture *moved = picture_run(task, sample->pictures[i], NULL);

        if (!task->result->objects->is_valid) {
            picture_free(&moved);
            continue;
        }
        note_corners(a, &task->result->objects->moved, moved);
        a->sample.pictures[a->sample.count++] = moved;
    }
    lfv_task_free(&task);
    av_free(params.reference.levels);
    return 4 * a->sample.count > 3 * sample->count;
}

static Rectangle in_view_of(const Aligned *a, const LFVSpec *spec)
{
    int cut[2][2];

    for (int i = 0; i < 4; i++)
        cut[i / 2][i % 2] =
            a->lost[i / 2][i % 2] > 0.5 ? (int)ceil(a->lost[i / 2][i % 2]) + MARGIN : 0;
    return (Rectangle){ cut[0][0], cut[1][0], spec->w - cut[0][0] - cut[0][1],
                        spec->h - cut[1][0] - cut[1][1] };
}

/* A step that noise does not make: some twelve of its deviations, or a twenty-fifth of the range in
 * use. */
static int least_edge_of(const Sample *sample)
{
    const Picture *a = sample->pictures[0], *b = sample->pictures[1];
    double differences[NOISE_POINTS];

    for (int i = 0; i < NOISE_POINTS; i++) {
        const int at = (int)(i * INT64_C(1000003) % picture_area(a));

        differences[i] = abs(picture_level(a, at) - picture_level(b, at));
    }
    return (int)fmax(12 * quantile(differences, NOISE_POINTS, 0.5),
                     (picture_quantile(a, 0.999) - picture_quantile(a, 0.001)) / 25.0) +
           1;
}

static int find_reference(Steadying *s, Aligned *a, const Sample *sample)
{
    const LFVSpec *spec = &sample->pictures[0]->spec;

    *s = (Steadying){ picture_of_frame(sample->pictures[0]->frame),
                      LFV_MODEL_AFFINE,
                      LFV_DIV_UP(FFMIN(spec->w, spec->h), 4),
                      { 0, 0, spec->w, spec->h } };
    if (!align(a, sample, s) || a->distortion < LEAST_DISTORTION) {
        s->model = LFV_MODEL_TRANSLATION;
        if (!align(a, sample, s))
            return 0;
    }
    picture_free(&s->reference);
    s->reference = picture_statistic(a->sample.pictures, a->sample.count, LFV_STATISTIC_MEDIAN);
    s->in_view = in_view_of(a, spec);
    return s->in_view.w > 0 && s->in_view.h > 0 && align(a, sample, s);
}

void steady_sample(Steadying *s, Sample *sample, int is_wanted)
{
    const Picture *first = sample->pictures[0];
    const int least_edge = least_edge_of(sample);
    Aligned a = { 0 };

    if ((is_wanted || camera_moves(sample, first, (Rectangle){ 0, 0, first->spec.w, first->spec.h },
                                   least_edge)) &&
        find_reference(s, &a, sample) &&
        (is_wanted || (a.drift >= LEAST_DRIFT &&
                       !camera_moves(&a.sample, s->reference, s->in_view, least_edge)))) {
        s->drift = a.drift;
        sample_free(sample);
        for (; sample->count < a.sample.count; sample->count++)
            sample->pictures[sample->count] = a.sample.pictures[sample->count];
        return;
    }
    sample_free(&a.sample);
    steadying_free(s);
}

void print_steadying(AVBPrint *graph, const Steadying *s)
{
    av_bprintf(graph, ":model=%s:max_shift=%d:roi_x=%d:roi_y=%d:roi_w=%d:roi_h=%d",
               s->model == LFV_MODEL_AFFINE ? "affine" : "translation", s->max_shift, s->in_view.x,
               s->in_view.y, s->in_view.w, s->in_view.h);
}

void steadying_free(Steadying *s)
{
    picture_free(&s->reference);
    *s = (Steadying){ 0 };
}
