/*
 * An object speaks for its own sign, and its ghost for the other. Each speaks as loudly as it
 * stands out, so shadows and reflections, which are fainter, count for little.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "vision/morphology/morphology.h"
#include "relief.h"
#include "sign.h"

/* So many pictures of the sample are enough, and of large ones fewer. */
#define MOST_PICTURES   12
#define FEWEST_PICTURES 4
#define PIXELS          20000000

typedef struct Votes {
    double for_lighter; ///< negative for darker
    double all;
} Votes;

static void count_votes(Votes *votes, const Comparison *c, const Blobs *blobs)
{
    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++) {
        /* That may be a hand. */
        const double weight = blob->excess * (blob->touches_border ? 0.01 : 1);

        votes->for_lighter +=
            weight * (2 * blob->realness - 1) * (c->sign == LFV_SIGN_LIGHTER ? 1 : -1);
        votes->all += weight;
    }
}

/* How far the background stands out from its surroundings with this sign, where the blobs are. */
static double relief_under(const Comparison *c, const Blobs *blobs, int sign)
{
    Picture *relief = picture_morphology(
        c->background, sign == LFV_SIGN_LIGHTER ? LFV_MORPH_TOPHAT : LFV_MORPH_BLACKHAT,
        largest_width(c->background));
    double sum = 0;

    for (const Blob *blob = blobs->list; blob < blobs->list + blobs->count; blob++)
        sum += blob->excess * picture_at(relief, (int)blob->at.x, (int)blob->at.y);
    picture_free(&relief);
    return sum;
}

int choose_sign(const Comparison *model)
{
    Sample few = { .count =
                       FFMIN(model->sample->count, av_clip(PIXELS / picture_area(model->background),
                                                           FEWEST_PICTURES, MOST_PICTURES)) };
    Comparison both[2];
    Blobs blobs[2];
    Votes votes = { 0 };
    int threshold = 0;

    for (int i = 0; i < few.count; i++)
        few.pictures[i] = model->sample->pictures[i * (model->sample->count - 1) / (few.count - 1)];
    for (int k = 0; k < 2; k++) {
        both[k] = (Comparison){ &few, model->background, model->roi, LFV_SIGN_DARKER + k };
        compare(&both[k], 0);
        threshold = FFMAX3(threshold, both[k].noise,
                           (int)(THRESHOLD_SHARE * peak_difference(&both[k], (few.count + 3) / 4)));
    }
    for (int k = 0; k < 2; k++) {
        blobs[k] = find_all_blobs(&both[k], threshold);
        count_votes(&votes, &both[k], &blobs[k]);
        comparison_free(&both[k]);
    }
    /* An animal that only shifts a little leaves slivers of both signs. It is what stands out
     * there. */
    if (5 * FFABS(votes.for_lighter) < votes.all)
        votes.for_lighter = relief_under(model, &blobs[0], LFV_SIGN_LIGHTER) -
                            relief_under(model, &blobs[1], LFV_SIGN_DARKER);
    blobs_free(&blobs[0]);
    blobs_free(&blobs[1]);
    return votes.for_lighter > 0 ? LFV_SIGN_LIGHTER : LFV_SIGN_DARKER;
}
