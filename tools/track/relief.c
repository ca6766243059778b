/*
 * The blobs of a background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>

#include <libavutil/mem.h>

#include "vision/morphology/morphology.h"
#include "heading.h"
#include "relief.h"

#define LARGEST_SHARE      0.05 /* of the picture */
#define LEAST_ELONGATION   1.5
#define LEAST_LOPSIDEDNESS 0.25

Picture *floor_of(const Comparison *c, double side)
{
    return picture_morphology(
        c->background, c->sign == LFV_SIGN_LIGHTER ? LFV_MORPH_OPEN : LFV_MORPH_CLOSE, (int)side);
}

static void forget_blobs(Relief *relief)
{
    lfv_task_free(&relief->finder);
    blobs_free(&relief->blobs);
    av_freep(&relief->is_chosen);
}

void relief_find(Relief *relief, const Comparison *c, double contrast)
{
    forget_blobs(relief);
    if (!relief->height)
        relief->height = difference_of(c->background, relief->floor, c->sign);
    relief->finder =
        blob_finder(relief->height, c->roi, FFMAX((int)(FAINT_SHARE * contrast), c->noise));
    find_blobs(&relief->blobs, relief->finder, relief->height, c->background, relief->floor);
    relief->is_chosen = must(av_mallocz(relief->blobs.count + 1));
}

void relief_free(Relief *relief)
{
    forget_blobs(relief);
    picture_free(&relief->floor);
    picture_free(&relief->height);
}

void relief_choose_touched(const Relief *relief, const Picture *mask)
{
    const LFVResult *result = relief->finder->result;

    for (int i = 0; i < relief->blobs.count; i++)
        relief->is_chosen[i] = 0;
    for (int i = 0; i < result->nb_runs; i++)
        for (int x = result->runs[i].x0; x < result->runs[i].x1; x++)
            relief->is_chosen[result->runs[i].owner] |= !!picture_at(mask, x, result->runs[i].y);
}

int relief_paint(Picture *canvas, const Picture *from, const Relief *relief)
{
    const LFVResult *result = relief->finder->result;
    const int w = canvas->spec.w, h = canvas->spec.h;
    int has_painted = 0;

    for (int i = 0; i < result->nb_runs; i++) {
        const LFVRun *run = &result->runs[i];
        const int x = FFMAX(run->x0 - MARGIN, 0), y = FFMAX(run->y - MARGIN, 0);

        if (!relief->is_chosen[run->owner])
            continue;
        has_painted = 1;
        picture_paint(
            canvas,
            (Rectangle){ x, y, FFMIN(run->x1 + MARGIN, w) - x, FFMIN(run->y + MARGIN + 1, h) - y },
            from, 1);
    }
    return has_painted;
}

static LFVPoint bulk_of(const Relief *relief, int index)
{
    const LFVResult *result = relief->finder->result;
    double mass = 0, by_x = 0, by_y = 0;

    for (const LFVRun *run = result->runs; run < result->runs + result->nb_runs; run++) {
        for (int x = run->x0; run->owner == index && x < run->x1; x++) {
            const double weight = picture_at(relief->height, x, run->y) - result->threshold;

            mass += weight;
            by_x += weight * x;
            by_y += weight * run->y;
        }
    }
    return (LFVPoint){ by_x / mass, by_y / mass };
}

int relief_has_animal_shape(const Relief *relief, int index)
{
    const Blob *blob = &relief->blobs.list[index];

    return !blob->touches_border && blob->area < LARGEST_SHARE * picture_area(relief->height) &&
           blob->length > LEAST_ELONGATION * blob->width &&
           fabs(lopsidedness_of(bulk_of(relief, index), blob->box,
                                relief->finder->result->objects[index].angle, blob->length)) >
               LEAST_LOPSIDEDNESS;
}
