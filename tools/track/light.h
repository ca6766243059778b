/*
 * Changes of light in the sample.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_LIGHT_H
#define LFV_TOOLS_TRACK_LIGHT_H

#include "sampling.h"

/**
 * Scales each picture to the brightness of the background, as background=gain=1 does.
 * @return whether any has changed by more than a few percent; if not, all are left as they are
 */
int even_out_light(Sample *sample, const Picture *background);

/** Whether most of a background is bright enough to tell a change of light. */
int shows_light(const Picture *background);

#endif /* LFV_TOOLS_TRACK_LIGHT_H */
