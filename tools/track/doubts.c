/*
 * Keeps the episodes of each doubt.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "doubts.h"
#include "text.h"

#define QUIET_FRAMES  10 /* after which an episode is over */
#define FRAMES_TO_SAY 5

void doubt_note(Doubt *doubt, const Moment *moment, LFVPoint at)
{
    const int is_first = !doubt->nb_events++;

    if (is_first || moment->frame > doubt->last_frame + QUIET_FRAMES) {
        if (doubt->nb_episodes < MAX_EPISODES) {
            Moment *episode = &doubt->episodes[doubt->nb_episodes];

            *episode = *moment;
            episode->at = at;
            episode->picture =
                doubt->nb_episodes < MAX_PICTURES ? must(av_frame_clone(moment->picture)) : NULL;
        }
        doubt->nb_episodes++;
    }
    doubt->nb_frames += is_first || moment->frame != doubt->last_frame;
    doubt->last_frame = moment->frame;
}

void doubts_print(const Doubt *doubts, const char *video)
{
    int count = 0;

    for (const Doubt *doubt = doubts; doubt < doubts + NB_DOUBT_KINDS; doubt++) {
        if (!doubt->why)
            continue;
        if (!count++)
            complain(STATUS_DOUBTFUL, "There is reason to doubt the results of '%s':", video);
        fprintf(stderr, "- %s", doubt->why);
        for (int i = 0; i < FFMIN(doubt->nb_episodes, FRAMES_TO_SAY); i++)
            fprintf(stderr, "%s%" PRId64, i ? ", " : " See frame ", doubt->episodes[i].frame);
        fprintf(stderr, "%s\n",
                doubt->nb_episodes > FRAMES_TO_SAY ? " and later ones."
                : doubt->nb_episodes               ? "."
                                                   : "");
    }
}

void doubts_free(Doubt *doubts)
{
    for (Doubt *doubt = doubts; doubt < doubts + NB_DOUBT_KINDS; doubt++) {
        av_freep(&doubt->why);
        for (int i = 0; i < MAX_PICTURES; i++)
            av_frame_free(&doubt->episodes[i].picture);
    }
}
