/*
 * The mean of pictures, after each has been moved onto the first. It has less noise than any one of
 * them, and so is a better reference.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_REGISTER_AVERAGE_H
#define LFV_VISION_REGISTER_AVERAGE_H

#include "register.h"

#define LFV_MAX_AVERAGED 1024

/** Starts zeroed, but for its first two members. */
typedef struct LFVAverage {
    LFVRegisterParams params; ///< its reference is the mean, which the average owns
    LFVThreads threads;
    LFVTask *task;
    LFVGrayPlane aligned;
    uint32_t *sums;
    int count; ///< of the pictures that are in the sums
} LFVAverage;

/**
 * Adds a picture if it matches the mean of the last round, or in the first round the first picture
 * that is not flat.
 */
int lfv_average_add(LFVAverage *average, const LFVGrayPlane *picture, LFVError *err);

/** Makes the mean of what has been added, unless that is nothing. Another round may follow. */
void lfv_average_end_round(LFVAverage *average);

void lfv_average_free(LFVAverage *average);

#endif /* LFV_VISION_REGISTER_AVERAGE_H */
