/*
 * A piece of a row of a warp's output, on its way through the C path.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_WARP_PIECE_H
#define LFV_VISION_WARP_PIECE_H

#include "warp.h"

#define LFV_WARP_PIECE 256 /* pixels */

typedef struct LFVWarpPiece {
    /* A vector that lies across two cache lines takes twice as long to store. */
    _Alignas(64) uint64_t place_x[LFV_WARP_PIECE];
    uint64_t place_y[LFV_WARP_PIECE];
    ptrdiff_t offset[LFV_WARP_PIECE]; ///< of the first pixel around each place
    /* Two samples of one channel each, as they are stored. */
    uint32_t upper[LFV_WARP_PIECE], lower[LFV_WARP_PIECE];
    uint32_t levels[4 * LFV_WARP_PIECE];
    int x, y, count;
} LFVWarpPiece;

/**
 * Fills upper and lower from a plane of one channel, for as long as neighbouring places lie close
 * together and inside the picture. Returns how many it has filled.
 */
int lfv_warp_gather_avx512(LFVWarpPiece *piece, const LFVWarpMap *map, const uint8_t *plane,
                           ptrdiff_t pitch, int bytes);

#endif /* LFV_VISION_WARP_PIECE_H */
