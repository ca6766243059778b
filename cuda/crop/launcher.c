/*
 * Launches the crop, which is a copy.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "cuda/runtime/planes.h"
#include "vision/crop/crop.h"

static void queue(LFVTask *task, void *state, const LFVJob *job)
{
    LFVImage src = lfv_crop_source(task, job);

    lfv_cuda_copy_others(task, job->dst, &src, 0);
}

const LFVLauncher lfv_launcher_crop = { .queue = queue, .takes_planar_rgb = 1 };
