/*
 * Contrast-limited adaptive histogram equalisation of luma or gray. method.h has the arithmetic.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_CLAHE_CLAHE_H
#define LFV_VISION_CLAHE_CLAHE_H

#include "vision/ops.h"
#include "method.h"
#include "vision/base/result.h"

#define LFV_MAX_TILES      256       /* on a side */
#define LFV_MAX_CLAHE_BINS (1 << 24) /* of all tiles */

typedef struct LFVClaheParams {
    double clip;
    const char *tiles;
} LFVClaheParams;

// clang-format off
#define LFV_CLAHE_OPTIONS(X) \
    X(DOUBLE, "clip",  "contrast limit, as a multiple of the mean count in a histogram (0: none)", clip, 2, 0, 65536, RUNTIME) \
    X(STRING, "tiles", "COLUMNSxROWS", tiles, "8x8", RUNTIME)
// clang-format on

typedef struct LFVClahePlan {
    LFVClaheMethod method;
    int nb_tiles;
    LFVRun *runs; ///< the pixels that each tile counts, some of them twice where it is mirrored
    uint32_t *first_runs; ///< of each tile, and then the number of all

    /* The C path's memory. */
    uint8_t *cells;
    uint32_t *bins;        ///< for each slice
    int32_t *column_cells; ///< where each column's cell starts within a row of cells, in levels
    float *column_shares;
} LFVClahePlan;

/** In bytes. A row and a cell more are there to be read. */
static inline size_t lfv_clahe_cells_size(const LFVTask *task)
{
    const LFVClahePlan *plan = task->plan;
    const int bytes = task->in->fmt.bytes;

    return (size_t)lfv_clahe_copies(bytes) * bytes * (plan->nb_tiles + plan->method.tiles[0] + 1)
           << plan->method.depth;
}

#endif /* LFV_VISION_CLAHE_CLAHE_H */
