/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The region of interest (ROI): which pixels count, and in which numbered region each lies.
 * A pixel counts if every option that is given lets it.
 */

#ifndef LFV_VISION_REGION_ROI_H
#define LFV_VISION_REGION_ROI_H

#include "vision/base/bitmap.h"
#include "vision/base/result.h"
#include "vision/base/task.h"
#include "vision/threshold/threshold.h"

#define LFV_MAX_REGIONS      3072      /* all fit in a record */
#define LFV_MAX_ROI_RUNS     (1 << 20) /* of pixels in one row and region */
#define LFV_MAX_REGION_SIDES (1 << 22) /* the widths and heights of all regions, added up */

enum LFVRegionShape {
    LFV_REGION_RECT,
    LFV_REGION_ELLIPSE,
};

typedef struct LFVRoiParams {
    int x, y;
    int w, h; ///< 0: up to the picture's edge
    int shape;
    const char *points;     ///< a polygon, or NULL
    const char *grid;       ///< COLUMNSxROWS, or NULL
    const uint16_t *labels; ///< the number of each pixel's region, with 0 for none; or NULL
} LFVRoiParams;

typedef struct LFVRegion {
    int number;
    int x, y, w, h; ///< its box, which is empty if it has no pixel in the picture
    LFVRun *runs;   ///< in raster order
    int nb_runs;
} LFVRegion;

typedef struct LFVRoi {
    int x, y, w, h; ///< a box around it, within the picture
    LFVSpan *spans; ///< for each row of the picture, from its first pixel to its last
    int has_gaps;   ///< a span holds pixels that do not count
    LFVRun *runs;   ///< in raster order
    int *first_run; ///< of each row of the picture, and then the number of all

    LFVRegion *regions; ///< by rising number
    int nb_regions;     ///< 0 without a grid or labels
} LFVRoi;

int lfv_roi_plan(LFVTask *task, LFVRoi *roi, const LFVRoiParams *params);

/** The pixels that count. It lives as long as the task. */
LFVBitmap lfv_roi_bitmap(LFVTask *task, const LFVRoi *roi);

/** The number of the region that holds the pixel nearest to a place in the picture, or 0. */
int lfv_roi_region_at(const LFVRoi *roi, double x, double y);

#endif /* LFV_VISION_REGION_ROI_H */
