/*
 * Gray planes and pyramids in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_PYRAMID_PYRAMID_H
#define LFV_VISION_PYRAMID_PYRAMID_H

#include "plane.h"
#include "vision/base/task.h"

/** The same memory as a picture of 16-bit gray. */
static inline LFVImage lfv_plane_image(const LFVGrayPlane *plane)
{
    return (LFVImage){ { (uint8_t *)plane->levels },
                       { (ptrdiff_t)sizeof(uint16_t) * lfv_plane_pitch(plane->w) },
                       plane->w,
                       plane->h };
}

/** Fills a plane of the picture's size with its gray values. */
void lfv_plane_read(const LFVGrayPlane *plane, const LFVFormat *fmt, const LFVImage *image);

/** Copies n levels of a row from any x and y. */
void lfv_plane_copy_row(uint16_t *dst, const LFVGrayPlane *plane, int x, int y, int n);

/** The lowest level of a plane, and the highest. */
void lfv_plane_range(const LFVGrayPlane *plane, int *lowest, int *highest);

static inline int lfv_plane_is_flat(const LFVGrayPlane *plane)
{
    int lowest, highest;

    lfv_plane_range(plane, &lowest, &highest);
    return lowest == highest;
}

/** The memory of a pyramid, which lives as long as the task. */
typedef struct LFVPyramidMemory {
    uint16_t *levels;
    uint32_t *sums; ///< of each pixel above level 0, laid out as those levels are
} LFVPyramidMemory;

LFVPyramidMemory lfv_pyramid_alloc(LFVTask *task, const LFVPyramid *pyramid);

/** Makes the higher levels from level 0. */
void lfv_pyramid_reduce(const LFVPyramid *pyramid, const LFVPyramidMemory *memory);

/** Makes all levels from a picture in the format of the task's first input. */
void lfv_pyramid_build(LFVTask *task, const LFVPyramid *pyramid, const LFVPyramidMemory *memory,
                       const LFVImage *src);

#endif /* LFV_VISION_PYRAMID_PYRAMID_H */
