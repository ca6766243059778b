/*
 * What the other filters of a graph do, as far as it matters to ours. No other file knows a filter
 * by its name.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_ROLES_H
#define LFV_FILTER_BASE_ROLES_H

#include "compat.h"

enum LFVRole {
    /* When the size or the format changes in mid-stream. */
    LFV_ABSORBS_CHANGES = 1 << 0, ///< frames are as the link says again, or have left the graph
    LFV_PASSES_CHANGES = 1 << 1,  ///< it passes on whatever frames it gets
    LFV_FIXES_FORMAT = 1 << 2,    ///< it passes on any size; ffmpeg puts one before each encoder
    LFV_READS_BY_LINK = 1 << 3,   ///< it passes them on only if it has been patched

    /* Formats. */
    LFV_CONVERTS = 1 << 4,     ///< it gives whatever format and range the next filter wants
    LFV_KEEPS_FLOATS = 1 << 5, ///< it does so without clipping floats
    LFV_NAMES_FORMAT = 1 << 6, ///< its option format, if set, is what its CUDA frames hold

    /* Moving pixels. A filter that is not known to keep their places is taken to move them. */
    LFV_CROPS = 1 << 7,
    LFV_PADS = 1 << 8,
    LFV_TRANSPOSES = 1 << 9,
    LFV_FLIPS_X = 1 << 10,
    LFV_FLIPS_Y = 1 << 11,
    LFV_WARPS = 1 << 12,
    LFV_FOLLOWS = 1 << 13,
    LFV_KEEPS_PLACES = 1 << 14,  ///< but for a resize
    LFV_JOINS_IN_TIME = 1 << 15, ///< it passes on the frames of any of its inputs

    /* Records. */
    LFV_MEASURES_CENTROID = 1 << 16,
    LFV_MEASURES_BLOBS = 1 << 17,
    LFV_COPIES_MARKS = 1 << 18,

    /* Where frames come from, and where they go. */
    LFV_DECODES_TO_GPU = 1 << 19, ///< its private context starts with an LFVOriginContext
    LFV_UPLOADS = 1 << 20,        ///< and so does this one's
    LFV_STOCK_UPLOAD = 1 << 21,
    LFV_STOCK_DOWNLOAD = 1 << 22,
    LFV_TAKES_FROM_APPLICATION = 1 << 23,
    LFV_ENDS_EARLY = 1 << 24,

    /* Faults of FFmpeg's own CUDA filters, which patches mend. */
    LFV_SHIFTS_HALF_A_PIXEL = 1 << 25,
    LFV_GIVES_POOL_SIZE = 1 << 26,
    LFV_KEEPS_CROP_FIELDS = 1 << 27,

    /* Twins of ours whose sums overflow unless they are patched. */
    LFV_UNSHARP = 1 << 28,
    LFV_BLENDS = 1 << 29,

    /* Batches. */
    LFV_NEEDS_LOCKSTEP = 1 << 30, ///< no filter may run ahead of those after it, as for commands
};

/** Marks, in flags_internal, the filters whose private context starts with an LFVContext. */
#define LFV_FLAG_HAS_BASE (1 << 30)

/** Whether a filter has any of these roles. */
int ff_lfv_has_role(const AVFilterContext *ctx, unsigned roles);

/** The first filter of a graph that has any of these roles, or NULL. */
const AVFilterContext *ff_lfv_find_role(const AVFilterGraph *graph, unsigned roles);

/** The context of one of our filters that work on pixels; NULL for any other filter. */
struct LFVContext *ff_lfv_base_of(const AVFilterContext *ctx);

#endif /* LFV_FILTER_BASE_ROLES_H */
