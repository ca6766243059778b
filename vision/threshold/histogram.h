/*
 * The histogram of gray values, in C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_VISION_THRESHOLD_HISTOGRAM_H
#define LFV_VISION_THRESHOLD_HISTOGRAM_H

#include "vision/base/image.h"
#include "vision/base/result.h"

/** Sets a bin for each level of the format to the number of such pixels in the runs. */
void lfv_count_levels(const LFVFormat *fmt, uint32_t *bins, const LFVImage *src, const LFVRun *runs,
                      int nb_runs);

#endif /* LFV_VISION_THRESHOLD_HISTOGRAM_H */
