/*
 * What a filter needs to know about the others in its graph.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_GRAPH_H
#define LFV_FILTER_BASE_GRAPH_H

#include "libavutil/frame.h"

#include "roles.h"

/** The start of the private context of a filter that makes CUDA frames. */
typedef struct LFVOriginContext {
    const AVClass *class;
    int device_index;
    int has_opened;    ///< its device is one that it made
    int has_waited;    ///< for a round of format negotiation
    int feeds_convert; ///< its frames reach convert as they are
    /* A source knows these once its formats have been queried. */
    enum AVPixelFormat sw_format;
    int is_live;
} LFVOriginContext;

/** The value of an option of any filter, as a whole number; 0 if it has no such option. */
int64_t ff_lfv_option_of(const AVFilterContext *ctx, const char *name);

/** The format of a frame or a link, or with a frames context the format inside that. */
enum AVPixelFormat ff_lfv_inner_format(enum AVPixelFormat format, const AVBufferRef *pool);

/** What the levels of a picture mean. It is all zeros before the first picture. */
typedef struct LFVLevels {
    int depth, range;
} LFVLevels;

/**
 * Fails if the levels have changed, and this filter or one before it has a number for its
 * threshold, which would then mean another brightness. Otherwise it notes the new ones.
 */
int ff_lfv_check_levels(AVFilterContext *ctx, LFVLevels *known, LFVLevels now);

/**
 * FFmpeg's scaler takes floats to run from 0 to 1, and cuts off the rest. This fails if it would do
 * so before a filter whose inputs are configured, unless the user has asked for a format.
 */
int ff_lfv_check_floats_are_kept(AVFilterContext *ctx);

/** Whether the application gives the graph CUDA frames, which reach this filter as such. */
int ff_lfv_is_given_cuda_frames(const AVFilterContext *ctx);

/** Whether a filter's frames may be live, as a camera's are, or have commands timed by them. */
int ff_lfv_must_not_delay(const AVFilterContext *ctx);

/** Whether a later filter may end the stream before its input does, as trim or shortest=1 do. */
int ff_lfv_may_be_cut_short(const AVFilterContext *ctx);

/**
 * For the query_formats() of a filter that gives CUDA frames. If a later filter cannot take them,
 * it fails and names the remedy, which libavfilter would not. To learn that, it first returns
 * AVERROR(EAGAIN) once.
 */
int ff_lfv_check_cuda_is_taken(const AVFilterContext *ctx, int *has_waited);

/**
 * If a frame differs from its link in size or format, warns the filters behind the link. Ours
 * follow such a change. Most of FFmpeg's would read past a frame's end, so this fails if the frame
 * would reach one of those. It also calls ff_lfv_check_host().
 */
int ff_lfv_announce_changes(AVFilterLink *outlink, const AVFrame *frame);

#endif /* LFV_FILTER_BASE_GRAPH_H */
