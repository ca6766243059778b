/*
 * What the other filters of a graph do, as far as it matters to ours. No other file knows a filter
 * by its name.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_ROLES_H
#define LFV_FILTER_BASE_ROLES_H

#include "compat.h"

#define LFV_ROLE(number) (UINT64_C(1) << (number))

enum LFVRole {
    /* When the size or the format changes in mid-stream. */
    LFV_ABSORBS_CHANGES = LFV_ROLE(0), ///< frames match the link again, or leave the graph
    LFV_PASSES_CHANGES = LFV_ROLE(1),  ///< it passes on whatever frames it gets
    LFV_FIXES_FORMAT = LFV_ROLE(2),    ///< it passes on any size; each encoder has one
    LFV_READS_BY_LINK = LFV_ROLE(3),   ///< it passes them on only if it has been patched

    /* Formats. */
    LFV_CONVERTS = LFV_ROLE(4),     ///< it gives whatever format and range the next filter wants
    LFV_KEEPS_FLOATS = LFV_ROLE(5), ///< it does so without clipping floats
    LFV_NAMES_FORMAT = LFV_ROLE(6), ///< its option format, if set, is what its CUDA frames hold

    /* Moving pixels. A filter that is not known to keep their places is taken to move them. */
    LFV_CROPS = LFV_ROLE(7),
    LFV_PADS = LFV_ROLE(8),
    LFV_TRANSPOSES = LFV_ROLE(9),
    LFV_FLIPS_X = LFV_ROLE(10),
    LFV_FLIPS_Y = LFV_ROLE(11),
    LFV_WARPS = LFV_ROLE(12),
    LFV_FOLLOWS = LFV_ROLE(13),
    LFV_REGISTERS = LFV_ROLE(14),
    LFV_KEEPS_PLACES = LFV_ROLE(15),  ///< but for a resize
    LFV_JOINS_IN_TIME = LFV_ROLE(16), ///< it passes on the frames of any of its inputs

    /* Records. */
    LFV_MEASURES_CENTROID = LFV_ROLE(17),
    LFV_MEASURES_BLOBS = LFV_ROLE(18),
    LFV_MEASURES_FLOW = LFV_ROLE(19),
    LFV_MEASURES_CORNERS = LFV_ROLE(20),
    LFV_COPIES_MARKS = LFV_ROLE(21),

    /* Where frames come from, and where they go. */
    LFV_DECODES_TO_GPU = LFV_ROLE(22), ///< its private context starts with an LFVOriginContext
    LFV_UPLOADS = LFV_ROLE(23),        ///< and so does this one's
    LFV_STOCK_UPLOAD = LFV_ROLE(24),
    LFV_STOCK_DOWNLOAD = LFV_ROLE(25),
    LFV_TAKES_FROM_APPLICATION = LFV_ROLE(26),
    LFV_ENDS_EARLY = LFV_ROLE(27),

    /* Faults of FFmpeg's own CUDA filters, which patches mend. */
    LFV_SHIFTS_HALF_A_PIXEL = LFV_ROLE(28),
    LFV_GIVES_POOL_SIZE = LFV_ROLE(29),
    LFV_KEEPS_CROP_FIELDS = LFV_ROLE(30),

    /* Twins of ours whose sums overflow unless they are patched. */
    LFV_UNSHARP = LFV_ROLE(31),
    LFV_BLENDS = LFV_ROLE(32),

    /* Batches, and frames in flight. */
    LFV_NEEDS_LOCKSTEP = LFV_ROLE(33), ///< no filter may run ahead of those after it
    LFV_DECODES = LFV_ROLE(34),        ///< its private context starts with an LFVOriginContext
    LFV_GENERATES = LFV_ROLE(35),      ///< a source that makes each frame when it is asked
};

/** Marks, in flags_internal, the filters whose private context starts with an LFVContext. */
#define LFV_FLAG_HAS_BASE (1 << 30)

/** Whether a filter has any of these roles. */
int ff_lfv_has_role(const AVFilterContext *ctx, uint64_t roles);

/** The first filter of a graph that has any of these roles, or NULL. */
const AVFilterContext *ff_lfv_find_role(const AVFilterGraph *graph, uint64_t roles);

/** The context of one of our filters that work on pixels; NULL for any other filter. */
struct LFVContext *ff_lfv_base_of(const AVFilterContext *ctx);

#endif /* LFV_FILTER_BASE_ROLES_H */
