/*
 * The arguments and tile sizes of the blob kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLOBS_ARGS_H
#define LFV_CUDA_BLOBS_ARGS_H

#include "cuda/runtime/args.h"
#include "vision/blobs/basins.h"

/*
 * The picture becomes a bit a pixel. A node is a run of bits within one word, numbered
 * word * 16 + its place among the word's runs, which rises in raster order.
 */
#define LFV_BLOBS_THREADS 256
#define LFV_BLOBS_W       8 /* words */
#define LFV_BLOBS_H       32
#define LFV_MERGE_THREADS (32 * (LFV_BLOBS_W + 2))
#define LFV_BLOBS_ROUNDS  3                        /* blobs that a warp sums as one */
#define LFV_BLOBS_NODES   (16 * LFV_BLOBS_THREADS) /* of a tile */
#define LFV_BLOBS_SHARED  (4 * LFV_BLOBS_NODES + 88 * LFV_BLOBS_ROUNDS * LFV_BLOBS_W)
#define LFV_RADIX_BITS    12
#define LFV_RADIX_PASSES  5

/* Only a node that was a root within its tile has an area. Two flags give that word other uses. */
#define LFV_KEPT   0x80000000u /* the rest is the blob's place in the list */
#define LFV_JOINED 0x40000000u /* the rest is the blob's root, in another tile */

typedef struct LFVBlobSums {
    uint32_t first, area;
    LFVKernelBox box;
    uint64_t sum[6];   ///< of weight times 1, x, y, xx, xy, yy
    uint32_t carry[3]; ///< out of the last three
    uint32_t label;    ///< if the picture holds labels
} LFVBlobSums;

typedef struct LFVBlobList {
    uint32_t candidates, kept;
    uint32_t nb_runs;                ///< of the kept blobs, if they are listed
    uint32_t nb_rows;                ///< of the kept blobs, if they are traced
    uint32_t pairs_wanted, nb_pairs; ///< of outline points, and the end of those that fit
    LFVKernelLevel level;
} LFVBlobList;

/** The radix select of the key of the last blob that is kept, a digit a pass. */
typedef struct LFVRadixSelect {
    uint32_t bins[LFV_RADIX_PASSES][1 << LFV_RADIX_BITS];
    struct LFVCutoff {
        uint64_t digits;
        uint32_t wanted, unused; ///< of the keys that start with those digits
    } cutoff[LFV_RADIX_PASSES];
    uint32_t blocks_done, unused;
} LFVRadixSelect;

#define LFV_ARENA_BITS               12
#define LFV_ARENA_WORD(index, layer) ((layer) << LFV_ARENA_BITS | (index))
#define LFV_NO_ARENA                 0xFFFF
#define LFV_ARENA_ROWS               8 /* for each warp */

typedef struct LFVBlobsArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    LFVFrameMemory bits, roots; ///< for each word: its pixels, and which of its nodes are roots
    LFVFrameMemory parents, areas, candidates, radix;
    LFVFrameMemory list;         ///< LFVBlobList, then LFVBlobSums
    LFVFrameMemory runs;         ///< max_runs of LFVRun on the host; owners are places in the list
    LFVFrameMemory traces;       ///< an LFVKernelTrace for each place in the list, or none
    LFVFrameMemory arena_levels; ///< an LFVKernelLevel for each arena; none if they share one
    uint64_t interior;           ///< an LFVBitmap's words
    uint64_t arenas; ///< an LFV_ARENA_WORD() for each pixel of the picture's rows from gray.y
    int32_t words, rows;
    int32_t layer_rows; ///< 0, unless the rows hold several layers: arenas.cu, owners.cu
    int32_t diagonal;
    int32_t all_are_candidates; ///< whatever their area, so they are listed before it is known
    uint32_t min_area, max_area, max_blobs, max_runs;
    uint32_t sure_area; ///< no blob as large is dropped for max_blobs, so keys go no higher
    int32_t node_bits, pass, nb_passes;
    LFVKernelBatch batch;
} LFVBlobsArgs;

/** What basins.cu knows of a peak. No two lie side by side, so each pair of pixels has one. */
typedef struct LFVKernelBasin {
    uint32_t saddle;   ///< the round above the height of its highest edge
    uint32_t not_edge; ///< the inverse of the lowest number among the edges of that height
} LFVKernelBasin;

#define LFV_BASINS_ROWS    4 /* for each thread */
#define LFV_FINISH_THREADS 1024

typedef struct LFVOwnersArgs {
    LFVBlobsArgs blobs;
    LFVFrameMemory firsts; ///< for each owner: the inverse of the number of its first pixel
    LFVFrameMemory cuts;   ///< for each word of a layer: the pixels where a run gets a new owner

    /* Only for a split. */
    LFVRelief relief;
    uint64_t mask; ///< a byte for each pixel
    int32_t mask_pitch;
    int32_t round;
    uint64_t parents;    ///< a word for each pixel of the relief
    uint64_t basins;     ///< an LFVKernelBasin for each pair of them
    uint64_t borders[2]; ///< in turn for each round: a count, and so many pixels
} LFVOwnersArgs;

#define LFV_TRACE_PAIRS (1 << 19) /* of points, in all outlines that the GPU traces */

typedef struct LFVKernelTrace {
    uint32_t first_row;  ///< among the ends
    uint32_t first_pair; ///< among the points
    uint32_t length;     ///< 0 if the blob is left to the host, which then needs its runs
    uint32_t diagonals;
} LFVKernelTrace;

typedef struct LFVTraceArgs {
    LFVBlobsArgs blobs;
    LFVFrameMemory ends;   ///< max_runs of LFVRowEnds
    LFVFrameMemory points; ///< max_pairs of two LFVOutlinePoint
    uint32_t max_pairs;
} LFVTraceArgs;

typedef struct LFVIntensityArgs {
    LFVBlobsArgs blobs;
    LFVKernelPlane plane; ///< of the second input
    LFVKernelGray gray;
    LFVFrameMemory intensities; ///< an LFVIntensity for each place in the list, zeroed
} LFVIntensityArgs;

#define LFV_LABELS_ROWS 8 /* for each thread */

typedef struct LFVLabelsArgs {
    LFVBlobsArgs blobs;
    LFVFrameMemory ranks;  ///< for each place in the list: the kept roots before it, in its block
    LFVFrameMemory blocks; ///< for each block of words: its kept roots, and then those before it
    LFVFrameMemory firsts; ///< with arenas: a count for each row, then a bit for each pixel
    uint64_t dst;
    int32_t pitch, w, h;
    int32_t nb_blocks;
} LFVLabelsArgs;

#endif /* LFV_CUDA_BLOBS_ARGS_H */
