/*
 * The arguments and sizes of sliding.cu and bit_planes.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_MEDIAN_ARGS_H
#define LFV_CUDA_MEDIAN_ARGS_H

#include "cuda/runtime/args.h"

#define LFV_SLIDING_THREADS 64 /* for bytes; deeper samples take one warp */
#define LFV_SLIDING_SHARED  (2 * 256 * LFV_SLIDING_THREADS)
#define LFV_BAND_BITS       12
#define LFV_BAND_SHARED     (2 * (256 + (1 << LFV_BAND_BITS)))

#define LFV_BIT_PLANES_THREADS 128
#define LFV_BIT_PLANES_NARROW  15 /* there are kernels for windows up to these widths */
#define LFV_BIT_PLANES_WIDE    31
#define LFV_BIT_PLANES_HEIGHT  25 /* of a window, which leaves 8 results from 32 rows */
#define LFV_BIT_PLANES_PITCH   (LFV_BIT_PLANES_THREADS + 4 * (LFV_BIT_PLANES_WIDE - 1))

typedef struct LFVSlidingArgs {
    LFVKernelFrame frame; ///< each picture starts at x = 0
    int32_t radius_x, radius_y, rank;
    int32_t strip; ///< the rows of a block
} LFVSlidingArgs;

#endif /* LFV_CUDA_MEDIAN_ARGS_H */
