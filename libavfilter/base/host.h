/*
 * The FFmpeg that the filters are guests in may lack patches of the series. Where that could make a
 * result wrong, the run fails, and names the patch.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_FILTER_BASE_HOST_H
#define LFV_FILTER_BASE_HOST_H

#include "compat.h"
/*
 * The graft writes this. For each patch NNNN-some-name.patch, LFV_MISSING_SOME_NAME is the path of
 * that file if the tree lacks it, and else NULL. LFV_HAS_SOME_NAME is defined if the tree has it.
 */
#include "lavfi-vision/missing_patches.h"

/** Logs "NEED needs PATCH... Or else ALTERNATIVE", and returns an error. */
int ff_lfv_lacks_patch(void *log, const char *patch, const char *need, const char *alternative);

/**
 * Until a filter has sent a frame, checks that FFmpeg's own filters in its graph can be trusted
 * with their frames. The graph must be configured.
 */
int ff_lfv_check_host(AVFilterContext *ctx);

/** Whether the application wants the sources of its graph to stop waiting. */
static inline int ff_lfv_graph_is_interrupted(AVFilterGraph *graph)
{
#ifdef LFV_HAS_GRAPH_INTERRUPT
    return graph->is_interrupted && graph->is_interrupted(graph);
#else
    return 0;
#endif
}

/** Checks that the crop fields of a frame, if it has any, are not left over from another picture.
 */
int ff_lfv_check_host_cropping(AVFilterContext *ctx, const AVFrame *frame);

#endif /* LFV_FILTER_BASE_HOST_H */
