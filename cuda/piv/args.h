/*
 * The arguments of piv.cu.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_PIV_ARGS_H
#define LFV_CUDA_PIV_ARGS_H

#include "cuda/pyramid/args.h"
#include "vision/piv/method.h"

#define LFV_PIV_THREADS 128
#define LFV_DEFORM_W    32 /* pixels of a block, in each of its rows */

typedef struct LFVDeformArgs {
    LFVGrayPlane pictures[2], deformed[2]; ///< the earlier, and the later
    LFVForecastField forecast;
    uint64_t taps; ///< the table of lfv_lanczos_table()
    int32_t max_value;
    int32_t level; ///< of the pyramid, which these planes are
} LFVDeformArgs;

typedef struct LFVVectorsArgs {
    LFVCorrelation pass;
    LFVForecastField forecast;
    int32_t level; ///< of the pyramid, in which the pass is
    int32_t lanes; ///< that look through the scores of a window
    uint64_t scores;
    uint64_t is_outside; ///< a byte for each window, or 0
    uint64_t measured;   ///< an LFVVector for each
    uint64_t flow;       ///< an LFVFlow for each
    uint64_t validated;  ///< an LFVVector for each, in host memory; or 0
} LFVVectorsArgs;

#endif /* LFV_CUDA_PIV_ARGS_H */
