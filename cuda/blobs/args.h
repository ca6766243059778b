/*
 * The arguments and tile sizes of the blob kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLOBS_ARGS_H
#define LFV_CUDA_BLOBS_ARGS_H

#include "cuda/runtime/args.h"

/*
 * Blobs. The picture becomes a bit a pixel. A node is a run of bits within one word, numbered
 * word * 16 + its place among the word's runs, which rises in raster order.
 */
#define LFV_BLOBS_THREADS 256
#define LFV_BLOBS_W       8 /* words */
#define LFV_BLOBS_H       32
#define LFV_SEAM_THREADS  (32 * (LFV_BLOBS_W + 2))
#define LFV_BLOBS_ROUNDS  3                        /* blobs that a warp sums as one */
#define LFV_BLOBS_NODES   (16 * LFV_BLOBS_THREADS) /* of a tile */
#define LFV_BLOBS_SHARED  (4 * LFV_BLOBS_NODES + 88 * LFV_BLOBS_ROUNDS * LFV_BLOBS_W)
#define LFV_RANK_BITS     12
#define LFV_RANK_PASSES   5

typedef struct LFVBlobSums {
    uint32_t first, area;
    LFVKernelBox box;
    uint64_t sum[6];   ///< of weight times 1, x, y, xx, xy, yy
    uint32_t carry[4]; ///< out of the last three
} LFVBlobSums;

typedef struct LFVBlobList {
    uint32_t candidates, kept;
    uint32_t level, unused;
} LFVBlobList;

/** The search for the key of the last blob that is kept, a digit a pass. */
typedef struct LFVRanking {
    uint32_t bins[LFV_RANK_PASSES][1 << LFV_RANK_BITS];
    struct LFVCutoff {
        uint64_t digits;
        uint32_t wanted, unused; ///< of the keys that start with those digits
    } cutoff[LFV_RANK_PASSES];
} LFVRanking;

typedef struct LFVBlobsArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    uint64_t bits, roots; ///< for each word: its pixels, and which of its nodes are roots
    uint64_t parents, areas, candidates, ranking;
    uint64_t list; ///< LFVBlobList, then LFVBlobSums
    int32_t words, rows;
    int32_t diagonal;
    uint32_t min_area, max_area, max_blobs;
    int32_t node_bits, pass, nb_passes;
} LFVBlobsArgs;

#endif /* LFV_CUDA_BLOBS_ARGS_H */
