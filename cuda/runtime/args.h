/*
 * What launchers pass to kernels, and the tile sizes that both must know.
 * Addresses are 64-bit numbers, and x counts bytes unless it is said otherwise.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_RUNTIME_ARGS_H
#define LFV_CUDA_RUNTIME_ARGS_H

#include "vision/base/common.h"
#include "vision/draw/stroke.h"

/**
 * One plane of a source and a destination. Rows start on a multiple of 16 bytes, up to 15 bytes
 * before the picture, so a cropped picture moves in whole chunks as any other does.
 */
typedef struct LFVKernelPlane {
    uint64_t src, dst;
    int32_t src_pitch, dst_pitch;
    int32_t x0, x1;         ///< the picture
    int32_t whole0, whole1; ///< its whole 16-byte chunks; none if the memory is not aligned
    int32_t h;
    int32_t log2_pixel;
    uint32_t fill;     ///< four bytes of constant border
    uint32_t keep;     ///< the bits of each word that are copied from src
    int32_t first_row; ///< of the grid's blocks
    int32_t index;     ///< in the format
} LFVKernelPlane;

/** The planes of one launch, stacked in the grid. */
typedef struct LFVKernelFrame {
    LFVKernelPlane plane[LFV_MAX_PLANES];
    int32_t border;
    int32_t depth, shift;
    uint32_t valid; ///< the bits of each word that hold levels
} LFVKernelFrame;

/* Convolution in one pass. A kernel of span n reaches 16 n - 8 samples to each side. */
#define LFV_BLUR_THREADS         128
#define LFV_BLUR_W               128 /* samples */
#define LFV_BLUR_H(bytes, n)     ((n) == 1 ? 32 : (bytes) == 1 ? 128 : 48)
#define LFV_BLUR_REACH(n)        (16 * (n)-8)
#define LFV_BLUR_PITCH(bytes, n) ((bytes) * (LFV_BLUR_W + 32 * ((n) | 1)))
#define LFV_BLUR_ROWS(bytes, n)  (LFV_BLUR_H(bytes, n) + 2 * LFV_BLUR_REACH(n))
#define LFV_BLUR_TILE(bytes, n)  (LFV_BLUR_PITCH(bytes, n) * LFV_BLUR_ROWS(bytes, n))
/* The shortest kernel gathers its results behind the tile, and stores whole lines of cache. */
#define LFV_BLUR_STAGED(bytes, n) ((bytes) == 1 && (n) == 1)
#define LFV_BLUR_STAGE_PITCH      (LFV_BLUR_W + 16)

typedef struct LFVBlurArgs {
    LFVKernelFrame frame;
    int32_t reach[LFV_MAX_PLANES]; ///< sideways
    int32_t nb_outputs;
    struct LFVBlurOutput {
        uint64_t dst;
        uint64_t taps; ///< the row's fragments, then the column's
    } output[LFV_MAX_OUTPUTS][LFV_MAX_PLANES];
} LFVBlurArgs;

/* Convolution in two passes, on the matrix units (banded) or without them (direct). */
#define LFV_PASS_THREADS          256
#define LFV_BANDED_W              128 /* samples of a row pass */
#define LFV_BANDED_H              32
#define LFV_BANDED_SEGMENT        8 /* chunks of 32 taps in shared memory at once */
#define LFV_BANDED_PITCH          (LFV_BANDED_W + 32 * LFV_BANDED_SEGMENT + 32)
#define LFV_BANDED_COLUMNS_W      32
#define LFV_BANDED_COLUMNS_H      128
#define LFV_BANDED_CELL           256 /* bytes in one digit of 16x16 samples */
#define LFV_BANDED_GROUPS(chunks) (LFV_BANDED_COLUMNS_H / 16 + 2 * (chunks)-1)
#define LFV_DIRECT_W              256
#define LFV_DIRECT_COLUMNS_W      128
#define LFV_DIRECT_COLUMNS_H      32

typedef struct LFVPassTaps {
    uint64_t taps;
    int64_t round;
    double bias;
    int32_t count, anchor; ///< in pixels
    int32_t shift;
    int32_t chunks; ///< banded: of 32 samples
} LFVPassTaps;

typedef struct LFVPassPlane {
    LFVPassTaps row, column;
    uint64_t mid;      ///< the row pass, from column.anchor rows above the picture
    int32_t mid_pitch; ///< in samples
    int32_t mid_rows;
    int32_t tile_pitch, tile_rows; ///< of the row pass
} LFVPassPlane;

typedef struct LFVPassArgs {
    LFVKernelFrame frame;
    LFVPassPlane pass[LFV_MAX_PLANES];
    int32_t strip; ///< the sample of each row at which this launch, and so mid, starts
} LFVPassArgs;

/* Morphology with a rectangle. */
#define LFV_RECT_THREADS 256

typedef struct LFVRectTile {
    int32_t w, h;      ///< a power of two from 128, and a multiple of 32 / bytes a pixel
    int32_t pitch;     ///< of the tile with its halo
    int32_t mid_pitch; ///< in words, and odd
} LFVRectTile;

typedef struct LFVRectArgs {
    LFVKernelFrame frame;
    LFVRectTile tile[LFV_MAX_PLANES];
    int32_t w, h, left, up; ///< in pixels
} LFVRectArgs;

