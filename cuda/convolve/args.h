/*
 * The arguments and tile sizes of the convolution kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVOLVE_ARGS_H
#define LFV_CUDA_CONVOLVE_ARGS_H

#include "cuda/runtime/args.h"

/* Convolution in one pass. A kernel of span n reaches 16 n - 8 samples to each side. */
#define LFV_BLUR_THREADS         128
#define LFV_BLUR_W               128 /* samples */
#define LFV_BLUR_H(bytes, n)     ((n) == 1 ? 32 : (bytes) == 1 ? 128 : 48)
#define LFV_BLUR_REACH(n)        (16 * (n)-8)
#define LFV_BLUR_PITCH(bytes, n) ((bytes) * (LFV_BLUR_W + 32 * ((n) | 1)))
#define LFV_BLUR_ROWS(bytes, n)  (LFV_BLUR_H(bytes, n) + 2 * LFV_BLUR_REACH(n))
#define LFV_BLUR_TILE(bytes, n)  (LFV_BLUR_PITCH(bytes, n) * LFV_BLUR_ROWS(bytes, n))
/* The shortest kernel gathers its results behind the tile, and stores whole lines of cache. */
#define LFV_BLUR_STAGED(bytes, n) ((bytes) == 1 && (n) == 1)
#define LFV_BLUR_STAGE_PITCH      (LFV_BLUR_W + 16)

typedef struct LFVBlurArgs {
    LFVKernelFrame frame;
    int32_t reach[LFV_MAX_PLANES]; ///< sideways
    int32_t nb_outputs;
    struct LFVBlurOutput {
        uint64_t dst;
        uint64_t taps; ///< the row's fragments, then the column's
    } output[LFV_MAX_OUTPUTS][LFV_MAX_PLANES];
} LFVBlurArgs;

/* Convolution in two passes, on the matrix units (banded) or without them (direct). */
#define LFV_PASS_THREADS          256
#define LFV_BANDED_W              128 /* samples of a row pass */
#define LFV_BANDED_H              32
#define LFV_BANDED_SEGMENT        8 /* chunks of 32 taps in shared memory at once */
#define LFV_BANDED_PITCH          (LFV_BANDED_W + 32 * LFV_BANDED_SEGMENT + 32)
#define LFV_BANDED_COLUMNS_W      32
#define LFV_BANDED_COLUMNS_H      128
#define LFV_BANDED_CELL           256 /* bytes in one digit of 16x16 samples */
#define LFV_BANDED_GROUPS(chunks) (LFV_BANDED_COLUMNS_H / 16 + 2 * (chunks)-1)
#define LFV_DIRECT_W              256
#define LFV_DIRECT_COLUMNS_W      128
#define LFV_DIRECT_COLUMNS_H      32

typedef struct LFVPassTaps {
    uint64_t taps;
    int64_t round;
    double bias;
    int32_t count, anchor; ///< in pixels
    int32_t shift;
    int32_t chunks; ///< banded: of 32 samples
} LFVPassTaps;

typedef struct LFVPassPlane {
    LFVPassTaps row, column;
    uint64_t mid;      ///< the row pass, from column.anchor rows above the picture
    int32_t mid_pitch; ///< in samples
    int32_t mid_rows;
    int32_t tile_pitch, tile_rows; ///< of the row pass
} LFVPassPlane;

typedef struct LFVPassArgs {
    LFVKernelFrame frame;
    LFVPassPlane pass[LFV_MAX_PLANES];
    int32_t strip; ///< the sample of each row at which this launch, and so mid, starts
} LFVPassArgs;

#endif /* LFV_CUDA_CONVOLVE_ARGS_H */
