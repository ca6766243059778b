/*
 * Encodes marked.mp4, on a thread of its own.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_MARKED_H
#define LFV_TOOLS_TRACK_MARKED_H

#include <libavutil/frame.h>

#include "console.h"

typedef struct MarkedFile MarkedFile;

MarkedFile *marked_begin(const char *path, AVRational time_base, AVRational frame_rate);

/** Takes the frame's contents. It fails if an earlier frame has, and marked_end() then says why. */
Status marked_add(MarkedFile *video, AVFrame *frame);

/** Completes the file, and frees the encoder. */
Status marked_end(MarkedFile **video);

#endif /* LFV_TOOLS_TRACK_MARKED_H */
