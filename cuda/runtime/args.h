/*
 * The kernel arguments and tile sizes that families share. Each has an args.h for its own.
 * Addresses are 64-bit numbers, and x counts bytes unless it is said otherwise.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_ARGS_H
#define LFV_CUDA_RUNTIME_ARGS_H

#include "vision/threshold/threshold.h"

/**
 * One plane of a source and a destination. Rows start on a multiple of 16 bytes, up to 15 bytes
 * before the picture, so a cropped picture moves in whole chunks as any other does.
 */
typedef struct LFVKernelPlane {
    uint64_t src, dst;
    int32_t src_pitch, dst_pitch;
    int32_t x0, x1;         ///< the picture
    int32_t whole0, whole1; ///< its whole 16-byte chunks; none if the memory is not aligned
    int32_t h;
    int32_t log2_pixel;
    uint32_t fill;     ///< four bytes of constant border
    uint32_t keep;     ///< the bits of each word that are copied from src
    int32_t first_row; ///< of the grid's blocks
    int32_t index;     ///< in the format
} LFVKernelPlane;

/* A longer batch takes several launches, as each frame adds to the arguments of every kernel. */
#define LFV_LAUNCH_FRAMES 16

/** How many bytes each frame of a launch lies after the first. block_z() counts the frames. */
typedef struct LFVKernelBatch {
    int64_t src[LFV_LAUNCH_FRAMES], dst[LFV_LAUNCH_FRAMES];
} LFVKernelBatch;

/** Memory of which each frame of a launch has its own. A kernel finds that with of_frame(). */
typedef struct LFVFrameMemory {
    uint64_t first; ///< 0 if there is no such memory
    uint64_t stride;
} LFVFrameMemory;

/** The planes of one launch, stacked in the grid. */
typedef struct LFVKernelFrame {
    LFVKernelPlane plane[LFV_MAX_PLANES];
    int32_t border;
    int32_t depth, shift;
    uint32_t valid; ///< the bits of each word that hold levels
    LFVKernelBatch batch;
} LFVKernelFrame;

/** The planes of all sources. The others' rows start as far before the picture as the first's. */
typedef struct LFVKernelInputs {
    LFVKernelFrame frame;
    uint64_t other[LFV_MAX_INPUTS - 1][LFV_MAX_PLANES];
    int32_t other_pitch[LFV_MAX_INPUTS - 1][LFV_MAX_PLANES];
} LFVKernelInputs;

/* Kernels in which each thread has its own chunks. */
#define LFV_POINTWISE_THREADS 256
#define LFV_POINTWISE_W       256
#define LFV_POINTWISE_ROWS    2 /* for each thread */
#define LFV_POINTWISE_H       (LFV_POINTWISE_THREADS / 16 * LFV_POINTWISE_ROWS)

/* Kernels that read a small square around each sample. */
#define LFV_STENCIL_RADIUS  3 /* at most */
#define LFV_STENCIL_THREADS 128
#define LFV_STENCIL_W       256
#define LFV_STENCIL_ROWS    2 /* for each thread */
#define LFV_STENCIL_H       (LFV_STENCIL_THREADS / 16 * LFV_STENCIL_ROWS)
#define LFV_STENCIL_HALO    64 /* a chunk for each of four channels */
#define LFV_STENCIL_PITCH   (LFV_STENCIL_W + 2 * LFV_STENCIL_HALO)
#define LFV_STENCIL_SHARED  (LFV_STENCIL_PITCH * (LFV_STENCIL_H + 2 * LFV_STENCIL_RADIUS))

/* Kernels that go down a strip of rows, and share sums along each. */
#define LFV_STRIP_THREADS     256 /* unless the halo needs more, or the picture fewer */
#define LFV_STRIP_MAX_THREADS 640
#define LFV_STRIP_SCRATCH     (8 * 4 * 32) /* before the sums: each warp's totals */

/** The threads at each end of a block that only read. Each has this many samples of a channel. */
LFV_INLINE int lfv_strip_halo(int radius, int samples, int channels)
{
    return (radius / samples + 1) * channels;
}

/** A threshold that a kernel has found. */
typedef struct LFVKernelLevel {
    int32_t level, unused; ///< rounded down
    double threshold;
} LFVKernelLevel;

/** How to get gray values from the first plane, and which of them count. */
typedef struct LFVKernelGray {
    uint64_t spans;
    uint64_t inside;         ///< an LFVBitmap's words if the spans have gaps, or 0
    LFVFrameMemory level_at; ///< an LFVKernelLevel, or none to take level
    int32_t level, invert, weight, zero;
    int32_t max_value, shift;
    uint32_t shares[2];  ///< of each byte of an RGB pixel, 16 bits each
    int32_t x, y, y_end; ///< the region's box, from a chunk's start
    int32_t x_end;
    int32_t bitmap_pitch;
    LFVSpan common; ///< the columns that count in every row of the box; none if the spans have gaps
} LFVKernelGray;

/* Measurements read the first plane in tiles, each warp some rows of 32 chunks. */
#define LFV_TILE_ROWS      8
#define LFV_REDUCE_THREADS 256
#define LFV_REDUCE_W       512
#define LFV_SCAN_SCRATCH   256 /* bytes of shared memory for a block's prefix sum */

/** Each side of a box as a number that grows with it, so that 0 is an empty box. */
typedef struct LFVKernelBox {
    uint32_t left, up;    ///< LFV_MAX_SIDE - x1, and - y1
    uint32_t right, down; ///< x2 + 1, y2 + 1
} LFVKernelBox;

/** Copies words, and count_at times as many each, to host memory. Sizes are in 8-byte words. */
typedef struct LFVReadbackArgs {
    LFVFrameMemory src, dst, count_at;
    int32_t words, each;
    int32_t clear; ///< zero the source for the next frame
} LFVReadbackArgs;

#define LFV_READBACK_THREADS 256

#endif /* LFV_CUDA_RUNTIME_ARGS_H */
