/*
 * The GPU, if there is one. It takes half a second to open, so that goes on beside the choice of
 * settings.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_TOOLS_TRACK_GPU_H
#define LFV_TOOLS_TRACK_GPU_H

#include <libavutil/buffer.h>

#include "console.h"

/** @param device as the option --device has it, or NULL */
void gpu_begin(const char *device);

/** Waits for the GPU. Without one it gives NULL, and fails only if the user has asked for one. */
Status gpu_get(AVBufferRef **device);

void gpu_end(void);

#endif /* LFV_TOOLS_TRACK_GPU_H */
