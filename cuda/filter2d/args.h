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

LFV_INLINE uint32_t lfv_divide(uint32_t n, LFVDivision by)
{
    return (uint32_t)((uint64_t)n * by.factor >> by.shift);
}

#define LFV_MATRIX_LIMBS 4

typedef struct LFVMatrixArgs {
    LFVKernelFrame frame;
    /**
     * By lfv_slot(): rows of eight signed bytes, from the top left of the kernel's square. Limb i
     * counts 256^i times.
     */
    uint32_t taps[4][LFV_MATRIX_LIMBS][2 * LFV_STENCIL_RADIUS + 1][2];
    int32_t limbs;
    struct {
        uint32_t side, middle;
    } gradient[4]; ///< in place of those: the taps across the derivative
    LFVFinishTerms terms[4];
    LFVDivision area;
} LFVMatrixArgs;

#define LFV_STRIP_TAPS 23

typedef struct LFVStripArgs {
    LFVKernelFrame frame;
    int32_t radius_x, radius_y; ///< the largest of any channel
    int32_t rows;               ///< of a block
    LFVDivision area;
    /** Binomial, by lfv_slot(): across and down, from minus the radius. */
    uint32_t taps[4][2][LFV_STRIP_TAPS];
    LFVFinishTerms terms[4];
} LFVStripArgs;

#endif /* LFV_CUDA_FILTER2D_ARGS_H */
