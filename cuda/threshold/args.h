/*
 * The arguments and tile sizes of the kernels that find a threshold, or show what passes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_THRESHOLD_ARGS_H
#define LFV_CUDA_THRESHOLD_ARGS_H

#include "vision/threshold/shading.h"
#include "cuda/runtime/args.h"

#define LFV_HISTOGRAM_BINS 12288 /* in shared memory at once */
#define LFV_HISTOGRAM_ROWS 4     /* for each thread */
#define LFV_OTSU_THREADS   1024

typedef struct LFVHistogramArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    LFVFrameMemory histogram;
    double snr;
    int32_t across; ///< tiles
    /** Each row of a search's grid has its own histogram, this many bytes on, and its own level. */
    int32_t stride;
    LFVKernelBatch batch;
} LFVHistogramArgs;

typedef struct LFVRegionHistogramArgs {
    LFVHistogramArgs all;
    uint64_t runs;       ///< an LFVRun for each, region by region
    uint64_t first_runs; ///< for each row of the grid, and then the end of the last
    int32_t missing;     ///< a level that is not counted, or -1
} LFVRegionHistogramArgs;

typedef struct LFVOutputArgs {
    LFVKernelFrame frame;
    LFVKernelPlane first; ///< as the measurement has read it
    LFVKernelGray gray;
    LFVShading shading;
    LFVFrameMemory kept; ///< a bit for each pixel of the region's box; else the threshold decides
    int32_t kept_pitch;  ///< in words
    int32_t log2_w, log2_h; ///< of chroma
} LFVOutputArgs;

#endif /* LFV_CUDA_THRESHOLD_ARGS_H */
