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

/**
 * If a frame differs from its link in size or format, warns the filters behind the link. Ours
 * follow such a change. Most of FFmpeg's would read past a frame's end, so this fails if the frame
 * would reach one of those.
 */
int ff_lfv_announce_changes(AVFilterLink *outlink, const AVFrame *frame);

#endif /* LFV_FILTER_BASE_GRAPH_H */
