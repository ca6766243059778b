/*
 * The arguments and tile sizes of the kernels that find and follow corners.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CORNERS_ARGS_H
#define LFV_CUDA_CORNERS_ARGS_H

#include "cuda/pyramid/args.h"
#include "vision/corners/lucas_kanade.h"

#define LFV_SEARCH_THREADS 256
#define LFV_SEARCH_W       64 /* pixels of a tile */
#define LFV_SEARCH_H       16
/* Of a tile with a halo of so many pixels. */
#define LFV_SEARCH_SIZE(halo) ((LFV_SEARCH_W + 2 * (halo)) * (LFV_SEARCH_H + 2 * (halo)))
#define LFV_SEARCH_SHARED     (4 * (LFV_SEARCH_SIZE(3) + 2 * LFV_SEARCH_SIZE(2)))

typedef struct LFVCornerTotals {
    uint32_t count;     ///< of the candidates that are listed
    uint32_t strongest; ///< the bits of a float
} LFVCornerTotals;

typedef struct LFVSearchArgs {
    LFVKernelGrayPlane gray;
    uint64_t inside; ///< the words of an LFVBitmap
    int32_t bitmap_pitch;
    float quality;
    LFVFrameMemory peaks;  ///< a candidate or 0, for each square of 2x2 pixels
    LFVFrameMemory totals; ///< they start as zeros
    LFVFrameMemory list;
} LFVSearchArgs;

#define LFV_FOLLOW_THREADS 128
#define LFV_FOLLOW_SCRATCH (8 * 5 * LFV_FOLLOW_THREADS / 32)

typedef struct LFVFollowArgs {
    LFVFollowMethod method;
    uint64_t earlier, later; ///< pyramids
    uint64_t points;         ///< an LFVFollowed for each block, in host memory
} LFVFollowArgs;

#endif /* LFV_CUDA_CORNERS_ARGS_H */
