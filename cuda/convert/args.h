/*
 * The arguments and tiles of the conversion kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CONVERT_ARGS_H
#define LFV_CUDA_CONVERT_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/convert/malvar.h"

/** The samples of one channel of a plane. */
typedef struct LFVKernelChannel {
    uint64_t at;
    int32_t pitch;
    int32_t step; ///< in bytes, from one to the next
} LFVKernelChannel;

/** For one plane of the output. */
typedef struct LFVConvertArgs {
    LFVConvertPlane terms;
    LFVKernelChannel source[4];
    uint64_t dst;
    int32_t dst_pitch;
    int32_t w, h;
    int32_t in_max_value, in_shift;
    int32_t max_value, shift;
    int32_t bytes, channels; ///< of the output
    LFVKernelBatch batch;
} LFVConvertArgs;

typedef struct LFVRepackPlane {
    uint64_t src, dst; ///< src is that of the pixel, and not of the channel
    int32_t src_pitch, dst_pitch;
    int32_t w, h;
    int32_t channels, channel; ///< of the source's 1 or 2, the one to take
    int32_t first_row;         ///< of the grid
} LFVRepackPlane;

typedef struct LFVRepackArgs {
    LFVRepackPlane plane[4];
    int32_t in_shift, max_value, shift;
    LFVKernelBatch batch;
} LFVRepackArgs;

/**
 * Where the colours of a row of the mosaic go. They are in the order of LFVMosaicColors, and then
 * comes alpha. So the even and the odd rows differ only in this.
 */
typedef struct LFVDemosaicRow {
    uint64_t dst[4]; ///< a plane for each, or 0; packed pixels and gray use the first
    int32_t pitch[4];
    uint32_t order; ///< makes a packed pixel of the four bytes
    LFVMosaicGray gray;
} LFVDemosaicRow;

typedef struct LFVDemosaicArgs {
    LFVKernelFrame frame; ///< the mosaic, which starts at x = 0
    LFVDemosaicRow row[2];
    int32_t starts_green, is_swapped;
    int32_t is_aligned; ///< every four pixels of the output can be stored at once
} LFVDemosaicArgs;

#define LFV_DEMOSAIC_THREADS      256
#define LFV_DEMOSAIC_PIXELS       4 /* across, for each thread */
#define LFV_DEMOSAIC_ROWS         4 /* for each thread */
#define LFV_DEMOSAIC_W            (32 * LFV_DEMOSAIC_PIXELS)
#define LFV_DEMOSAIC_H            (LFV_DEMOSAIC_THREADS / 32 * LFV_DEMOSAIC_ROWS)
#define LFV_DEMOSAIC_PITCH(bytes) (LFV_DEMOSAIC_W * (bytes) + 32)

/* The other kernels have blocks of 32 by 8 threads. */
#define LFV_CONVERT_THREADS 256
#define LFV_CONVERT_ACROSS  32
#define LFV_CONVERT_DOWN    (LFV_CONVERT_THREADS / LFV_CONVERT_ACROSS)

#define LFV_CONVERT_ROWS   4  /* for each thread of convert.cu, which has a pixel of each */
#define LFV_RECOLOR_PIXELS 4  /* of each of as many rows, for each thread of recolor.cu */
#define LFV_REPACK_BYTES   16 /* of each of as many rows, for each thread of repack.cu */
#define LFV_TO_RGB_SIDE    4  /* of the square of pixels that a thread of yuv420_to_rgb.cu has */

#endif /* LFV_CUDA_CONVERT_ARGS_H */
