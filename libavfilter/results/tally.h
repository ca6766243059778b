/*
 * What a run has found in all, so that settings which find nothing or everything do not go
 * unnoticed.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_TALLY_H
#define LFV_FILTER_RESULTS_TALLY_H

#include "vision/base/result.h"

/* A bin of areas has these leading bits, so that a median is exact to 255 and then within 1%. */
#define LFV_AREA_BITS 8

/** Starts zeroed. */
typedef struct LFVTally {
    int kind; ///< 0 before the first result
    int has_scores;
    int64_t valid; ///< objects, of the kinds that have no areas
    int64_t frames, frames_found, objects;
    int64_t pixels; ///< of the last picture
    int64_t *areas; ///< objects in each bin
} LFVTally;

int ff_lfv_tally_add(LFVTally *tally, const LFVResult *result);

/** Logs the closing line, and frees the tally. */
void ff_lfv_tally_close(void *log, LFVTally *tally);

#endif /* LFV_FILTER_RESULTS_TALLY_H */
