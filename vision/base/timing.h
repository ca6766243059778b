/*
 * Percentiles of any number of durations, in constant memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_BASE_TIMING_H
#define LFV_VISION_BASE_TIMING_H

#include "common.h"

#define LFV_TIMING_BINS 4096

/** Starts zeroed. All times are in microseconds. */
typedef struct LFVTiming {
    uint64_t count;
    double worst;
    uint64_t bins[LFV_TIMING_BINS];
} LFVTiming;

/** A monotonic clock. */
double lfv_now(void);

void lfv_timing_add(LFVTiming *timing, double time);

/** The time that this fraction of the durations does not exceed, within 0.4%. */
double lfv_timing_quantile(const LFVTiming *timing, double fraction);

#endif /* LFV_VISION_BASE_TIMING_H */
