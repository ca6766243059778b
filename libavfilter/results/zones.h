/*
 * A picture of labels, as the options regions and zones name it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_ZONES_H
#define LFV_FILTER_RESULTS_ZONES_H

#include "vision/base/image.h"
#include "vision/base/result.h"
#include "base/compat.h"

/** Starts zeroed. The owner frees the labels with av_free(). */
typedef struct LFVZones {
    char *file; ///< or NULL
    uint16_t *labels;
    int w, h;
} LFVZones;

/** Reads the labels for such pictures, if there is a file. */
int ff_lfv_zones_read(AVFilterContext *ctx, LFVZones *zones, const char *option, const LFVSpec *in);

/** Fails if the picture was evidently drawn with a smoothing brush. */
int ff_lfv_zones_check(void *log, const LFVZones *zones, const char *option);

/** Makes the label under each object's centre its region, if there is a file. */
void ff_lfv_zones_assign(const LFVZones *zones, LFVResult *result);

#endif /* LFV_FILTER_RESULTS_ZONES_H */
