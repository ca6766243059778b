/*
 * Chooses the settings from the sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_CHOOSING_H
#define LFV_TOOLS_TRACK_CHOOSING_H

#include "clock.h"
#include "resting.h"
#include "steadying.h"
#include "wells.h"

/** All that a run needs to know of a video, and what the sample has shown to be amiss. */
typedef struct Scene {
    Settings settings;
    Picture *background; ///< it is flat if none is subtracted
    int subtracts;
    Steadying steadying; ///< the caller of choose() sets it afterwards
    Rectangle roi;       ///< within the picture
    Wells wells;         ///< where they were found, and not given
    int threshold;       ///< a difference in the levels of the sample
    int faint_threshold; ///< lets tails and wings pass too

    Rectangle clocks[MAX_CLOCKS]; ///< nothing is seen in them
    int nb_clocks;

    int camera_moves, is_near_noise, lacks_wells;
    int is_motionless;     ///< the objects were known by their shape alone
    double larger_length;  ///< of larger things that move too, and are left out; or 0
    double smaller_length; ///< the same, of smaller ones
    LFVPoint lookalikes[MAX_LOOKALIKES];
    int nb_lookalikes;
} Scene;

/**
 * The scene must be freed even if this fails. It may change the brightness of the sample.
 * @param given those that are not UNSET are kept
 * @param video NULL says nothing if nothing is found
 */
Status choose(Scene *scene, Sample *sample, const Settings *given, const Options *options,
              const char *video);
void scene_free(Scene *scene);

/** Whether what is thresholded shows the objects dark. */
static inline int scene_is_inverted(const Scene *scene)
{
    return !scene->subtracts && scene->settings.sign == LFV_SIGN_DARKER;
}

/** The threshold of blobs for a difference from the background. */
int scene_level(const Scene *scene, int difference);

#endif /* LFV_TOOLS_TRACK_CHOOSING_H */
