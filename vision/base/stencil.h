/*
 * The C path of operations that make each sample from its neighbours in the same channel. It is
 * plain and not fast: users have FFmpeg's own filters, and this is what the kernels are held to.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_STENCIL_H
#define LFV_VISION_BASE_STENCIL_H

#include "task.h"

/** One row of one channel. */
typedef struct LFVStencilRow {
    const uint16_t
        *levels;     ///< of its first pixel; the stencil's radii can be read all around the row
    ptrdiff_t pitch; ///< in levels
    int w;
    int slot;      ///< see lfv_slot()
    void *scratch; ///< zeroed at first, and then as the last row left it
} LFVStencilRow;

typedef void LFVRowFilter(const LFVTask *task, const LFVStencilRow *row, uint32_t *out);

/** The plan sets the first part. */
typedef struct LFVStencil {
    int radius_x, radius_y; ///< the largest of any channel
    int border;             ///< no constant one
    int planes;

    uint16_t *padded; ///< one channel with its border
    uint8_t *scratch;
    size_t scratch_size; ///< of each slice
} LFVStencil;

/** The size of the smallest plane, to which FFmpeg's filters limit their radii. */
LFVExtent lfv_smallest_plane(const LFVSpec *spec);

void lfv_stencil_prepare(LFVTask *task, LFVStencil *stencil, size_t scratch_size);

/** Filters the channels that are in planes, and copies the others. */
void lfv_stencil_run(LFVTask *task, const LFVStencil *stencil, const LFVJob *job,
                     LFVRowFilter *filter);

#endif /* LFV_VISION_BASE_STENCIL_H */
