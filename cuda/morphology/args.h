/*
 * The arguments and tile sizes of the morphology kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_MORPHOLOGY_ARGS_H
#define LFV_CUDA_MORPHOLOGY_ARGS_H

#include "cuda/runtime/args.h"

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
    int32_t w, h, anchor_x, anchor_y; ///< in pixels
} LFVRectArgs;

/* Morphology with a 3x3 square or cross about its centre. */
#define LFV_SQUARE_THREADS 128
#define LFV_SQUARE_W       256
#define LFV_SQUARE_ROWS    4 /* for each thread */
#define LFV_SQUARE_H       (LFV_SQUARE_THREADS / 16 * LFV_SQUARE_ROWS)
#define LFV_SQUARE_PITCH   (LFV_SQUARE_W + 32)

/* Morphology with a symmetric mask whose columns grow towards the middle. */
#define LFV_NESTED_THREADS 256
#define LFV_NESTED_ROWS    2 /* for each thread */
#define LFV_NESTED_H       (LFV_NESTED_THREADS / 32 * LFV_NESTED_ROWS)
#define LFV_NESTED_PITCH   512 /* bytes of a tile's row, with the halo on both sides */
#define LFV_NESTED_HALO    208 /* the most */
#define LFV_NESTED_STAGE   24

typedef struct LFVNestedArgs {
    LFVKernelFrame frame;
    int32_t reach_x, reach_y; ///< from the middle, in pixels
    uint8_t columns[128]; ///< how many reach this far up, of the middle one and those to its left
} LFVNestedArgs;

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

#endif /* LFV_CUDA_MORPHOLOGY_ARGS_H */
