/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arguments and tile sizes of the distance kernels. */

#ifndef LFV_CUDA_DISTANCE_ARGS_H
#define LFV_CUDA_DISTANCE_ARGS_H

#include "cuda/runtime/args.h"

#define LFV_DISTANCE_THREADS 256
#define LFV_SWEEP_THREADS    64 /* few, so that the columns spread over the multiprocessors */
#define LFV_BAND_ROWS        32

/** The three arrays have a word for each column of each band. */
typedef struct LFVDistanceArgs {
    LFVKernelPlane plane; ///< of the source
    LFVKernelGray gray;
    LFVFrameMemory zeros; ///< a bit for each row, set where the pixel does not pass
    LFVFrameMemory above; ///< from the band's first row to the nearest such pixel above
    LFVFrameMemory below; ///< and from its last row to the nearest below
    uint64_t dst;
    double scale;
    int32_t dst_pitch;
    int32_t w, bands;
    LFVKernelBatch batch;
} LFVDistanceArgs;

#endif /* LFV_CUDA_DISTANCE_ARGS_H */
