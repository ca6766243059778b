/*
 * Tells whether the objects are darker or lighter than the background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_SIGN_H
#define LFV_TOOLS_TRACK_SIGN_H

#include "detection.h"

/** Returns an LFVSign. @param model a comparison whose sample, background and roi are set */
int choose_sign(const Comparison *model);

#endif /* LFV_TOOLS_TRACK_SIGN_H */
