/*
 * Where the objects of a record are in a later picture. Records stay as they were measured, so this
 * is worked out from the filters in between.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_RESULTS_GEOMETRY_H
#define LFV_FILTER_RESULTS_GEOMETRY_H

#include "vision/base/mapping.h"
#include "base/filter.h"

/** The start of follow's private context. */
typedef struct LFVFollowContext {
    LFVContext base;
    int left, top; ///< of the crop of the last frame
} LFVFollowContext;

/** Starts zeroed. */
typedef struct LFVGeometry {
    LFVMapping mapping;
    LFVPoint pan;                   ///< how far follow has moved the picture, in shares of its size
    const AVFilterContext *unknown; ///< a filter whose change could not be followed
} LFVGeometry;

/** Finds the way of one kind of record to a filter's input, and fails if it is not known. */
int ff_lfv_find_geometry(AVFilterContext *ctx, LFVGeometry *geometry, int kind);

#endif /* LFV_FILTER_RESULTS_GEOMETRY_H */
