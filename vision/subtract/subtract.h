/*
 * The first input minus the second, with an offset and clipped unless it is float. It is the last
 * step of a difference of Gaussians, a gradient, a top-hat and a black-hat. The output may be
 * either input.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_SUBTRACT_SUBTRACT_H
#define LFV_VISION_SUBTRACT_SUBTRACT_H

#include "vision/ops.h"

typedef struct LFVSubtractParams {
    int offset;
    int planes; ///< a plane with no channel among them is left unwritten
} LFVSubtractParams;

// clang-format off
#define LFV_SUBTRACT_OPTIONS(X) \
    X(INT, "offset", "is added, in levels", offset, 0, 0, 65535, FIXED) \
    LFV_PLANES_OPTION(X, 15)
// clang-format on

/** For plans: adds a child that subtracts pictures like the task's first input. */
int lfv_subtract_add_child(LFVTask *task, LFVTask **child, int offset, int planes);

static inline void lfv_subtract(LFVTask *child, const LFVImage *dst, const LFVImage *a,
                                const LFVImage *b)
{
    lfv_task_run_child(child, &(LFVJob){ .src = { *a, *b }, .dst = { *dst } });
}

#endif
