/*
 * Regions with walls, each with its own automatic threshold.
 *
 * The GPU labels runs of bits, which know no walls. So the arenas are dealt into layers, in each of
 * which no two touch, and it labels a picture for each layer. A grid has up to four.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BLOBS_ARENAS_H
#define LFV_VISION_BLOBS_ARENAS_H

#include "vision/threshold/selection.h"

#define LFV_MAX_LAYERS 16

/** An arena is known by its index among the regions. */
typedef struct LFVArenas {
    int nb_layers;      ///< 0 if the regions have no walls
    uint8_t *layers;    ///< of each arena
    uint16_t *of_run;   ///< the arena of each run of the region of interest
    double *thresholds; ///< of each arena, in the latest picture
} LFVArenas;

int lfv_arenas_plan(LFVTask *task, LFVArenas *arenas, const LFVRoi *roi);

/** The pixels whose neighbours all lie in their own arena. It lives as long as the task. */
LFVBitmap lfv_arenas_interior(LFVTask *task, const LFVArenas *arenas, const LFVRoi *roi,
                              int diagonal);

/** The C path: settles the threshold of each arena for this picture. */
void lfv_arenas_find_thresholds(LFVTask *task, LFVArenas *arenas, const LFVSelection *sel,
                                const LFVImage *src);

/** The one threshold that a result tells. */
double lfv_arenas_lowest_threshold(const LFVArenas *arenas, const LFVRoi *roi);

#endif /* LFV_VISION_BLOBS_ARENAS_H */
