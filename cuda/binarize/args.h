/*
 * The arguments and tile sizes of the binarize kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BINARIZE_ARGS_H
#define LFV_CUDA_BINARIZE_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/binarize/hsv.h"

typedef struct LFVBinarizeArgs {
    LFVKernelFrame frame;
    LFVKernelGray gray;
    int32_t upper;
    int32_t window, rows; ///< of a block
    int64_t margin;
} LFVBinarizeArgs;

typedef struct LFVColorArgs {
    LFVKernelFrame frame;
    LFVKernelGray gray;
    uint64_t mask, rgb[3]; ///< either may be 0
    int32_t mask_pitch, rgb_pitch;
    int32_t
        mask_pixel; ///< its bytes a pixel, of which the second or only one is 0 unless it passes
    LFVHsvBounds bounds;
} LFVColorArgs;

#endif /* LFV_CUDA_BINARIZE_ARGS_H */