/* Morphology with a 3x3 square about its centre. */
#define LFV_SQUARE_THREADS 128
#define LFV_SQUARE_W       256
#define LFV_SQUARE_ROWS    4 /* for each thread */
#define LFV_SQUARE_H       (LFV_SQUARE_THREADS / 16 * LFV_SQUARE_ROWS)
#define LFV_SQUARE_PITCH   (LFV_SQUARE_W + 32)

/* Morphology with any mask, cut into cells. A warp's last word only feeds its neighbour. */
#define LFV_CHORD_THREADS 256
#define LFV_CHORD_W       124
#define LFV_CHORD_H       64
#define LFV_CHORD_CELL_W  64
#define LFV_CHORD_CELL_H  48
#define LFV_CHORD_PITCH   (LFV_CHORD_W + 4 + LFV_CHORD_CELL_W + 16)

/**
 * A program is a list of 32-bit words:
 *   the number of cells; for each its x, y, width, height and number of groups;
 *   for each group its level, its byte within a word, and its number of pairs;
 *   for each pair, two 16-bit offsets into the table of that level.
 */
typedef struct LFVChordArgs {
    LFVKernelFrame frame;
    uint64_t program[LFV_MAX_PLANES];
    int32_t table_size;
} LFVChordArgs;

/* Kernels in which each thread has its own chunks. */
#define LFV_POINT_THREADS 256
#define LFV_POINT_W       256
#define LFV_POINT_ROWS    2 /* for each thread */
#define LFV_POINT_H       (LFV_POINT_THREADS / 16 * LFV_POINT_ROWS)

/** dst = dst - src + offset, or the reverse. */
typedef struct LFVSubtractArgs {
    LFVKernelFrame frame;
    int32_t reversed, offset;
} LFVSubtractArgs;

/** How to get gray values from the first plane, and which of them count. */
typedef struct LFVKernelGray {
    uint64_t spans;
    uint64_t level_at; ///< where Otsu's level is, or 0 to take level
    int32_t level, invert, weight;
    int32_t top, shift;
    uint32_t shares[2];  ///< of each byte of an RGB pixel, 16 bits each
    int32_t x, y, y_end; ///< the region's box, from a chunk's start
    int32_t x_end;
} LFVKernelGray;

/** For binarize and background. Chroma planes are filled, and alpha is kept. */
typedef struct LFVMapArgs {
    LFVKernelFrame frame;
    LFVKernelGray gray;
    uint64_t table;      ///< the estimate, or the column sums
    int32_t table_pitch; ///< in pixels
    int32_t upper;
    int32_t window, strip;
    int64_t margin;
    int32_t rate, first;
} LFVMapArgs;

#define LFV_WINDOW_THREADS 256
#define LFV_WINDOW_SPAN    9 /* pixels a thread; odd, to spread over the banks */

/* As many strokes as fit in the 4 KiB of a launch's arguments. */
#define LFV_DRAW_THREADS 256
#define LFV_DRAW_STROKES 448

typedef struct LFVDrawArgs {
    LFVKernelFrame frame;
    uint32_t pixel[LFV_MAX_PLANES];
    int32_t log2_w[LFV_MAX_PLANES], log2_h[LFV_MAX_PLANES];
    int32_t nb_planes, w, h, thickness, count;
    LFVStroke stroke[LFV_DRAW_STROKES];
} LFVDrawArgs;

/* Measurements read the first plane in tiles, each warp 8 rows of 32 chunks. */
#define LFV_SCAN_THREADS   256
#define LFV_SCAN_W         512
#define LFV_SCAN_H         64
#define LFV_HISTOGRAM_BINS 8192 /* in shared memory at once */
#define LFV_OTSU_THREADS   1024
#define LFV_SCAN_SCRATCH   256 /* bytes of shared memory for a block's prefix sum */

typedef struct LFVScanArgs {
    LFVKernelPlane plane;
    LFVKernelGray gray;
    uint64_t out;     ///< the histogram, or LFVCentroidSums
    uint64_t columns; ///< indexed by pixel from the start of the row in memory
    uint64_t rows;
    int32_t across; ///< tiles
} LFVScanArgs;

/** Each side of a box as a number that grows with it, so that 0 is an empty box. */
typedef struct LFVKernelBox {
    uint32_t left, up;    ///< LFV_MAX_SIDE - x1, and - y1
    uint32_t right, down; ///< x2 + 1, y2 + 1
} LFVKernelBox;

#define LFV_CENTROID_SHARED (LFV_SCAN_THREADS * 32 + 512)

typedef struct LFVCentroidSums {
    uint64_t area;
    uint64_t m11_low, m11_high; ///< m11 = m11_high * 2^24 + m11_low
    LFVKernelBox box;
    uint32_t level, unused;
} LFVCentroidSums;

/** Copies words, and count_at times as many each, to host memory. Sizes are in 8-byte words. */
typedef struct LFVPublishArgs {
    uint64_t src, dst, count_at;
    int32_t words, each;
    int32_t clear; ///< zero the source for the next frame
} LFVPublishArgs;

#define LFV_PUBLISH_THREADS 256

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

#endif /* LFV_CUDA_RUNTIME_ARGS_H */
