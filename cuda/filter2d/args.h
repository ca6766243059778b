/*
 * The arguments and sizes of matrix.cu and strip.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_FILTER2D_ARGS_H
#define LFV_CUDA_FILTER2D_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/filter2d/finish.h"

/** n / divisor is n * factor >> shift, for n below 2^31. */
typedef struct LFVDivision {
    uint32_t divisor, factor, shift;
} LFVDivision;

#define LFV_MATRIX_LIMBS 4

typedef struct LFVMatrixArgs {
    LFVKernelFrame frame;
    /**
     * By lfv_slot(): rows of eight signed bytes, from the top left of the kernel's square. Limb i
     * counts 256^i times. The limbs of a gradient's second matrix start half way.
     */
    uint32_t taps[4][LFV_MATRIX_LIMBS][2 * LFV_STENCIL_RADIUS + 1][2];
    int32_t limbs;
    LFVFinishTerms terms[4];
    LFVDivision area;
} LFVMatrixArgs;

#define LFV_STRIP_THREADS   256 /* unless the halo needs more, or the picture fewer */
#define LFV_BOX_MAX_THREADS 640
#define LFV_STRIP_SCRATCH   (8 * 4 * 32) /* before the sums: each warp's totals */
#define LFV_STRIP_TAPS      23

typedef struct LFVStripArgs {
    LFVKernelFrame frame;
    int32_t radius_x, radius_y; ///< the largest of any channel
    int32_t rows;               ///< of a block
    LFVDivision area;
    uint32_t taps[4][2][LFV_STRIP_TAPS]; ///< binomial, by lfv_slot(): across and down, from minus
                                         ///< the radius
    LFVFinishTerms terms[4];
} LFVStripArgs;

/** The threads at each end of a block that only read. */
LFV_INLINE int lfv_strip_halo(int radius, int bytes, int channels)
{
    return (radius * bytes / 16 + 1) * channels;
}

#endif /* LFV_CUDA_FILTER2D_ARGS_H */
