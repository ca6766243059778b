/*
 * Percentiles of any number of durations, in constant memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include <math.h>
#include <time.h>

#include "timing.h"

#define BINS_PER_OCTAVE 128
#define SHORTEST        0.0625

double lfv_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

void lfv_timing_add(LFVTiming *timing, double time)
{
    long bin = lrint(log2(fmax(time / SHORTEST, 1)) * BINS_PER_OCTAVE);

    timing->bins[LFV_MIN(bin, LFV_TIMING_BINS - 1)]++;
    timing->count++;
    timing->worst = fmax(timing->worst, time);
}

double lfv_timing_quantile(const LFVTiming *timing, double fraction)
{
    uint64_t seen = 0;

    for (int bin = 0; bin < LFV_TIMING_BINS; bin++) {
        seen += timing->bins[bin];
        if (seen && seen >= fraction * timing->count)
            return fmin(SHORTEST * exp2((double)bin / BINS_PER_OCTAVE), timing->worst);
    }
    return timing->worst;
}
