/*
 * The arguments and tile sizes of the drawing kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_DRAW_ARGS_H
#define LFV_CUDA_DRAW_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/draw/stroke.h"

/* As many strokes as fit in the 4 KiB of a launch's arguments. */
#define LFV_DRAW_THREADS 256
#define LFV_DRAW_STROKES 416

typedef struct LFVDrawArgs {
    LFVKernelFrame frame;
    uint32_t pixel[LFV_MAX_PLANES];
    int32_t log2_w[LFV_MAX_PLANES], log2_h[LFV_MAX_PLANES];
    int32_t nb_planes, w, h, thickness, count;
    LFVStroke stroke[LFV_DRAW_STROKES]; ///< or boxes
} LFVDrawArgs;

#endif /* LFV_CUDA_DRAW_ARGS_H */
