/*
 * Small things that travel are no dirt. They may be the objects, or objects of a second kind.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_SPECKS_H
#define LFV_TOOLS_TRACK_SPECKS_H

#include "detection.h"

/**
 * The contrast of specks that travel, and stand out far more than the body does, as a ball does
 * beside its thrower's hands. It is 0 unless most pictures have one.
 */
double contrast_of_strong_specks(const Blobs *blobs, const Body *body, int nb_pictures);

/** The length of things that travel beside so many objects, and are under half their size; or 0. */
double length_of_smaller_movers(const Blobs *blobs, const Body *body, int nb_pictures, int count);

#endif /* LFV_TOOLS_TRACK_SPECKS_H */
