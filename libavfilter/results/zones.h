/*
 * The picture that the option regions names.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_ZONES_H
#define LFV_FILTER_RESULTS_ZONES_H

#include "vision/region/roi.h"
#include "base/compat.h"

/** Starts zeroed. The owner frees the labels with av_free(). */
typedef struct LFVZones {
    char *file; ///< or NULL
    uint16_t *labels;
    int w, h;
} LFVZones;

/** Gives roi the labels for such pictures, if there is a file. */
int ff_lfv_zones_read(AVFilterContext *ctx, LFVZones *zones, LFVRoiParams *roi, const LFVSpec *in);

/** Fails if the picture was evidently drawn with a smoothing brush. */
int ff_lfv_zones_check(void *log, const LFVZones *zones, const LFVRoi *roi);

#endif /* LFV_FILTER_RESULTS_ZONES_H */
