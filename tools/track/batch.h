/*
 * Many videos, measured alike.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_BATCH_H
#define LFV_TOOLS_TRACK_BATCH_H

#include "options.h"

/** An error counts before a doubt, and that before a video in which nothing was found. */
Status track_batch(const Options *options);

#endif /* LFV_TOOLS_TRACK_BATCH_H */
