/*
 * The arguments and tile sizes of the convolution kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVOLVE_ARGS_H
#define LFV_CUDA_CONVOLVE_ARGS_H

#include "cuda/runtime/args.h"

/* The fused kernels. A pass of n k-steps reaches 16 n - 8 samples to each side. */
#define LFV_FUSED_K_STEPS              3 /* the most, for bytes; one fewer at 16 bits */
#define LFV_FUSED_THREADS              128
#define LFV_FUSED_W                    128 /* samples */
#define LFV_FUSED_H(bytes, down)       ((down) == 1 ? 32 : (bytes) == 1 ? 128 : 48)
#define LFV_FUSED_REACH(n)             (16 * (n)-8)
#define LFV_FUSED_PITCH(bytes, across) ((bytes) * (LFV_FUSED_W + 32 * ((across) | 1)))
#define LFV_FUSED_ROWS(bytes, down)    (LFV_FUSED_H(bytes, down) + 2 * LFV_FUSED_REACH(down))
#define LFV_FUSED_TILE(bytes, across, down) \
    (LFV_FUSED_PITCH(bytes, across) * LFV_FUSED_ROWS(bytes, down))
/* The shortest kernels gather their results behind the tile, and store whole lines of cache. */
#define LFV_FUSED_STAGED(bytes, down) ((bytes) == 1 && (down) == 1)
#define LFV_FUSED_STAGE_PITCH         (LFV_FUSED_W + 16)

typedef struct LFVFusedArgs {
    LFVKernelFrame frame;
    int32_t reach[LFV_MAX_PLANES]; ///< sideways
    int32_t nb_outputs;
    struct LFVFusedOutput {
        uint64_t dst;
        uint64_t taps; ///< the row's fragments, then the column's
        int32_t row_shift, column_shift;
    } output[LFV_MAX_OUTPUTS][LFV_MAX_PLANES];
} LFVFusedArgs;

/* Convolution in two passes, on the tensor cores (MMA) or without them (DIRECT). */
#define LFV_PASS_THREADS        256
#define LFV_MMA_W               128 /* samples of a row pass */
#define LFV_MMA_H               32
#define LFV_MMA_SEGMENT         8 /* k-steps in shared memory at once */
#define LFV_MMA_PITCH           (LFV_MMA_W + 32 * LFV_MMA_SEGMENT + 32)
#define LFV_MMA_COLUMNS_W       32
#define LFV_MMA_COLUMNS_H       128
#define LFV_MMA_CELL            256 /* bytes in one limb of 16x16 samples */
#define LFV_MMA_GROUPS(k_steps) (LFV_MMA_COLUMNS_H / 16 + 2 * (k_steps)-1)
#define LFV_DIRECT_W            256
#define LFV_DIRECT_COLUMNS_W    128
#define LFV_DIRECT_COLUMNS_H    32

/* On floats, the row taps start this far into a group of four, as their values do into a chunk. */
#define LFV_REAL_SKEW(anchor) (-(anchor)&3)

typedef struct LFVPassTaps {
    uint64_t taps;
    int64_t round;
    double bias;
    int32_t count, anchor; ///< in pixels
    int32_t shift;
    int32_t k_steps; ///< on the tensor cores
} LFVPassTaps;

typedef struct LFVPassPlane {
    LFVPassTaps row, column;
    uint64_t mid;      ///< the row pass, from column.anchor rows above the picture
    int32_t mid_pitch; ///< in samples
    int32_t mid_rows;
    int32_t tile_pitch, tile_rows; ///< of the row pass
    int32_t fused_rows;            ///< what a block of real_fused makes of its tile
} LFVPassPlane;

typedef struct LFVPassArgs {
    LFVKernelFrame frame;
    LFVPassPlane pass[LFV_MAX_PLANES];
    int32_t strip; ///< the sample of each row at which this launch, and so mid, starts
} LFVPassArgs;

#endif /* LFV_CUDA_CONVOLVE_ARGS_H */
