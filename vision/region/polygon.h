/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Polygons, by the even-odd rule, with their outlines. */

#ifndef LFV_VISION_REGION_POLYGON_H
#define LFV_VISION_REGION_POLYGON_H

#include "vision/base/common.h"
#include "vision/base/error.h"

#define LFV_MAX_CORNERS 1024

/** In thousandths of a pixel, so that whether a pixel is on the outline is an exact question. */
typedef struct LFVPolygon {
    int count;
    struct LFVCorner {
        int64_t x, y;
    } corner[LFV_MAX_CORNERS];
} LFVPolygon;

/** Reads x y|x y|... */
int lfv_polygon_parse(LFVPolygon *polygon, const char *option, const char *text, LFVError *err);

/** Makes inside[x] nonzero where the centre of (x, y) is inside or on the outline. */
void lfv_polygon_row(const LFVPolygon *polygon, uint8_t *inside, int w, int y);

#endif /* LFV_VISION_REGION_POLYGON_H */
