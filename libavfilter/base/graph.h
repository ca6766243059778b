/*
 * What a filter needs to know about the others in its graph.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_GRAPH_H
#define LFV_FILTER_BASE_GRAPH_H

#include "libavutil/frame.h"

#include "compat.h"

/** Marks, in flags_internal, the filters whose private context starts with an LFVContext. */
#define LFV_FLAG_HAS_BASE (1 << 30)

/** The start of the private context of a filter that makes CUDA frames. */
typedef struct LFVOriginContext {
    const AVClass *class;
    int device_index;
    int has_opened; ///< its device is one that it made
    /* A source knows these once its formats have been queried. */
    enum AVPixelFormat sw_format;
    int is_live;
} LFVOriginContext;

/** The format of a frame or a link, or with a frames context the format inside that. */
enum AVPixelFormat ff_lfv_inner_format(enum AVPixelFormat format, const AVBufferRef *pool);

/** Whether all frames of a filter come from decode_cuda, and none from a live input. */
int ff_lfv_comes_from_decoded_files(const AVFilterContext *ctx);

/**
 * If a frame differs from its link in size or format, warns the filters behind the link. Ours
 * follow such a change. Most of FFmpeg's would read past a frame's end, so this fails if the frame
 * would reach one of those.
 */
int ff_lfv_announce_changes(AVFilterLink *outlink, const AVFrame *frame);

#endif /* LFV_FILTER_BASE_GRAPH_H */
