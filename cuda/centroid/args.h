/*
 * The arguments and tile sizes of the centroid kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_CENTROID_ARGS_H
#define LFV_CUDA_CENTROID_ARGS_H

#include "cuda/runtime/args.h"

#define LFV_CENTROID_SHARED (LFV_REDUCE_THREADS * 32 + 512)

/** What the projections do not give. */
typedef struct LFVCentroidTotals {
    uint64_t area;
    uint64_t m11_low, m11_high; ///< m11 = m11_high * 2^24 + m11_low
    LFVKernelBox box;
} LFVCentroidTotals;

typedef struct LFVCentroidSums {
    LFVCentroidTotals totals;
    LFVKernelLevel level;
    uint32_t blocks_done, unused;
} LFVCentroidSums;

typedef struct LFVCentroidArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    LFVFrameMemory sums;    ///< LFVCentroidSums
    LFVFrameMemory columns; ///< indexed by pixel from the start of the row in memory
    LFVFrameMemory rows;
    LFVReadbackArgs readback; ///< it has no words if a kernel of its own follows
    LFVKernelBatch batch;
} LFVCentroidArgs;

#define LFV_REGIONS_THREADS 128

/** A region's box, in tiles of one chunk and LFV_TILE_ROWS rows. */
typedef struct LFVKernelRegion {
    uint16_t x, y, w, h;
    uint32_t columns, rows; ///< where its projections start, in pairs of sums
} LFVKernelRegion;

typedef struct LFVProjectionSums {
    uint64_t mass, m1;
    uint64_t m2_low, m2_high; ///< m2 = m2_high * 2^32 + m2_low
    uint32_t peak, unused;
} LFVProjectionSums;

typedef struct LFVRegionSums {
    LFVCentroidTotals totals;
    LFVProjectionSums axis[2];
} LFVRegionSums;

typedef struct LFVRegionsArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    uint64_t places;       ///< of each piece, in tiles: x, and y above it
    uint64_t masks;        ///< of each piece: 16 bits for each row
    uint64_t owners;       ///< of each 32 pieces: the index of their region
    uint64_t regions;      ///< an LFVKernelRegion each
    LFVFrameMemory totals; ///< an LFVCentroidTotals each
    LFVFrameMemory projections;
    LFVFrameMemory result; ///< in host memory: an LFVKernelLevel, and an LFVRegionSums each
    int32_t nb_pieces;
    LFVKernelBatch batch;
} LFVRegionsArgs;

#endif /* LFV_CUDA_CENTROID_ARGS_H */
