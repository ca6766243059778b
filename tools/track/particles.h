/*
 * The settings for a crowd of small particles, which go to the filter spots.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_PARTICLES_H
#define LFV_TOOLS_TRACK_PARTICLES_H

#include "choosing.h"

/** Whether there are many objects, and all small and round. */
int are_particles(const Blobs *blobs, const Body *body, int nb_pictures);

/** Completes a scene whose sign and threshold are chosen. */
void choose_for_particles(Scene *scene, const Comparison *comparison, const Blobs *blobs,
                          const Options *options);

/** The option of spots. */
int spot_diameter(const Settings *settings);

#endif /* LFV_TOOLS_TRACK_PARTICLES_H */
