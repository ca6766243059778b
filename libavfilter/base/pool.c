/*
 * The pool of CUDA frames at an output.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/hwcontext.h"

#include "filter.h"

/* The frame that a filter writes, and the one that the next filter still reads. */
#define WARM_FRAMES 2

int ff_lfv_pool_frame(AVFilterLink *outlink, AVFrame **out)
{
    int ret = AVERROR(ENOMEM);

    if ((*out = av_frame_alloc()))
        ret = av_hwframe_get_buffer(ff_filter_link(outlink)->hw_frames_ctx, *out, 0);
    if (ret < 0)
        av_log(outlink->src, AV_LOG_ERROR, "The frame pool has no frame to give: %s.\n",
               av_err2str(ret));
    return ret;
}

/* A pool allocates on first use, which would fall on the first frames. */
int ff_lfv_pool_warm(AVFilterLink *outlink)
{
    AVFrame *held[WARM_FRAMES] = { NULL };
    int ret = 0;

    for (int i = 0; ret >= 0 && i < WARM_FRAMES; i++)
        ret = ff_lfv_pool_frame(outlink, &held[i]);
    for (int i = 0; i < WARM_FRAMES; i++)
        av_frame_free(&held[i]);
    return ret;
}
