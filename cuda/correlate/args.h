/*
 * The arguments and tile sizes of norms.cu and correlate.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CORRELATE_ARGS_H
#define LFV_CUDA_CORRELATE_ARGS_H

#include "cuda/pyramid/args.h"
#include "vision/correlate/score.h"

/* The threads of a block of norms.cu, times the rows that it sums across at once. */
#define LFV_NORMS_CELLS 4096

/* X(name, rows of places, columns of places, threads, blocks on a multiprocessor), for a tile. */
#define LFV_CORRELATE_TILES(X) \
    X(small, 16, 8, 32, 32)    \
    X(square, 16, 16, 64, 16)  \
    X(medium, 32, 32, 128, 5)  \
    X(lone, 32, 32, 512, 1)    \
    X(large, 64, 32, 128, 4)

/** Where things are in a block's shared memory, in bytes. The tile's sums come first. */
typedef struct LFVCorrelateLayout {
    int32_t norms_at; ///< two words of 8 bytes for each warp
    int32_t template_at, template_pitch;
    int32_t picture_at, picture_pitch;
    int32_t band;   ///< rows of the template that are held at once
    int32_t chunks; ///< of 32 bytes, in a row of the picture
} LFVCorrelateLayout;

typedef struct LFVCorrelateArgs {
    LFVCorrelation shape;
    LFVKernelGrayPlane templates, picture;
    LFVFrameMemory norms; ///< an LFVNorm for each place of the span
    LFVFrameMemory scores;
    LFVCorrelateLayout layout;
    int32_t tiles_across, nb_tiles; ///< of each template's places
    int32_t norm_rows;              ///< of places, for a block of norms.cu
    int32_t has_tensor_cores;
} LFVCorrelateArgs;

#endif /* LFV_CUDA_CORRELATE_ARGS_H */
