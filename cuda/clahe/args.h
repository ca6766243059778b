/*
 * The arguments and tile sizes of clahe.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CLAHE_ARGS_H
#define LFV_CUDA_CLAHE_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/clahe/method.h"

#define LFV_CLAHE_TABLE_THREADS 1024 /* at most */
/* The levels that such a thread takes at once. */
#define LFV_CLAHE_RUN(bytes) ((bytes) == 1 ? 1 : 4)

#define LFV_CLAHE_THREADS 256
#define LFV_CLAHE_W       256 /* bytes */
#define LFV_CLAHE_ROWS    4   /* for each thread */
#define LFV_CLAHE_H       (LFV_CLAHE_THREADS / 16 * LFV_CLAHE_ROWS)

typedef struct LFVClaheArgs {
    LFVClaheMethod method;
    LFVKernelPlane plane;
    LFVKernelGray gray;
    LFVKernelBatch batch;
    LFVFrameMemory bins; ///< of each tile; they are left as zeros
    LFVFrameMemory cells;
} LFVClaheArgs;

#endif /* LFV_CUDA_CLAHE_ARGS_H */
